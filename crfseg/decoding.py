"""Deciding a text from a model's lattices: the general path, which serves any kind of model."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crfseg.text._cutter import Cutter
from crfseg.lattice import Lattice
from crfseg.models import Model
from crfseg.text.gaps import CUT, JOIN, Gaps, words_between

_RUN = re.compile(r"\S{2,}")
# Splitting one forbidden word can form another beside it, and so on down a whole line. After this
# many rounds the cuts made so far are kept, so that the next rounds can only split.
_FREE_ROUNDS = 3


@dataclass(frozen=True)
class Reading:
    """A text, its constraints, and a lattice for each run between whitespace with an open gap."""

    text: str
    gaps: Gaps
    runs: list[tuple[int, int, Lattice]]

    def decide(self, forbidden: Set[str] = frozenset()) -> NDArray[np.bool_]:
        """The best cuts. Those that it takes to break up forbidden words join the constraints."""
        cuts: NDArray[np.bool_] = self.gaps == CUT
        for start, end, lattice in self.runs:
            best = _best_without(
                forbidden, self.text[start:end], lattice, self.gaps[start : end + 1]
            )
            cuts[start + 1 : end] = best[1:-1]
        return cuts

    def word_probabilities(self, cuts: NDArray[np.bool_]) -> NDArray[np.float64]:
        factors = np.ones(len(self.text))
        for start, end, lattice in self.runs:
            span = slice(start, end + 1)
            factors[start:end] = lattice.label_probabilities(cuts[span], self.gaps[span])
        return np.multiply.reduceat(factors, np.flatnonzero(cuts[:-1]))


def read(model: Model, texts: Sequence[str], constrainer: Cutter) -> list[Reading]:
    """Asks the model about all the texts at once, so that a network can batch them."""
    readings = [Reading(text, constrainer.gaps(text), []) for text in texts]
    wanted = []
    for reading in readings:
        is_open = _is_open(reading.gaps).tobytes()
        spans = (match.span() for match in _RUN.finditer(reading.text))
        wanted += [(reading, start, end) for start, end in spans if any(is_open[start + 1 : end])]
    lattices = model.lattices([reading.text[start:end] for reading, start, end in wanted])
    for (reading, start, end), lattice in zip(wanted, lattices, strict=True):
        reading.runs.append((start, end, lattice))
    return readings


def _is_open(gaps: Gaps) -> NDArray[np.bool_]:
    is_open: NDArray[np.bool_] = (gaps != CUT) & (gaps != JOIN)
    return is_open


def _best_without(forbidden: Set[str], run: str, lattice: Lattice, gaps: Gaps) -> NDArray[np.bool_]:
    """Cut each forbidden word where the model minds least, and let it decide the rest again."""
    cuts = lattice.best(gaps)
    rounds = 0
    while forbidden and not forbidden.isdisjoint(words := words_between(run, cuts)):
        preference = np.where(_is_open(gaps[:-1]), lattice.cut_probabilities(gaps), -1)
        starts = np.flatnonzero(cuts).tolist()
        splits = [
            start + 1 + int(preference[start + 1 : start + len(word)].argmax())
            for start, word in zip(starts, words, strict=False)
            if word in forbidden and len(word) > 1
        ]
        # A word without an open gap belongs to a rule or a user word, and those hold.
        splits = [gap for gap in splits if preference[gap] >= 0]
        if not splits:
            break
        gaps[splits] = CUT
        rounds += 1
        if rounds > _FREE_ROUNDS:
            gaps[starts[1:-1]] = CUT
        cuts = lattice.best(gaps)
    return cuts
