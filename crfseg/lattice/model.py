"""A model's scores for a sentence: a text without whitespace."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from crfseg.lattice import chain
from crfseg.lattice.labels import Floats, in_units, label_lanes, legal_transitions
from crfseg.text.gaps import CUT, Gaps

_NO_TRANSITIONS = np.zeros(8, np.int32)


@dataclass(frozen=True)
class Lattice:
    """Scores for the chain of a non-empty sentence, laid out as `chain` describes.

    The methods take the sentence's constraints, if it has any. Its two ends always count as cuts.
    """

    scores: NDArray[np.int16]
    transitions: NDArray[np.int32]

    @classmethod
    def from_gaps(cls, log_odds: Floats) -> "Lattice":
        """The lattice for the log-odds of a cut at each gap between two characters."""
        scores = np.zeros(2 * len(log_odds) + 2, np.int16)
        scores[2::2] = in_units(log_odds)
        return cls(scores, _NO_TRANSITIONS)

    @classmethod
    def from_labels(cls, emissions: Floats, transitions: Floats) -> "Lattice":
        """The lattice for each character's scores for LABELS, and their transitions, in nats."""
        lanes = label_lanes(emissions)
        lanes[1:, 0] += lanes[:-1, 2]
        steps = in_units(legal_transitions(transitions)).astype(np.int32)
        return cls(in_units(lanes[:, :2].ravel()), steps)

    def best(self, gaps: Gaps | None = None) -> NDArray[np.bool_]:
        """Which gaps the best segmentation cuts."""
        gaps = self._constraints(gaps).copy()
        chain.decide(self.scores, self.transitions, gaps)
        gaps[0] = gaps[-1] = CUT
        cuts: NDArray[np.bool_] = gaps == CUT
        return cuts

    def odds(self, gaps: Gaps | None = None) -> NDArray[np.int16]:
        """The log-odds of a cut at each gap, in the chain's units."""
        return chain.odds(self.scores, self.transitions, self._constraints(gaps))

    def cut_probabilities(self, gaps: Gaps | None = None) -> NDArray[np.float64]:
        """For each character, the probability of a cut before it."""
        cut: NDArray[np.float64] = self.posteriors(gaps)[:, [2, 3, 6, 7]].sum(axis=1)
        return cut

    def posteriors(self, gaps: Gaps | None = None) -> NDArray[np.float64]:
        """For each character, the probability of each value of the three gaps up to its end."""
        return chain.posteriors(self.scores, self.transitions, self._constraints(gaps))

    def _constraints(self, gaps: Gaps | None) -> Gaps:
        return np.zeros(len(self.scores) // 2 + 1, np.int8) if gaps is None else gaps


class Model(Protocol):
    """A segmentation model of any kind."""

    @property
    def words(self) -> list[str]:
        """The words that it was trained on, from which search mode takes sub-words."""

    def lattices(self, sentences: Sequence[str]) -> list[Lattice]:
        """Scores for each sentence: a non-empty text without whitespace, as typed."""

    def describe(self) -> dict[str, Any]: ...
