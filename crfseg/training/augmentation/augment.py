"""Making labelled lines from lists of names, places and products."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from random import Random

from crfseg.training.augmentation.contexts import Contexts
from crfseg.training.augmentation.names import NameMaker

# Lines of each kind, for each line with a Chinese name. Foreign names and places are long, and more
# of them would make the model join any run of characters that it does not know.
_LISTED_NAMES, _FOREIGN_NAMES, _PLACES, _PRODUCTS, _TITLES = 0.02, 0.02, 0.01, 0.04, 0.3
# The limit keeps a short list's lines from outnumbering the text's.
_MAX_LINES_PER_ENTRY = 200
# A longer place or product may be a phrase, and is cut as the model cuts it alone.
_MAX_WHOLE = 3
_WORDS_PER_TITLE = 8
_TRIES_AT_OVERLAPS = 3
_NAMES_PER_ROSTER, _ROSTER_EVERY = 4, 29

# The tags of the PKU corpus, which jieba uses too.
_PERSON, _PLACE = {"nr"}, {"ns"}
_NOUNS, _VERBS = {"n", "nz", "vn"}, {"v", "vn"}
_PREDICATES = {"v", "d", "p", "ad", "z", "i", "Vg"}
_GIVEN_NAME_WORDS = {"n", "a", "t", "s", "z", "ns", "an", "nz"}
_OPEN_CLASSES = {"n", "v", "a", "vn", "d", "ns"}
# These words mark the slots of each kind in text without tags.
_HE_OR_SHE = ("他", "她")
_HERE_OR_THERE = ("这里", "那里", "這裡", "那裡")
_GOODS = ("东西", "产品", "商品", "東西", "產品")
_CLAUSE_ENDS = ("，", "。", "”")


@dataclass(frozen=True)
class Lists:
    """The entries to put in. Where a kind has several lists, each is drawn from as often."""

    names: Sequence[list[str]] = ()
    surnames: set[str] = field(default_factory=set)
    foreign_names: Sequence[list[str]] = ()
    places: Sequence[list[str]] = ()
    products: Sequence[list[str]] = ()


def augment(
    lines: Sequence[str],
    tags: Mapping[str, str],
    lists: Lists,
    cut: Callable[[str], list[str]],
    count: int,
    seed: int,
) -> list[str]:
    """New labelled lines: up to `count` with a Chinese name, and the other kinds in proportion.

    `lines` have single spaces between their words. `tags` gives words their usual part of speech,
    and may be empty. `cut` segments an entry that may be a phrase.
    """
    if not (lists.names or lists.foreign_names or lists.places or lists.products):
        return []
    augmenter = _Augmenter(lines, tags, cut, count, Random(seed))
    made = [
        *augmenter.persons(lists),
        *augmenter.places(lists.places),
        *augmenter.products(lists.products),
    ]
    return made + list(augmenter.swaps(min(len(made), count)))


class _Augmenter:
    """A source of lines of each kind."""

    def __init__(
        self,
        lines: Sequence[str],
        tags: Mapping[str, str],
        cut: Callable[[str], list[str]],
        count: int,
        random: Random,
    ) -> None:
        self._contexts, self._tags = Contexts(lines, random), tags
        self._count, self._random = count, random
        self._as_words = cache(lambda it: it if len(it) <= _MAX_WHOLE else " ".join(cut(it)))

    def persons(self, lists: Lists) -> Iterator[str]:
        names = self._chinese_names(lists)
        yield from self._surname_uses({name[0] for name in names}, len(names))
        names += self._entries(lists.foreign_names, _FOREIGN_NAMES)
        if not names:
            return
        self._random.shuffle(names)
        yield from self._overlaps(names)
        # Rosters and headlines put names side by side.
        for at in range(_ROSTER_EVERY, len(names), _ROSTER_EVERY):
            names[at] = " ".join(names[at : at + _NAMES_PER_ROSTER])

        contexts = self._contexts
        pronouns = contexts.slots(_HE_OR_SHE)
        persons = contexts.slots(self._tagged(_PERSON))
        # Chinese often leaves out a clause's subject, which gives many more verbs to stand before.
        predicates = set(self._tagged(_PREDICATES, shortest=1))
        ends = [at for at in contexts.slots(_CLAUSE_ENDS) if contexts.words[at + 1] in predicates]
        fifth = len(names) // 5
        subjects, others = (names[:fifth], names[fifth:]) if ends else ([], names)
        for slot, name in zip(contexts.draw(ends, len(subjects)), subjects, strict=True):
            yield contexts.filled(slot, f"{contexts.words[slot]} {name}")
        yield from self._in_slots(others[::2], pronouns or persons)
        yield from self._in_slots(others[1::2], persons or pronouns)

    def places(self, lists: Sequence[list[str]]) -> Iterator[str]:
        if lists:
            slots = self._contexts.slots([*_HERE_OR_THERE, *self._tagged(_PLACE)])
            places = [*map(self._as_words, self._entries(lists, _PLACES))]
            yield from self._in_slots(places, slots)

    def products(self, lists: Sequence[list[str]]) -> Iterator[str]:
        """Lines with a product in a sentence, and shop titles, which have no grammar."""
        if not lists:
            return
        nouns = self._tagged(_NOUNS)
        products = [*map(self._as_words, self._entries(lists, _PRODUCTS))]
        yield from self._in_slots(products, self._contexts.slots([*_GOODS, *nouns]))

        entries = [*map(self._as_words, self._entries(lists, _TITLES))]
        # Ordinary nouns stand for the words of a title that no list has.
        sources = [entries, entries, [word for word in nouns if len(word) == 2] or entries]
        for _ in entries:
            drawn = self._random.choices(sources, k=_WORDS_PER_TITLE)
            yield " ".join(map(self._random.choice, drawn))

    def swaps(self, count: int) -> Iterator[str]:
        """Counter-examples: an ordinary word in a new context, which alone must not mean a name."""
        contexts, words = self._contexts, self._tagged(_OPEN_CLASSES)
        alike = defaultdict[tuple[str, int], list[str]](list)
        for word in words:
            alike[self._tags[word], len(word)].append(word)
        slots = contexts.slots(words)
        for slot in self._random.choices(slots, k=count) if slots else ():
            word = contexts.words[slot]
            yield contexts.filled(slot, self._random.choice(alike[self._tags[word], len(word)]))

    def _chinese_names(self, lists: Lists) -> list[str]:
        """Listed names and, given surnames, many made up from those and the gold's names."""
        vocabulary = set(self._tagged(_GIVEN_NAME_WORDS))
        sources = [*lists.names, self._tagged(_PERSON)]
        makers = [NameMaker(names, lists.surnames, vocabulary) for names in sources]
        if not (makers := list(filter(None, makers))):
            return list(self._entries(lists.names, 1))
        made_up = [
            maker.make(self._random) for maker in self._random.choices(makers, k=self._count)
        ]
        return [*self._entries(lists.names, _LISTED_NAMES), *made_up]

    def _overlaps(self, names: list[str]) -> Iterator[str]:
        """Lines where a verb's end and a name's start make a word, as 通常 in 接通 常远."""
        contexts, choices = self._contexts, self._random.choices
        known, tagged = set(contexts.words), set(self._tagged(_VERBS))
        verbs = [word for word in contexts.words if word in tagged]
        slots = [at - 1 for at in contexts.slots(_HE_OR_SHE) if contexts.words[at - 1] in tagged]
        if slots:
            tries = _TRIES_AT_OVERLAPS * len(names)
            for verb, name in zip(choices(verbs, k=tries), choices(names, k=tries), strict=True):
                if verb[-1] + name[0] in known or verb + name[0] in known:
                    yield contexts.filled(self._random.choice(slots), f"{verb} {name}", size=2)

    def _surname_uses(self, surnames: Set[str], count: int) -> Iterator[str]:
        """Counter-examples: a surname's character in ordinary use, as in 高 水平 and 向 前."""
        if not surnames:
            return
        words = self._contexts.words
        persons = set(self._tagged(_PERSON))
        ordinary = {word for word in self._tags or words if word.isalpha()} - persons
        ending = (word for word in ordinary if word[-1] in surnames)
        slots = [
            slot
            for slot in self._contexts.slots(ending)
            if len(words[slot + 1]) <= 2 and words[slot + 1] in ordinary
            # A longer word's last character is seldom taken for a surname.
            if len(words[slot]) == 1 or slot % 7 == 0
        ]
        characters = [words[slot][-1] for slot in slots]
        for slot in self._contexts.draw(slots, count, by=characters):
            yield self._contexts.filled(slot, words[slot])

    def _entries(self, lists: Sequence[list[str]], share: float) -> Iterator[str]:
        for entries in lists:
            count = min(self._count * share / len(lists), len(entries) * _MAX_LINES_PER_ENTRY)
            yield from self._random.choices(entries, k=math.ceil(count))

    def _in_slots(self, entries: list[str], slots: list[int]) -> Iterator[str]:
        """A line for each entry, which fills one of the slots, or stands alone if there is none."""
        drawn = self._contexts.draw(slots, len(entries))
        return map(self._contexts.filled, drawn, entries) if slots else iter(entries)

    def _tagged(self, tags: Set[str], shortest: int = 2) -> list[str]:
        return [word for word, tag in self._tags.items() if tag in tags and len(word) >= shortest]
