"""The labels B, I, E and S as the chain's gaps, and nats as its units."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.lattice import chain
from crfseg.text.gaps import cuts_between

LABELS = "BIES"
UNITS_PER_NAT: int = chain.NAT

Floats = NDArray[np.floating[Any]]

# The index in LABELS of the label whose two gaps have these bits.
_LABEL_OF_BITS = np.array([1, 2, 0, 3])


def label_ids(cuts: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Each character's index in LABELS."""
    return _LABEL_OF_BITS[2 * cuts[:-1] + cuts[1:]]


def label_string(words: Iterable[str]) -> str:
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
