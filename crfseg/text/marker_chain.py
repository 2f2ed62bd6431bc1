"""From a text to its gaps and its words."""

from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.cpython.exc import PyErr_Occurred
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.object import PyObject
from cython.cimports.cpython.unicode import PyUnicode_GET_LENGTH
from cython.cimports.crfseg.support.kernels import Size, WritableChars
from cython.cimports.crfseg.text.marker import CUT, Marker
from cython.cimports.crfseg.text.marker_chain import (
    GIL_FREE_LENGTH,
    MAX_MARKERS,
    SMALL,
    SMALL_BUFFER,
)
from cython.cimports.crfseg.text.slicing import SLACK, allocate, copy_chars, words_of
from cython.cimports.libc.string import memset


@cython.final
@cython.cclass
class MarkerChain:
    """A sequence of markers, which run over a text in order."""

    def __init__(self, markers: Sequence[Marker]) -> None:
        if len(markers) > MAX_MARKERS:
            raise ValueError(f"more than {MAX_MARKERS} markers")
        self.owners = tuple(markers)
        marker: Marker
        for marker in self.owners:
            self.markers[self.count] = cython.cast(cython.pointer[PyObject], marker)
            self.count += 1

    def cut(self, text: object) -> list:  # type: ignore[type-arg]
        """The words of a text, where the last marker leaves no gap open."""
        small = cython.declare(cython.Py_UCS4[SMALL_BUFFER])
        length: Size = length_of(text)
        chars: WritableChars = cython.address(small[0]) if length <= SMALL else allocate(length)
        gaps: cython.p_schar = cython.cast(cython.p_schar, chars + length + SLACK)
        try:
            copy_chars(text, chars, length)
            self.mark(chars, cython.address(length), 1, length, gaps)
            return words_of(text, chars, length, gaps)
        finally:
            if length > SMALL:
                PyMem_Free(chars)

    def cut_many(self, texts: list[object]) -> list[list[str]]:
        """`cut` for each text, letting other threads run while all of them are marked."""
        lengths: Size[::1] = np.array([length_of(text) for text in texts] + [0], np.intp)
        total: Size = np.sum(lengths) + len(texts)
        chars: WritableChars = allocate(total)
        gaps: cython.p_schar = cython.cast(cython.p_schar, chars + total + SLACK)
        at: Size = 0
        i: Size
        try:
            for i in range(len(texts)):
                copy_chars(texts[i], chars + at, lengths[i])
                at += lengths[i] + 1
            self.mark(chars, cython.address(lengths[0]), len(texts), total, gaps)
            results = []
            at = 0
            for i in range(len(texts)):
                results.append(words_of(texts[i], chars + at, lengths[i], gaps + at))
                at += lengths[i] + 1
            return results
        finally:
            PyMem_Free(chars)

    def gaps(self, text: object) -> np.ndarray:
        length: Size = length_of(text)
        result = np.empty(length + 1, np.int8)
        gaps: cython.schar[::1] = result
        chars: WritableChars = allocate(length)
        try:
            copy_chars(text, chars, length)
            self.mark(chars, cython.address(length), 1, length, cython.address(gaps[0]))
        finally:
            PyMem_Free(chars)
        return result

    def mark(self, chars, lengths, texts, total, gaps):  # type: ignore[no-untyped-def]
        """Mark texts that lie one after another, each taking as many places as it has gaps."""
        failed: cython.int
        # Taking the GIL back can cost more than a short text does.
        if total < GIL_FREE_LENGTH:
            failed = self.run_markers(chars, lengths, texts, gaps)
        else:
            with cython.nogil:
                failed = self.run_markers(chars, lengths, texts, gaps)
        return check(failed)

    def run_markers(self, chars, lengths, texts, gaps):  # type: ignore[no-untyped-def]
        """`mark` without the GIL. Returns -1 on failure, or 1 if a marker left work for later."""
        status: cython.int = 0
        i: Size
        k: Size
        for i in range(texts):
            memset(gaps, 0, lengths[i])
            gaps[0] = gaps[lengths[i]] = CUT
            for k in range(self.count):
                status |= cython.cast(Marker, self.markers[k]).mark(chars, lengths[i], gaps)
                if status < 0:
                    return -1
            chars += lengths[i] + 1
            gaps += lengths[i] + 1
        return status


def check(failed):  # type: ignore[no-untyped-def]
    """Raise what made a marker fail."""
    if failed < 0 and not PyErr_Occurred():
        raise MemoryError
    return -1 if failed < 0 else 0


def length_of(text):  # type: ignore[no-untyped-def]
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return PyUnicode_GET_LENGTH(text)
