"""Deciding which occurrences of some words are really those words."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.model import CrfModel
from crfseg.lattice import decoding
from crfseg.segmenting.context import WordsInContext
from crfseg.text.gaps import CUT, JOIN
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.rules import Rules
from crfseg.text.trie import Trie
from crfseg.text.word_markers import HardWords


class Occurrence(NamedTuple):
    """A place where a word's characters stand."""

    word: str  # folded
    start: int
    end: int


class Placer:
    """A finder of some words in text, by the rules of a user dictionary but in either script."""

    def __init__(self, words: Iterable[str], model: CrfModel) -> None:
        self._model = model
        self._words = Trie(list(words), model.folding.changes)

    def cuts(self, text: str) -> NDArray[np.bool_]:
        """The model's cuts, with the words put in where their context allows."""
        markers = MarkerChain([Rules(), HardWords(self._words, strict=False)])
        (scored,) = decoding.read(self._model, [text], markers)
        scored.apply(WordsInContext(self._words, None))
        return np.equal(scored.decide(), CUT)

    def matches(self, text: str) -> list[Occurrence]:
        """Where the words' characters stand, which may be by chance."""
        return self.between(text, MarkerChain([HardWords(self._words)]).gaps(text) != JOIN)

    def between(self, text: str, cuts: NDArray[np.bool_]) -> list[Occurrence]:
        """The words that these cuts leave whole."""
        folded, spans = self._model.folding.fold(text), pairwise(np.flatnonzero(cuts).tolist())
        return [Occurrence(word, a, b) for a, b in spans if (word := folded[a:b]) in self._words]
