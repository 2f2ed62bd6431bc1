"""Deciding a text from a model's lattices: the general path, which serves any kind of model."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg import _decoding
from crfseg.models import Model
from crfseg.text._cutter import Cutter
from crfseg.text.gaps import Gaps


class Reading(NamedTuple):
    """A text, its constraints, and a lattice for each run between whitespace with an open gap."""

    text: str
    gaps: Gaps
    runs: list[_decoding.Run]

    def decide(self, forbidden: Set[str] = frozenset()) -> Gaps:
        """The best gaps. Cuts that it takes to break up forbidden words join the constraints."""
        return _decoding.decide(self.text, self.gaps, self.runs, forbidden)

    def word_probabilities(self, best: Gaps) -> NDArray[np.float64]:
        return _decoding.word_probabilities(self.gaps, self.runs, best)


def read(model: Model, texts: Sequence[str], constrainer: Cutter) -> list[Reading]:
    """Asks the model about all the texts at once, so that a network can batch them."""
    readings = [Reading(text, constrainer.gaps(text), []) for text in texts]
    wanted = [
        (reading, start, end)
        for reading in readings
        for start, end in _decoding.open_runs(reading.text, reading.gaps)
    ]
    lattices = model.lattices([reading.text[start:end] for reading, start, end in wanted])
    for (reading, start, end), lattice in zip(wanted, lattices, strict=True):
        reading.runs.append((start, end, lattice))
    return readings
