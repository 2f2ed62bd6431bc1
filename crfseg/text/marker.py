"""The constraint array, through which rules, dictionaries and models decide a text together.

Gap `i` lies before `text[i]`, so a text has one gap more than it has characters. A gap holds CUT,
JOIN, FREE, or a push towards a cut in steps of an eighth of a nat. marker.pxd has the values.
"""

from cython.cimports.crfseg.text.marker import CUT, FREE, JOIN

GAP_VALUES: tuple[int, int, int] = JOIN, FREE, CUT  # for callers in Python


class Marker:
    """Something that reads a text and writes to its gaps. Immutable, so threads can share it."""

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        """Write to `gaps[1:length]`. Returns 0, or -1 when memory ran out."""
        return 0
