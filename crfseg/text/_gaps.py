"""The constraint array, through which rules, dictionaries and models decide a text together.

Gap `i` lies before `text[i]`, so a text has one gap more than it has characters. A gap holds CUT,
JOIN, FREE, or a push towards a cut in steps of an eighth of a nat. _gaps.pxd has the values.
"""

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy


class Marker:
    """Something that reads a text and writes to its gaps. Immutable, so threads can share it."""

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        """Write to `gaps[1:length]`. Returns 0, or -1 when memory ran out."""
        return 0

    def apply(self, text: str, gaps: cython.schar[::1]) -> None:
        """`mark`, for callers in Python."""
        length: cython.Py_ssize_t = len(text)
        if gaps.shape[0] != length + 1:
            raise ValueError("a text has one gap more than it has characters")
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(text)
        status: cython.int = self.mark(chars, length, cython.address(gaps[0]))
        PyMem_Free(chars)
        if status:
            raise MemoryError
