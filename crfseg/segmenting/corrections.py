"""Phrases that are cut as the user spaced them. See docs/guides/dictionaries.md."""

from collections.abc import Mapping, Sequence

import cython
from cython.cimports.crfseg.lattice.markers import LatticeMarker
from cython.cimports.crfseg.support.kernels import Chars, Size, WritableChars
from cython.cimports.crfseg.text.marker import CUT, FREE, JOIN, Marker
from cython.cimports.crfseg.text.text_marker import TextMarker
from cython.cimports.crfseg.text.trie import BLOCK, LONGEST, MAX_IN_CONTEXT, Trie
from cython.cimports.libc.stdlib import calloc, free

from crfseg.lattice import decoding
from crfseg.lattice.model import Model
from crfseg.segmenting.context import edges_allow
from crfseg.text.dictionary import plain_form
from crfseg.text.folding import code_points
from crfseg.text.marker_chain import MarkerChain

# The characters on each side of a short phrase from which the model judges its edges.
_CONTEXT = 16


@cython.final
@cython.cclass
class Corrections(TextMarker):
    """A marker that fixes the gaps in each phrase, and cuts at its edges.

    Only a text that has a phrase takes the GIL. Of phrases that overlap and disagree, the longest
    wins, then the leftmost.

    Args:
        phrases: The trie of the keys of `spaced`.
        spaced: Each phrase with its spaces, by its plain form without them.
        model: Judges the edges of a short phrase, with no dictionary to sway it.
        guards: The markers whose spans no edge cuts into.
    """

    def __init__(
        self, phrases: Trie, spaced: Mapping[str, str], model: Model, guards: Sequence[Marker]
    ) -> None:
        self.phrases, self.spaced = phrases, spaced
        self.model, self.guards = model, MarkerChain(guards)

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        return TextMarker.mark(self, chars, length, gaps) if self.occur_in(chars, length) else 0

    def mark_text(self, text, gaps):  # type: ignore[no-untyped-def]
        fixed: dict[int, int] = {}
        for start, end in sorted(self._holding_spans(text), key=_longest_first):
            wanted = dict.fromkeys(range(start, end), JOIN) | {start: CUT}
            # Another thread may have removed it since the trie was asked.
            words = self.spaced.get(plain_form(text[start:end]), "").split()
            for word in words:
                start += len(word)
                wanted[start] = CUT
            if words and all(fixed.get(at, gap) == gap for at, gap in wanted.items()):
                fixed |= wanted
        for at, gap in fixed.items():
            gaps[cython.cast(Size, at)] = gap
        return 0

    def occur_in(self, chars, length):  # type: ignore[no-untyped-def]
        sizes = cython.declare(cython.int[BLOCK])
        first: Size = 0
        while first < length:
            left: Size = length - first
            if self.phrases.longest(chars + first, min(BLOCK, left), left, sizes):
                return True
            first += BLOCK
        return False

    def hide(self, chars, length):  # type: ignore[no-untyped-def]
        """The characters with the corrected ones blank, so that no word or compound matches there.

        They are the caller's to `release`. NULL is a failure.
        """
        if not self.occur_in(chars, length):
            return chars
        shown = cython.cast(WritableChars, calloc(length + 1, cython.sizeof(cython.Py_UCS4) + 1))
        fixed = cython.cast(cython.p_schar, shown + length + 1)
        if not shown or TextMarker.mark(self, chars, length, fixed):
            free(shown)
            return cython.NULL
        at: Size
        for at in range(length):
            if fixed[at] == FREE or fixed[at + 1] == FREE:
                shown[at] = chars[at]
        return shown

    def _holding_spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each match whose edges cut into nothing that is sure."""
        codes: cython.const[cython.uint][::1] = code_points(text)
        chars = cython.cast(Chars, cython.address(codes[0]))
        guarded: cython.schar[::1] = self.guards.gaps(text)
        sizes = cython.declare(cython.int[LONGEST])
        spans: list[tuple[int, int]] = []
        start: Size
        index: Size
        for start in range(len(text)):
            for index in range(self.phrases.matches(chars + start, len(text) - start, sizes)):
                end: Size = start + sizes[index]
                if JOIN not in (guarded[start], guarded[end]):
                    spans.append((start, end))
        return [span for span in spans if self._model_allows(text, *span)]

    def _model_allows(self, text: str, start: int, end: int) -> bool:
        if end - start > MAX_IN_CONTEXT:
            return True
        first = max(start - _CONTEXT, 0)
        (scored,) = decoding.read(self.model, [text[first : end + _CONTEXT]], self.guards)
        odds = scored.odds()
        return edges_allow(end - start, odds[start - first], odds[end - first])


@cython.final
@cython.cclass
class OutsideCorrections(Marker):
    """A marker that runs another on what no correction covers."""

    marker: Marker
    corrections: Corrections

    def __init__(self, marker: Marker, corrections: Corrections) -> None:
        self.marker, self.corrections = marker, corrections

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(self, chars: Chars, length: Size, gaps: cython.p_schar) -> cython.int:
        shown: Chars = self.corrections.hide(chars, length)
        status: cython.int = self.marker.mark(shown, length, gaps) if shown else -1
        release(shown, chars)
        return status


@cython.final
@cython.cclass
class LatticeOutsideCorrections(LatticeMarker):
    """`OutsideCorrections`, for a marker that reads the model's scores."""

    marker: LatticeMarker
    corrections: Corrections

    def __init__(self, marker: LatticeMarker, corrections: Corrections) -> None:
        self.marker, self.corrections = marker, corrections

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: Chars,
        length: Size,
        scores: cython.p_const_short,
        transitions: cython.p_const_int,
        gaps: cython.p_schar,
    ) -> cython.int:
        shown: Chars = self.corrections.hide(chars, length)
        if not shown:
            return -1
        status: cython.int = self.marker.mark(shown, length, scores, transitions, gaps)
        release(shown, chars)
        return status


def release(shown, chars):  # type: ignore[no-untyped-def]
    """Free what `Corrections.hide` gave for `chars`."""
    if shown != chars:
        free(cython.cast(cython.p_void, shown))


def _longest_first(span: tuple[int, int]) -> tuple[int, int]:
    return span[0] - span[1], span[0]
