"""The base of the markers that call Python."""

import cython
from cython.cimports.cpython.exc import PyErr_SetObject
from cython.cimports.cpython.unicode import PyUnicode_FromKindAndData
from cython.cimports.crfseg.text.marker import Marker


class TextMarker(Marker):
    """A marker that takes the GIL, and sees the text as a string."""

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        with cython.gil:
            return self.mark_or_fail(chars, length, gaps)

    def mark_or_fail(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        try:
            return self.mark_text(PyUnicode_FromKindAndData(4, chars, length), gaps)
        except BaseException as error:  # such as Ctrl-C, in a pattern that backtracks for ever
            failure = error
        PyErr_SetObject(type(failure), failure)
        return -1

    def mark_text(self, text, gaps):  # type: ignore[no-untyped-def]
        """`mark`, which may raise."""
        return 0
