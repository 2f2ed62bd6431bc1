"""A window: whole lines as the CRF read them, which are evidence for one another."""

import cython
from cython.cimports.crfseg.reranking.window import (
    LONGEST_REPEAT,
    MAX_REPEATS,
    ONE,
    REPEAT_FEATURES,
    Window,
    odds_at,
    odds_inside,
)
from cython.cimports.crfseg.support.kernels import Chars, Size
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.libc.math import log1p, lround
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.stdlib import malloc
from cython.cimports.libc.string import memcpy, memset

# The features, in order. A string is new if the gold lacks it: of others, the gold knows better.
REPEAT_NAMES = (
    *("times a word", "times a sure word", "new: times", "new: times a word"),
    *("new: times a sure word", "new: odds before", "new: odds after", "new: odds inside"),
    *("new: characters before", "new: characters after"),
)

_SURE_ODDS = cython.declare(cython.int, 2 * ONE)
_LOG = cython.declare(cython.short[MAX_REPEATS])
for _count in range(MAX_REPEATS):
    _LOG[_count] = lround(ONE * log1p(_count))


def read_window(window, crf, marker, gaps, factors):  # type: ignore[no-untyped-def]
    """Let the CRF decide `gaps`, and fill in a window that has its text, transitions and doubt.

    Returns 0, or -1 when memory ran out. Either way the caller frees `latest`.
    """
    places: Size = window.length + 1
    window.done, window.bits = 0, 6
    while window.bits < 20 and 1 << window.bits < places:
        window.bits += 1
    chains: Size = 1 << window.bits
    window.latest = cython.cast(cython.pointer[uint32_t], malloc(4 * chains + 12 * places))
    if not window.latest:
        return -1
    window.earlier = window.latest + chains
    window.grounds.scores = cython.cast(cython.p_short, window.earlier + places)
    window.odds = window.grounds.scores + 2 * places
    window.gaps = cython.cast(cython.p_schar, window.odds + places)
    window.grounds.constraints = window.gaps + places
    grounds = cython.address(window.grounds)
    if crf.decide(window.chars, window.length, gaps, marker, window.odds, factors, grounds):
        return -1
    memcpy(window.gaps, gaps, places)
    memset(window.latest, 0, 4 * chains)
    at: Size
    for at in range(window.length - 1):
        latest: cython.pointer[uint32_t] = _latest(window, at)
        window.earlier[at], latest[0] = latest[0], at + 1
    return 0


def describe_repeats(window, start, size, is_new, features):  # type: ignore[no-untyped-def]
    """Fill a span's features from its other places: earlier ones, then those from the end."""
    memset(features, 0, REPEAT_FEATURES * cython.sizeof(cython.short))
    if not 1 < size <= LONGEST_REPEAT:
        return
    chars: Chars = window.chars
    times: cython.int = 0
    words: cython.int = 0
    sure: cython.int = 0
    neighbours = cython.declare(uint64_t[2], [0, 0])
    kinds = cython.declare(cython.int[2], [0, 0])
    at: Size = start
    k: Size
    for _ in range(1, MAX_REPEATS):
        at = cython.cast(Size, window.earlier[at] or _latest(window, start)[0]) - 1
        if at == start:
            break
        end: Size = at + size
        k = 0
        while k < size and end <= window.length and chars[at + k] == chars[start + k]:
            k += 1
        if k < size:
            continue
        before: cython.short = odds_at(window, at)
        after: cython.short = odds_at(window, end)
        inside: cython.short = odds_inside(window, at, end)
        times += 1
        words += window.gaps[at] == CUT and window.gaps[end] == CUT and inside < 0
        sure += min(before, after, -inside) > _SURE_ODDS
        if is_new:
            features[5] += before
            features[6] += after
            features[7] += inside
            for k in range(2):
                place: Size = end if k else at - 1
                code: uint32_t = chars[place] if 0 <= place < window.length else 0
                bit: uint64_t = cython.cast(uint64_t, 1) << (code & 63)
                kinds[k] += not neighbours[k] & bit
                neighbours[k] |= bit
    features[0], features[1] = _LOG[words], _LOG[sure]
    if is_new and times:
        features[2], features[3], features[4] = _LOG[times], _LOG[words], _LOG[sure]
        for k in range(5, 8):
            features[k] //= times + 1
        features[8], features[9] = _LOG[kinds[0]], _LOG[kinds[1]]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _latest(window: cython.pointer[Window], at: Size) -> cython.pointer[uint32_t]:
    chars: Chars = window.chars + at
    key: uint32_t = cython.cast(uint32_t, chars[0]) << 15 ^ cython.cast(uint32_t, chars[1])
    key *= cython.cast(uint32_t, 0x9E3779B1)
    return window.latest + (key >> (32 - window.bits))
