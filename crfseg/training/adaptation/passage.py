"""A stretch of the user's text, with what the model makes of each gap."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.model import CrfModel
from crfseg.lattice import decoding
from crfseg.support.progress import progress
from crfseg.text.gaps import CUT
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.rules import Rules

# In nats. Beyond this a gap is certain, and one certainty should not outweigh many doubts.
CERTAIN = 12.0
# About a few chapters. Counts mean the same in a text of any length, and memory stays bounded.
MAX_LENGTH = 60_000


@dataclass(frozen=True)
class Passage:
    """A text with the log-odds of a cut at each gap: `odds[i]` is for the one before `text[i]`."""

    text: str
    odds: NDArray[np.float64]

    @classmethod
    def read(cls, model: CrfModel, text: str) -> "Passage":
        (scored,) = decoding.read(model, [text], MarkerChain([Rules()]))
        cut = (scored.gaps == CUT).astype(float)
        for start, end, lattice in scored.sentences:
            cut[start:end] = lattice.cut_probabilities(scored.gaps[start : end + 1])
        least = np.exp(-CERTAIN)
        cut = cut.clip(least, 1 - least)
        return cls(text, np.log(cut / (1 - cut)))


def passages(text: str, task: str) -> Iterator[str]:
    """The text in nearly equal parts. `task` names the progress bar."""
    count = -(-len(text) // MAX_LENGTH)
    for k in progress(range(count), desc=task, unit="passage"):
        yield text[len(text) * k // count : len(text) * (k + 1) // count]
