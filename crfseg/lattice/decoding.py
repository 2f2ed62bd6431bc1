"""Deciding a text from a model's lattices: the general path, which serves any kind of model."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.lattice import _decoding
from crfseg.lattice.model import Model
from crfseg.text.cutter import Cutter
from crfseg.text.gaps import Gaps


class ScoredText(NamedTuple):
    """A text, its constraints, and a lattice for each of its sentences that has an open gap."""

    text: str
    gaps: Gaps
    sentences: list[_decoding.Sentence]

    def decide(self, forbidden: Set[str] = frozenset()) -> Gaps:
        """The best gaps. Cuts that it takes to break up forbidden words join the constraints."""
        return _decoding.decide(self.text, self.gaps, self.sentences, forbidden)

    def word_probabilities(self, best: Gaps) -> NDArray[np.float64]:
        return _decoding.word_probabilities(self.gaps, self.sentences, best)


def read(model: Model, texts: Sequence[str], constrainer: Cutter) -> list[ScoredText]:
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
