"""Making up Chinese personal names from the parts of real ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from random import Random

# The shares of given names that are one character, a real pair, a new pair, an ordinary word
# (李春天), and a pair whose first character makes a word with the surname (黄金宝).
_SHARES = (0.45, 0.17, 0.16, 0.17, 0.05)
# Such a word is made of characters that each come in at least this share of the names.
_USUAL = 1 / 3000


class NameMaker:
    """A source of names like those of a list. It is false if the list has no Chinese name.

    `vocabulary` holds ordinary words. A given name that is one of them is the hardest to see.
    """

    def __init__(self, names: Iterable[str], surnames: Set[str], vocabulary: Set[str]) -> None:
        parts = list(filter(None, (split_name(name, surnames) for name in names)))
        self._surnames = [surname for surname, _ in parts]
        self._characters = "".join(given for _, given in parts)
        self._pairs = [given for _, given in parts if len(given) == 2]
        counts = Counter(self._characters)
        usual = {each for each, count in counts.items() if count > _USUAL * len(parts)}
        self._words = sorted(word for word in vocabulary if len(word) == 2 and usual >= set(word))
        starts = {word for word in vocabulary if len(word) == 2 and word[1] in usual}
        self._seconds = defaultdict[str, list[str]](list)
        for word in sorted(starts):
            self._seconds[word[0]].append(word[1])

    def __bool__(self) -> bool:
        return bool(self._surnames)

    def make(self, random: Random) -> str:
        first, second = random.choices(self._characters, k=2)
        surname = random.choice(self._surnames)
        misleading = [random.choice(self._seconds[surname] or [first]) + second]
        kinds = [[first], self._pairs, [first + second], self._words, misleading]
        (given,) = random.choices(kinds, _SHARES)
        return surname + random.choice(given or [first])


def split_name(name: str, surnames: Set[str]) -> tuple[str, str] | None:
    """A surname of one or two characters and a given name of one or two, if `name` is that."""
    for size in (2, 1):
        if name[:size] in surnames and 1 <= len(name) - size <= 2 and " " not in name:
            return name[:size], name[size:]
    return None
