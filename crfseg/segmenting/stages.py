"""The stages that decide a text's gaps, in order, and what they leave."""

# mypy: disable-error-code="union-attr"
from collections.abc import Sequence

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.crfseg.lattice.markers import LatticeMarker, ModelMarker
from cython.cimports.crfseg.segmenting.compounds import Compounds
from cython.cimports.crfseg.segmenting.corrections import Corrections, release
from cython.cimports.crfseg.support.kernels import Chars, Size
from cython.cimports.crfseg.text.marker import Marker
from cython.cimports.crfseg.text.marker_chain import MarkerChain, length_of
from cython.cimports.crfseg.text.slicing import SLACK, copy_chars, words_of
from cython.cimports.crfseg.text.trie import Trie
from cython.cimports.libc.stdlib import calloc, free


@cython.final
@cython.cclass
class Stages(Marker):
    """A marker that decides every gap: constraints, then the model, then compounds.

    Args:
        constraints: The markers that run before the model.
        model: None for one that is no marker. Then the caller runs it, between the other stages.
        in_context: Adds constraints once the model has scored a sentence.
        compounds: None for fine words.
        user_words: Words that no compound swallows.
        patterns: Nor does one swallow what this marks.
        corrections: Nor any part of a phrase that these fix.
    """

    def __init__(
        self,
        constraints: Sequence[Marker],
        model: ModelMarker | None,
        in_context: LatticeMarker | None,
        compounds: Compounds | None,
        user_words: Trie | None,
        patterns: Marker | None,
        corrections: Corrections | None,
    ) -> None:
        self.constrainer = MarkerChain(constraints)
        self.model, self.in_context, self.compounds = model, in_context, compounds
        self.user_words, self.patterns, self.corrections = user_words, patterns, corrections

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        return self.decide(chars, length, gaps, cython.NULL, cython.NULL) or self.coarsen(
            chars, length, gaps
        )

    def decide(self, chars, length, gaps, odds, factors):  # type: ignore[no-untyped-def]
        """Fill all the gaps with those of the fine words. The rest is as for `ModelMarker`."""
        writable = cython.cast(cython.pointer[cython.Py_UCS4], chars)
        left: cython.int = self.constrainer.run_markers(writable, cython.address(length), 1, gaps)
        if left < 0:
            return -1
        if self.compounds is not None:
            self.compounds.expect(chars, length)
        if left:
            return self.model.decide(
                chars, length, gaps, self.in_context, odds, factors, cython.NULL
            )
        return self.model.decide(chars, length, gaps, None, odds, factors, cython.NULL)

    def coarsen(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        """Join fine words into compounds, if they are wanted."""
        if self.compounds is None:
            return 0
        firm: cython.p_schar = cython.NULL
        if self.patterns is not None:
            firm = cython.cast(cython.p_schar, calloc(length + 1, 1))
            if not firm or self.patterns.mark(chars, length, firm):
                free(firm)
                return -1
        shown: Chars = chars if self.corrections is None else self.corrections.hide(chars, length)
        failed: cython.int = -1
        if shown:
            failed = self.compounds.join(shown, length, gaps, firm, self.user_words)
        if self.corrections is not None:
            release(shown, chars)
        free(firm)
        return failed


@cython.final
@cython.no_gc
@cython.freelist(4)
@cython.cclass
class DecidedText:
    """A text with its `gaps`, and with the `fine` ones from before compounds were joined.

    `odds` and `factors` are as for `ModelMarker`, or NULL.
    """

    def __dealloc__(self) -> None:
        PyMem_Free(self.chars)

    def words(self):  # type: ignore[no-untyped-def]
        return words_of(self.text, self.chars, self.length, self.gaps)


def undecided(text, with_odds, with_factors):  # type: ignore[no-untyped-def]
    """A `DecidedText` that has its characters, and room for the rest."""
    decided: DecidedText = DecidedText.__new__(DecidedText)
    decided.text, decided.length = text, length_of(text)
    places: Size = decided.length + SLACK
    memory: cython.p_char = cython.cast(
        cython.p_char, PyMem_Malloc(places * (6 + 4 * with_factors + 2 * with_odds))
    )
    if not memory:
        raise MemoryError
    decided.chars = cython.cast(cython.pointer[cython.Py_UCS4], memory)
    memory += 4 * places
    if with_factors:
        decided.factors = cython.cast(cython.p_float, memory)
        memory += 4 * places
    if with_odds:
        decided.odds = cython.cast(cython.p_short, memory)
        memory += 2 * places
    decided.gaps = cython.cast(cython.p_schar, memory)
    decided.fine = decided.gaps + places
    copy_chars(text, decided.chars, decided.length)
    return decided
