"""Markers that know a model's scores. Like all markers, they are immutable and need no GIL."""

import cython
from cython.cimports.crfseg.text.marker import Marker


class LatticeMarker:
    """Something that reads a sentence with the model's scores for it, and constrains its gaps."""

    def mark(self, chars, length, scores, transitions, gaps):  # type: ignore[no-untyped-def]
        """Write to `gaps[1:length]`. Returns 0, or -1 when memory ran out."""
        return 0


class ModelMarker(Marker):
    """A model that decides every open gap by itself, inside the kernels."""

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        return self.decide(chars, length, gaps, None, cython.NULL, cython.NULL, cython.NULL)

    def decide(self, chars, length, gaps, marker, odds, confidences, grounds):  # type: ignore[no-untyped-def]
        """`mark`, with four extras that may each be None or NULL.

        `odds` gets the log-odds of a cut at each of the `length + 1` gaps. Then `marker` sees each
        sentence that has an open gap. `confidences` gets a factor for each character, such that the
        product over a word is its probability. `grounds` are filled around each open gap. Returns
        0, or -1 when memory ran out.
        """
        return 0
