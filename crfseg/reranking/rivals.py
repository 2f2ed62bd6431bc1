"""The regions of a text in which the CRF is in doubt, and its best paths through each."""

import cython
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT
from cython.cimports.crfseg.reranking.rivals import MAX_DOUBTS, MAX_RIVALS, Region
from cython.cimports.crfseg.reranking.window import Py_UNICODE_ISSPACE, Window
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.marker import CUT, JOIN, STEPS_PER_NAT


def next_region(window, region):  # type: ignore[no-untyped-def]
    """Fill `region` with the window's next one. False if there is none."""
    start: Size = window.done
    gaps: cython.p_schar = window.gaps
    gap: Size = start + 1
    while gap < window.length:
        if not _is_doubtful(window, gap):
            gap += 1
            continue
        first: Size = gap - 1
        while first > start and gaps[first] != CUT:
            first -= 1
        region.bounds[0], region.size = first, 1
        while gap < window.length:
            if region.size <= MAX_DOUBTS and _is_doubtful(window, gap):
                region.bounds[region.size] = gap
                region.size += 1
            elif gaps[gap] == CUT:
                break
            gap += 1
        region.bounds[region.size] = start = window.done = gap
        region.size += 1
        _find_rivals(window, region)
        if region.rivals > 1:
            return True
        gap += 1
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_doubtful(window: cython.pointer[Window], gap: Size) -> cython.bint:
    is_close: cython.bint = abs(cython.cast(cython.int, window.odds[gap])) < window.doubt
    return is_close and JOIN < window.grounds.constraints[gap] < CUT


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_rivals(window: cython.pointer[Window], region: cython.pointer[Region]) -> cython.void:
    """Visit every path in Gray's order, which flips one gap at a time and ends where it began."""
    doubts: cython.int = region.size - 2
    cuts: cython.int = 1 | 2 << doubts
    bound: cython.int
    for bound in range(1, doubts + 1):
        cuts |= (window.gaps[region.bounds[bound]] == CUT) << bound
    region.rivals, region.cuts[0], region.scores[0] = 1, cuts, 0
    score: cython.int = 0
    step: cython.int
    for step in range(1, 1 << doubts):
        bound = 1
        while not 2 * step >> bound & 1:
            bound += 1
        cuts ^= 1 << bound
        score += _flip(window, region.bounds[bound])
        if score > -2 * window.doubt:
            _keep(region, cuts, score / cython.cast(cython.float, UNITS_PER_NAT))
    window.gaps[region.bounds[doubts]] ^= CUT ^ JOIN


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _flip(window: cython.pointer[Window], gap: Size) -> cython.int:
    """Turn a cut into a join or a join into a cut, and return what the path's score gains."""
    gaps: cython.p_schar = window.gaps
    scores: cython.p_short = window.grounds.scores + 2 * gap - 1
    steps: cython.pointer[cython.const[cython.int]] = window.transitions
    before: cython.int = gaps[gap - 1] == CUT
    after: cython.int = gaps[gap + 1] == CUT
    gain: cython.int = before * scores[0] + scores[1] + after * scores[2]
    gain += window.grounds.constraints[gap] * (UNITS_PER_NAT // STEPS_PER_NAT)
    bits: cython.int = 4 * before + after
    gain += steps[bits + 2] - steps[bits]
    # No transition reaches past the end of a sentence.
    if gap > 1 and not Py_UNICODE_ISSPACE(window.chars[gap - 2]):
        bits = 4 * (gaps[gap - 2] == CUT) + 2 * before
        gain += steps[bits + 1] - steps[bits]
    if gap + 1 < window.length and not Py_UNICODE_ISSPACE(window.chars[gap + 1]):
        bits = 2 * after + (gaps[gap + 2] == CUT)
        gain += steps[bits + 4] - steps[bits]
    gaps[gap] ^= CUT ^ JOIN
    return gain if gaps[gap] == CUT else -gain


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _keep(region: cython.pointer[Region], cuts: cython.int, score: cython.float) -> cython.void:
    """Add a rival, in place of the worst if there is no room."""
    place: cython.int = region.rivals
    other: cython.int
    if place < MAX_RIVALS:
        region.rivals += 1
    else:
        place = 1
        for other in range(2, MAX_RIVALS):
            place = other if region.scores[other] < region.scores[place] else place
        if score <= region.scores[place]:
            return
    region.cuts[place], region.scores[place] = cuts, score
