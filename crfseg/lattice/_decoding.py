"""The loops of `decoding`. A sentence is its start, its end and its lattice."""

from collections.abc import Set

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import Py_UNICODE_ISSPACE, PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.lattice.chain import best_path, word_factors
from cython.cimports.crfseg.lattice.markers import LatticeMarker
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.marker import CUT, JOIN
from numpy.typing import NDArray

from crfseg.lattice.model import Lattice
from crfseg.text.gaps import Gaps

Sentence = tuple[int, int, Lattice]

# Splitting one forbidden word can form another beside it, and so on down a whole line. After this
# many rounds the cuts made so far are kept, so that the next rounds can only split.
_FREE_ROUNDS = 3


def open_sentences(text: object, gaps: cython.schar[::1]) -> list[tuple[int, int]]:
    """The stretches between whitespace that have an open gap."""
    spans: list[tuple[int, int]] = []
    start: Size = 0
    at: Size = 0
    wanted: cython.bint = False
    character: cython.Py_UCS4
    for character in cython.cast(str, text):
        if Py_UNICODE_ISSPACE(character):
            if wanted:
                spans.append((start, at))
            start, wanted = at + 1, False
        else:
            wanted |= at > start and _is_open(gaps[at])
        at += 1
    if wanted:
        spans.append((start, at))
    return spans


def decide(text: object, gaps: Gaps, sentences: list[Sentence], forbidden: Set[str]) -> Gaps:
    """The best gaps. The cuts that it takes to break up forbidden words are added to `gaps`."""
    result = gaps.copy()
    constraints: cython.schar[::1] = gaps
    best: cython.schar[::1] = result
    start: Size
    end: Size
    at: Size
    for start, end, lattice in sentences:
        scores: cython.const[cython.short][::1] = lattice.scores
        transitions: cython.const[cython.int][::1] = lattice.transitions
        _check_fit(lattice, start, end, best.shape[0])
        rounds = 0
        while True:
            best_path(
                cython.address(scores[0]),
                cython.address(transitions[0]),
                end - start,
                cython.address(best[start]),
            )
            spans = _spans_of(forbidden, text, best, start, end) if forbidden else []
            if not spans or not _split(spans, lattice, gaps[start : end + 1]):
                break
            rounds += 1
            for at in range(start + 1, end):
                if rounds > _FREE_ROUNDS and best[at] == CUT:
                    constraints[at] = CUT
                best[at] = constraints[at]
    return result


def apply(
    marker: LatticeMarker, text: object, gaps: cython.schar[::1], sentences: list[Sentence]
) -> None:
    chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(text)
    start: Size
    end: Size
    try:
        for start, end, lattice in sentences:
            scores: cython.const[cython.short][::1] = lattice.scores
            transitions: cython.const[cython.int][::1] = lattice.transitions
            _check_fit(lattice, start, end, min(gaps.shape[0], len(cython.cast(str, text)) + 1))
            if marker.mark(
                chars + start,
                end - start,
                cython.address(scores[0]),
                cython.address(transitions[0]),
                cython.address(gaps[start]),
            ):
                raise MemoryError
    finally:
        PyMem_Free(chars)


def factors_of(
    gaps: cython.schar[::1], sentences: list[Sentence], best: cython.schar[::1]
) -> NDArray[np.float32]:
    factors: cython.float[::1] = np.ones(best.shape[0] - 1, np.float32)
    start: Size
    end: Size
    for start, end, lattice in sentences:
        scores: cython.const[cython.short][::1] = lattice.scores
        transitions: cython.const[cython.int][::1] = lattice.transitions
        _check_fit(lattice, start, end, min(gaps.shape[0], best.shape[0]))
        if word_factors(
            cython.address(scores[0]),
            cython.address(transitions[0]),
            end - start,
            cython.address(gaps[start]),
            cython.address(best[start]),
            cython.address(factors[start]),
        ):
            raise MemoryError
    return factors.base


@cython.cfunc
def _check_fit(lattice: object, start: Size, end: Size, gaps: Size) -> None:
    sizes = len(lattice.scores), len(lattice.transitions)
    if not 0 <= start < end < gaps or sizes != (2 * (end - start), 8):
        raise ValueError("the lattice does not fit its sentence")


@cython.cfunc
def _spans_of(
    words: object, text: object, best: cython.schar[::1], start: Size, end: Size
) -> list[tuple[int, int]]:
    """Where in a sentence the best gaps make one of `words`."""
    spans: list[tuple[int, int]] = []
    first: Size = start
    at: Size
    for at in range(start + 1, end + 1):
        if at == end or best[at] == CUT:
            if at - first > 1 and cython.cast(str, text)[first:at] in words:
                spans.append((first - start, at - start))
            first = at
    return spans


@cython.cfunc
@cython.exceptval(-1)
def _split(spans: list[tuple[int, int]], lattice: object, gaps: object) -> cython.bint:
    """Cut each span where the model minds least. Returns whether any could be cut.

    One without an open gap belongs to a rule or a user word, and those hold.
    """
    constraints: cython.schar[::1] = gaps
    preference = None
    splits = []
    start: Size
    end: Size
    at: Size
    for start, end in spans:
        choices = [at for at in range(start + 1, end) if _is_open(constraints[at])]
        if len(choices) > 1:
            preference = lattice.cut_probabilities(gaps) if preference is None else preference
            splits.append(max(choices, key=preference.item))
        else:
            splits += choices
    for at in splits:
        constraints[at] = CUT
    return len(splits) > 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_open(gap: cython.schar) -> cython.bint:
    return JOIN < gap < CUT
