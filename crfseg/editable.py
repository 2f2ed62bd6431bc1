"""A segmenter whose words can change, at a cost that does not grow with its user words."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from crfseg.corpus.corrections import phrase_key
from crfseg.corpus.wordlists import WordList, stripped_words
from crfseg.segmenter import Segmenter
from crfseg.segmenting.compound_list import ForbiddenWords
from crfseg.segmenting.settings import Granularity, SegmenterSettings
from crfseg.support.forks import NO_FORK
from crfseg.text.dictionary import by_plain_form, plain_form, word_set
from crfseg.text.trie import Trie
from crfseg.text.values import is_missing

_SPARE_CHARACTERS = 4096
# Making a tagger costs about as much as indexing so many of the user's tags.
_TAGS_PER_TAGGER = 1000


class EditableSegmenter(Segmenter):
    """The segmenter of `crfseg.jieba`. Threads may go on cutting, or fork, while another edits."""

    _all_forbidden: ForbiddenWords
    # What it would cost to index the tags since their last edit, less what was spent to avoid it.
    _indexing_cost = 0

    def add(
        self,
        words: Iterable[str],
        counts: Mapping[str, float] | None = None,
        tags: Mapping[str, object] | None = None,
    ) -> None:
        """Make these user words. `counts` and `tags` are for those that have one."""
        words = stripped_words(words)
        given = {word: str(it) for word, it in (tags or {}).items() if not is_missing(it) and it}
        with NO_FORK:
            self._hard = _with_room(self._hard, self._entries, words)
            self._hard.add(words)
            for word in words if self._corrections else ():
                self._corrections.pop(plain_form(word), None)
            self._entries.update(map(plain_form, words))
            self._forbidden.difference_update(words)
            self._soft_forbidden.difference_update(words)
            self._all_forbidden.allow(words)
            self._counts.update(by_plain_form(counts or {}))
            if given:
                self._tags.update(by_plain_form(given))
                self._forget_tags()
            self._decider = None

    def forbid(self, words: Iterable[str]) -> None:
        """Split these from now on, even if they were user words."""
        words = stripped_words(words)
        with NO_FORK:
            for entry in self._entries.intersection(map(plain_form, words)):
                self._hard = _with_room(self._hard, self._entries, [entry])
                self._hard.discard(entry)
                self._entries.remove(entry)
                self._counts.pop(entry, None)
                if self._tags.pop(entry, None):
                    self._forget_tags()
            self._forbidden.update(words)
            self._all_forbidden.forbid(words)
            self._decider = None

    def correct(self, words: Iterable[str]) -> None:
        """Cut the phrase of these words just so, in place of any earlier correction of it."""
        phrase = " ".join(" ".join(words).split())
        key = phrase_key(phrase)
        with NO_FORK:
            self._corrected = _with_room(self._corrected, self._corrections, [key])
            self._corrected.add([key])
            self._corrections[key] = phrase
            self._decider = None

    def favour(self, entries: WordList) -> None:
        """Replace the soft dictionary, and with it the words that it forbids."""
        soft = word_set(entries.words)
        with NO_FORK:
            self._soft = soft
            self._soft_forbidden.clear()
            self._soft_forbidden.update(entries.forbidden)
            self._all_forbidden = ForbiddenWords(self._forbidden | self._soft_forbidden)
            self._settings = self._settings._replace(soft_words=entries.words)
            self._decider = None

    def configure(self, **changes: Any) -> None:
        """Change the settings that are named, unless their new value is None."""
        given = {name: value for name, value in changes.items() if value is not None}
        with NO_FORK:
            self._settings = self._settings._replace(**given).checked()
            self._decider = self._tagger = None

    def with_granularity(self, granularity: Granularity) -> Segmenter:
        """A segmenter that shares these words, and is good until the next edit."""
        if granularity == self.granularity:
            return self
        other = Segmenter.__new__(Segmenter)
        with NO_FORK:
            vars(other).update(
                vars(self), _settings=self._settings._replace(granularity=granularity)
            )
        return other

    def tag_after_edit(self, text: str) -> list[tuple[str, str]]:
        """The result of `tag`, without indexing all the user's tags until that is the cheaper way.

        A program that edits and tags by turns would otherwise pay for all of them at each turn.
        """
        self._indexing_cost -= _TAGS_PER_TAGGER + len(text)
        if self._indexing_cost < 0:
            return self.tag(text)
        words = self.cut(text)
        tags = {word: tag for word in map(plain_form, words) if (tag := self._tags.get(word))}
        return self._tagger_with(tags).tag(words)

    def all_words(self, text: str) -> list[str]:
        """Every known word, overlapping or not, and singly the characters that lie in none."""
        words: list[str] = self.decider.all_words(text)
        return words

    def _current_settings(self) -> SegmenterSettings:
        with NO_FORK:
            return self._settings._replace(
                user_words=list(self._entries),
                forbidden=list(self._forbidden),
                soft_forbidden=list(self._soft_forbidden),
                user_counts=dict(self._counts),
                user_tags=dict(self._tags),
                corrections=dict(self._corrections),
            )

    def _configure(self, settings: SegmenterSettings) -> None:
        self._entries = set(map(plain_form, settings.user_words))
        self._forbidden = set(settings.forbidden)
        self._soft_forbidden = set(settings.soft_forbidden)
        self._counts, self._tags = dict(settings.user_counts), dict(settings.user_tags)
        self._corrections = dict(settings.corrections)
        shared = settings._replace(
            corrections=self._corrections,
            forbidden=self._forbidden,
            soft_forbidden=self._soft_forbidden,
            user_counts=self._counts,
            user_tags=self._tags,
        )
        super()._configure(shared)
        self._all_forbidden = ForbiddenWords(self._all_forbidden)

    def _forget_tags(self) -> None:
        self._tagger, self._indexing_cost = None, len(self._tags)
        vars(self).pop("recogniser", None)


def _with_room(trie: Trie | None, entries: Collection[str], words: list[str]) -> Trie:
    """The trie of `entries`, or a larger one if it has no room for `words`."""
    needed = sum(map(len, words))
    if trie is None or trie.room < needed:
        return word_set(list(entries), needed + 2 * len(entries) + _SPARE_CHARACTERS)
    return trie
