"""A segmenter whose words can change, at a cost that does not grow with their number."""

import threading
from collections.abc import Iterable
from contextlib import suppress

from crfseg.corpus.wordlists import WordList
from crfseg.segmenter import Segmenter, Settings
from crfseg.text import dictionary
from crfseg.text.trie import Trie

_SPARE_CHARACTERS = 4096


class EditableSegmenter(Segmenter):
    """The segmenter of `crfseg.jieba`. Threads may go on cutting while another one edits."""

    def _current_settings(self) -> Settings:
        with self._lock:
            return self._settings._replace(
                user_words=list(self._entries), forbidden=list(self._forbidden)
            )

    def _configure(self, settings: Settings) -> None:
        self._lock = threading.Lock()
        self._entries = set(map(dictionary.plain_form, settings.user_words))
        super()._configure(settings)

    def add(self, words: Iterable[str]) -> None:
        """Make these user words."""
        words = dictionary.word_list(words)
        with self._lock:
            self._with_room_for(words).add(words)
            self._entries.update(map(dictionary.plain_form, words))
            self._forbidden.difference_update(words)
            self._connect()

    def forbid(self, words: Iterable[str]) -> None:
        """Split these from now on, even if they were user words."""
        words = dictionary.word_list(words)
        with self._lock:
            for entry in self._entries.intersection(map(dictionary.plain_form, words)):
                self._with_room_for([entry]).discard(entry)
                self._entries.remove(entry)
            self._forbidden.update(words)
            self._connect()

    def favour(self, entries: WordList) -> None:
        """Replace the soft dictionary."""
        with self._lock:
            self._soft = dictionary.word_set(entries.words)
            self._settings = self._settings._replace(soft_words=entries.words)
            self._forbidden.update(entries.forbidden)
            self._connect()

    def all_words(self, text: str) -> list[str]:
        """Every known word, overlapping or not, and singly the characters that lie in none."""
        return self._subwords.overlapping(self._constrainer.cut(text))

    def _connect(self) -> None:
        super()._connect()
        with suppress(AttributeError):
            del self._subwords

    def _with_room_for(self, words: list[str]) -> Trie:
        needed = sum(map(len, words))
        if self._hard is None or self._hard.room < needed:
            spare = needed + 2 * len(self._entries) + _SPARE_CHARACTERS
            self._hard = dictionary.word_set(list(self._entries), spare)
        return self._hard
