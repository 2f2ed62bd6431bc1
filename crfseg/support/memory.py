"""Memory for tables that are read at random."""

import numpy as np
from numpy.typing import NDArray

CACHE_LINE = 64
_HUGE_PAGE = 1 << 21


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Bytes that start a line of the CPU's cache. From a megabyte on, they can get huge pages.

    NumPy asks for those from 4 MB on, and Linux gives them only between aligned addresses.
    """
    unit = _HUGE_PAGE if size >= _HUGE_PAGE // 2 else CACHE_LINE
    memory = np.zeros(size + -size % unit + unit, np.uint8)
    start = -memory.__array_interface__["data"][0] % unit
    return memory[start : start + size]
