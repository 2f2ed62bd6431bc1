"""The constraint array as Python sees it. `marker` describes it, and has the kernels' side."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from crfseg.text.marker import GAP_VALUES
from crfseg.text.slicing import words_at

Gaps = NDArray[np.int8]

JOIN, FREE, CUT = GAP_VALUES


def cuts_between(words: Iterable[str]) -> NDArray[np.bool_]:
    """For each gap of the words' text, whether it is a cut."""
    ends = np.fromiter(map(len, words), np.intp).cumsum()
    cuts = np.zeros(ends[-1] + 1 if len(ends) else 1, bool)
    cuts[0] = cuts[ends] = True
    return cuts


def words_between(text: str, cuts: NDArray[np.bool_]) -> list[str]:
    return words_at(text, cuts * np.int8(CUT))
