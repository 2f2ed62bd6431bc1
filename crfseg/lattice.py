"""A model's opinion of one run of text, in the form that every kind of model shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg import _chain
from crfseg.text.gaps import CUT, Gaps, cuts_between

LABELS = "BIES"
UNITS_PER_NAT = 64

Floats = NDArray[np.floating[Any]]

_NO_TRANSITIONS = np.zeros(8, np.int32)
# The index in LABELS of the label whose two gaps have these bits.
_LABEL_OF_BITS = np.array([1, 2, 0, 3])


def label_ids(cuts: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Each character's index in LABELS."""
    return _LABEL_OF_BITS[2 * cuts[:-1] + cuts[1:]]


def spell_labels(words: Iterable[str]) -> str:
    """The label of each character of the words."""
    return (
        np.frombuffer(LABELS.encode(), np.uint8)[label_ids(cuts_between(words))].tobytes().decode()
    )


def label_lanes(weights: Floats) -> Floats:
    """Weights of B, I, E, S as those of a cut before, a word by itself, and a cut after.

    The two differ by the weight of I, which every segmentation pays alike.
    """
    begin, inside, end, single = weights.T
    return np.stack([begin - inside, single - begin - end + inside, end - inside], axis=-1)


def legal_transitions(transitions: Floats) -> Floats:
    """The eight entries of a matrix over LABELS that can occur, by the bits of three gaps."""
    bits = np.arange(8)
    legal: Floats = transitions[_LABEL_OF_BITS[bits >> 1], _LABEL_OF_BITS[bits & 3]]
    return legal


def in_units(nats: Floats) -> NDArray[np.int16]:
    return np.rint(nats * UNITS_PER_NAT).clip(-32767, 32767).astype(np.int16)


@dataclass(frozen=True)
class Lattice:
    """Scores for the chain of a non-empty run, laid out as `_chain` describes.

    The methods take the run's constraints, if it has any. Its two ends always count as cuts.
    """

    scores: NDArray[np.int16]
    transitions: NDArray[np.int32]

    @classmethod
    def from_gaps(cls, log_odds: Floats) -> "Lattice":
        """From the log-odds of a cut at each gap between two characters."""
        scores = np.zeros(2 * len(log_odds) + 2, np.int16)
        scores[2::2] = in_units(log_odds)
        return cls(scores, _NO_TRANSITIONS)

    @classmethod
    def from_labels(cls, emissions: Floats, transitions: Floats) -> "Lattice":
        """From each character's scores for LABELS and a matrix of transitions, in nats."""
        lanes = label_lanes(emissions)
        lanes[1:, 0] += lanes[:-1, 2]
        steps = in_units(legal_transitions(transitions)).astype(np.int32)
        return cls(in_units(lanes[:, :2].ravel()), steps)

    def best(self, gaps: Gaps | None = None) -> NDArray[np.bool_]:
        """Which gaps the best segmentation cuts."""
        gaps = self._constraints(gaps).copy()
        _chain.decide(self.scores, self.transitions, gaps)
        gaps[0] = gaps[-1] = CUT
        cuts: NDArray[np.bool_] = gaps == CUT
        return cuts

    def cut_probabilities(self, gaps: Gaps | None = None) -> NDArray[np.float64]:
        """For each character, the probability of a cut before it."""
        cut: NDArray[np.float64] = self.posteriors(gaps)[:, [2, 3, 6, 7]].sum(axis=1)
        return cut

    def posteriors(self, gaps: Gaps | None = None) -> NDArray[np.float64]:
        """For each character, the probability of each value of the three gaps up to its end."""
        return _chain.posteriors(self.scores, self.transitions, self._constraints(gaps))

    def _constraints(self, gaps: Gaps | None) -> Gaps:
        return np.zeros(len(self.scores) // 2 + 1, np.int8) if gaps is None else gaps
