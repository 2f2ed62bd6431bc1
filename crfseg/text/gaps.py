"""The constraint array as Python sees it. `_gaps` describes it, and has the kernels' side."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from crfseg.text._words import words_at

Gaps = NDArray[np.int8]

JOIN, FREE, CUT = -128, 0, 127


def cuts_between(words: Iterable[str]) -> NDArray[np.bool_]:
    """For each gap of the words' text, whether it is a cut."""
    ends = np.fromiter(map(len, words), np.intp).cumsum()
    cuts = np.zeros(ends[-1] + 1 if len(ends) else 1, bool)
    cuts[0] = cuts[ends] = True
    return cuts


def words_between(text: str, cuts: NDArray[np.bool_]) -> list[str]:
    return words_at(text, cuts * np.int8(CUT))
