"""The constraint array, through which rules, dictionaries and models decide a text together.

Gap `i` lies before `text[i]`, so a text has one gap more than it has characters. A gap holds CUT,
JOIN, FREE, or a push towards a cut in steps of an eighth of a nat. marker.pxd has the values.
"""

import cython
from cython.cimports.crfseg.text.marker import CUT, FREE, JOIN
from cython.cimports.libc.stdlib import calloc, free

GAP_VALUES: tuple[int, int, int] = JOIN, FREE, CUT  # for callers in Python


class Marker:
    """Something that reads a text and writes to its gaps. Immutable, so threads can share it."""

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        """Write to `gaps[1:length]`. Returns 0, or 1 if it leaves work for later, or -1 on failure.

        A failure with no Python error set means that memory ran out.
        """
        return 0


def guarded(guard, chars, length, gaps):  # type: ignore[no-untyped-def]
    """Gaps that are JOIN wherever `gaps` or the guard has one, or NULL when memory ran out.

    With no guard they are `gaps` themselves. Any others are the caller's to free.
    """
    if guard is None:
        return gaps
    joined: cython.p_schar = cython.cast(cython.p_schar, calloc(length + 1, 1))
    if not joined or guard.mark(chars, length, joined):
        free(joined)
        return cython.NULL
    at: cython.Py_ssize_t
    for at in range(1, length):
        joined[at] = min(joined[at], gaps[at])
    return joined
