"""Deciding a text from a model's lattices: the general path, which serves any kind of model."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.lattice import _decoding
from crfseg.lattice.chain import CERTAIN_ODDS
from crfseg.lattice.markers import LatticeMarker
from crfseg.lattice.model import Model
from crfseg.text.gaps import CUT, JOIN, Gaps
from crfseg.text.marker_chain import MarkerChain

# Pushing one gap can move another, which the next round pushes back.
_PUSHING_ROUNDS = 8


class ScoredText(NamedTuple):
    """A text, its constraints, and a lattice for each of its sentences that has an open gap."""

    text: str
    gaps: Gaps
    sentences: list[_decoding.Sentence]

    def decide(self, forbidden: Set[str] = frozenset()) -> Gaps:
        """The best gaps. Cuts that it takes to break up forbidden words join the constraints."""
        return _decoding.decide(self.text, self.gaps, self.sentences, forbidden)

    def follow(self, wanted: Gaps) -> None:
        """Push open gaps until the best path is `wanted`. A forbidden word can still be split."""
        for _ in range(_PUSHING_ROUNDS):
            if not (wrong := self.decide() != wanted).any():
                break
            self.gaps[wrong] = np.where(wanted[wrong] == CUT, CUT - 1, JOIN + 1)

    def odds(self) -> NDArray[np.int16]:
        """The log-odds of a cut at each gap, in the chain's units."""
        odds = np.full(len(self.gaps), -CERTAIN_ODDS, np.int16)
        odds[self.gaps == CUT] = CERTAIN_ODDS
        for start, end, lattice in self.sentences:
            odds[start + 1 : end] = lattice.odds(self.gaps[start : end + 1])[1:-1]
        return odds

    def apply(self, marker: LatticeMarker) -> None:
        """Let a marker add to the constraints of each sentence."""
        _decoding.apply(marker, self.text, self.gaps, self.sentences)

    def word_factors(self, best: Gaps) -> NDArray[np.float32]:
        """A factor for each character. Their product over a word of `best` is its probability."""
        return _decoding.factors_of(self.gaps, self.sentences, best)


def read(model: Model, texts: Sequence[str], constrainer: MarkerChain) -> list[ScoredText]:
    """Asks the model about all the texts at once, so that a network can batch them."""
    scored_texts = [ScoredText(text, constrainer.gaps(text), []) for text in texts]
    wanted = [
        (scored, start, end)
        for scored in scored_texts
        for start, end in _decoding.open_sentences(scored.text, scored.gaps)
    ]
    lattices = model.lattices([scored.text[start:end] for scored, start, end in wanted])
    for (scored, start, end), lattice in zip(wanted, lattices, strict=True):
        scored.sentences.append((start, end, lattice))
    return scored_texts


def in_new_words(gaps: Gaps, earlier: Gaps) -> NDArray[np.bool_]:
    """For each character, whether its word is one that the `earlier` gaps did not make."""
    words, changed = np.cumsum(gaps[:-1] == CUT), gaps != earlier
    return np.isin(words, words[changed[:-1] | changed[1:]])
