"""Deciding which occurrences of some words are really those words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.text.folding import Folding
from crfseg.training.adaptation.passage import Passage

# An occurrence is no word if the model's odds of a cut at one of its edges are below this. Two
# characters often meet by chance, and more seldom do.
_CLOSED_FOR_PAIR, _CLOSED_FOR_LONGER = -3.0, -6.0


class Occurrence(NamedTuple):
    """A place where a word's characters stand, which may be by chance."""

    word: str  # folded
    start: int
    is_word: bool

    @property
    def end(self) -> int:
        return self.start + len(self.word)


class Placer:
    """A finder of some words' occurrences. Of two that overlap, the longer wins, then the first."""

    def __init__(self, words: Iterable[str], folding: Folding) -> None:
        self._folding = folding
        ranked = sorted(dict.fromkeys(map(folding.fold, words)), key=len, reverse=True)
        self._ranks = {word: rank for rank, word in enumerate(ranked)}
        self._sizes = defaultdict[str, set[int]](set)
        for word in ranked:
            self._sizes[word[:2]].add(len(word))

    def place(self, passage: Passage) -> tuple[list[Occurrence], NDArray[np.bool_]]:
        """Every occurrence, and the model's cuts with those that are words put in."""
        cuts = passage.odds > 0
        odds = passage.odds.tolist()
        taken = bytearray(len(passage.text))
        occurrences = []
        for _, start, word in sorted(self._find(self._folding.fold(passage.text))):
            end = start + len(word)
            closed = _CLOSED_FOR_PAIR if len(word) == 2 else _CLOSED_FOR_LONGER
            is_free = not any(taken[start:end])
            is_word = is_free and min(odds[start], odds[end]) > closed
            # Where a long word is turned down, its pieces are no likelier.
            if is_word or (is_free and len(word) > 2):
                taken[start:end] = b"\1" * len(word)
            if is_word:
                cuts[start:end] = False
                cuts[start] = cuts[end] = True
            occurrences.append(Occurrence(word, start, is_word))
        return occurrences, cuts

    def _find(self, text: str) -> Iterator[tuple[int, int, str]]:
        for start in range(len(text)):
            for size in self._sizes.get(text[start : start + 2], ()):
                word = text[start : start + size]
                if len(word) == size and word in self._ranks:
                    yield self._ranks[word], start, word
