"""Inference on the chain of labels, for every kind of model.

A label is the two gaps around its character, as the bits of a number: I is 0, E is 1, B is 2 and S
is 3. Neighbours share a gap, so an illegal sequence of labels cannot even be written down.

`scores[2 * i]` is the score of a cut before character `i`, and `scores[2 * i + 1]` that of its
being a word by itself. `transitions` is indexed by the bits of three gaps in a row.
"""

import cython
import numpy as np
from cython.cimports.crfseg.lattice.chain import (
    CERTAIN,
    EXP_ENTRIES,
    LOG_SUM_ENTRIES,
    MAX_EXPONENT,
    NEGLIGIBLE,
    PATH_GAPS,
    SHORT,
    SHORT_JOINT,
    UNITS_PER_NAT,
)
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.marker import CUT, JOIN, STEPS_PER_NAT
from cython.cimports.libc.float import DBL_MIN
from cython.cimports.libc.math import exp, log1p, lround
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy

# For callers in Python.
NAT = UNITS_PER_NAT
CERTAIN_ODDS = CERTAIN

# Constants can move between a label's score and the transitions into and out of it. With the right
# ones moved, half of the transitions are zero. A label's `carry` is what its score then holds.
Steps = cython.struct(
    carry_end=int64_t,
    carry_begin=int64_t,
    carry_single=int64_t,
    begin_to_end=int64_t,
    single_to_single=int64_t,
    into_begin=int64_t,
    into_single=int64_t,
)
# A character's forward scores, less that of I.
Forward = cython.struct(end=cython.int, begin=cython.int, single=cython.int)

_IMPOSSIBLE = cython.declare(int64_t, -(1 << 28))
# What each value of a gap adds to the score of a cut. No sum of 16-bit scores outweighs a hard one.
_PUSH = cython.declare(cython.int[256])
_LOG_SUM = cython.declare(cython.uchar[LOG_SUM_ENTRIES])
_EXP = cython.declare(cython.double[EXP_ENTRIES])


@cython.cfunc
def _fill_tables() -> None:
    nat: cython.double = UNITS_PER_NAT
    k: cython.int
    for k in range(JOIN, CUT + 1):
        _PUSH[k & 0xFF] = k * (1 << 16 if k in (JOIN, CUT) else UNITS_PER_NAT // STEPS_PER_NAT)
    for k in range(LOG_SUM_ENTRIES):
        _LOG_SUM[k] = lround(nat * log1p(exp(-k / nat)))
    for k in range(EXP_ENTRIES):
        _EXP[k] = exp((k - MAX_EXPONENT) / nat)


_fill_tables()


def best_path(scores, transitions, length, gaps):  # type: ignore[no-untyped-def]
    """Viterbi: turn each of `gaps[1:length]` into CUT or JOIN.

    A path is one number: its score in the high half, less a bit for each of its latest cuts in the
    low half. So `max` carries the path along, and a tie goes to the path that joins last.
    """
    steps: Steps = _steps(transitions, 1 << 32)
    inside: int64_t = _high(_IMPOSSIBLE)
    end: int64_t = inside
    begin: int64_t = steps.carry_begin
    single: int64_t = steps.carry_single + _high(scores[1])
    paths = cython.declare(uint32_t[4])
    i: Size
    first: Size = 1
    while True:
        bit: int64_t = 4
        for i in range(first, min(first + PATH_GAPS, length)):
            cut: int64_t = _high(scores[2 * i] + _PUSH[gaps[i] & 0xFF]) - bit
            alone: int64_t = cut + steps.into_single + _high(scores[2 * i + 1])
            bit += bit
            inside, end, begin, single = (
                max(inside, begin),
                max(inside, begin + steps.begin_to_end),
                max(end, single) + (cut + steps.into_begin),
                max(end, single + steps.single_to_single) + alone,
            )
        if first + PATH_GAPS >= length:
            break
        # The block's gaps have been read, so they can hold its four paths.
        paths[0], paths[1], paths[2], paths[3] = -inside, -end, -begin, -single
        memcpy(gaps + first, paths, cython.sizeof(paths))
        level: int64_t = inside + paths[0]
        inside = 0
        end += paths[1] - level - 1
        begin += paths[2] - level - 2
        single += paths[3] - level - 3
        first += PATH_GAPS
    path: uint32_t = -max(end - steps.carry_end, single - steps.carry_single)
    _write_gaps(path >> 2, gaps + first, length - first)
    while first > 1:
        first -= PATH_GAPS
        memcpy(cython.address(path), gaps + first + 4 * (path & 3), 4)
        _write_gaps(path >> 2, gaps + first, PATH_GAPS)


def cut_odds(scores, transitions, length, gaps, odds):  # type: ignore[no-untyped-def]
    """Forward-backward in integers: fill `odds[1:length]` with the log-odds of a cut, in units.

    Returns 0, or -1 when memory ran out.
    """
    short = cython.declare(Forward[SHORT])
    forward: cython.pointer[Forward] = short
    if length > SHORT:
        forward = cython.cast(cython.pointer[Forward], malloc(length * cython.sizeof(Forward)))
        if not forward:
            return -1
    steps: Steps = _steps(transitions, 1)
    inside: int64_t = _IMPOSSIBLE
    end: int64_t = inside
    begin: int64_t = steps.carry_begin
    single: int64_t = steps.carry_single + scores[1]
    i: Size
    for i in range(1, length):
        cut: int64_t = scores[2 * i] + _PUSH[gaps[i] & 0xFF]
        inside, end, begin, single = (
            _log_sum(inside, begin),
            _log_sum(inside, begin + steps.begin_to_end),
            _log_sum(end, single) + (cut + steps.into_begin),
            _log_sum(end, single + steps.single_to_single)
            + (cut + steps.into_single + scores[2 * i + 1]),
        )
        forward[i] = Forward(end - inside, begin - inside, single - inside)

    inside, end, begin, single = _IMPOSSIBLE, -steps.carry_end, _IMPOSSIBLE, -steps.carry_single
    for i in range(length - 1, 0, -1):
        margin: int64_t = _log_sum(forward[i].begin + begin, forward[i].single + single)
        margin -= _log_sum(inside, forward[i].end + end)
        odds[i] = min(max(margin, -CERTAIN), CERTAIN)
        cut = scores[2 * i] + _PUSH[gaps[i] & 0xFF]
        begin += cut + steps.into_begin
        single += cut + steps.into_single + scores[2 * i + 1]
        inside, end, begin, single = (
            _log_sum(inside, end),
            _log_sum(begin, single),
            _log_sum(inside, end + steps.begin_to_end),
            _log_sum(begin, single + steps.single_to_single),
        )
    if length > SHORT:
        free(forward)
    return 0


def clause_odds(scores, transitions, length, gaps, gap, odds):  # type: ignore[no-untyped-def]
    """`cut_odds` for no more of a sentence than bears on one of `gaps[1:length]`.

    Returns the gap before which the odds are now filled, or -1 when memory ran out.
    """
    start: Size = gap - 1
    while start and not _is_alone(gaps + start):
        start -= 1
    end: Size = _clause_end(gaps, gap + 1, length)
    failed: cython.int = cut_odds(
        scores + 2 * start, transitions, end - start, gaps + start, odds + start
    )
    return -1 if failed else end


def word_factors(scores, transitions, length, gaps, best, factors):  # type: ignore[no-untyped-def]
    """Fill a factor for each character, such that their product over a word is its probability.

    The words are those of `best`, which is decided. Returns 0, or -1 when memory ran out.
    """
    short = cython.declare(cython.double[SHORT_JOINT])
    i: Size
    start: Size = 0
    while True:
        end: Size = _clause_end(gaps, min(start + 2, length), length)
        joint: cython.p_double = short
        if end - start > SHORT:
            joint = cython.cast(
                cython.p_double, malloc(8 * (end - start) * cython.sizeof(joint[0]))
            )
            if not joint:
                return -1
        forward_backward(scores + 2 * start, transitions, end - start, gaps + start, joint)
        bits: cython.int = 3
        for i in range(start, end):
            bits = (2 * bits + (i + 1 == end or best[i + 1] == CUT)) & 7
            row: cython.p_double = joint + 8 * (i - start)
            # A word's first label counts whatever came before, and a later one given the last.
            is_first: cython.double = bits >> 1 & 1
            wanted: cython.double = row[bits] + is_first * row[bits ^ 4]
            given: cython.double = is_first + (1 - is_first) * (row[bits] + row[bits ^ 1])
            factors[i] = wanted / (given + DBL_MIN)
        if end - start > SHORT:
            free(joint)
        if end == length:
            return 0
        start = end - 1


def forward_backward(scores, transitions, length, gaps, joint):  # type: ignore[no-untyped-def]
    """Fill `joint[8 * i + bits]` with the probability of each value of three gaps.

    They are the gap before character `i - 1` and the two around character `i`. The start acts as
    a cut after a cut.
    """
    step = cython.declare(cython.double[8])
    i: Size
    for i in range(8):
        step[i] = _exp(transitions[i])

    # Forwards, a row keeps the mass of the previous character's labels, and its own weights.
    inside: cython.double = 0
    end: cython.double = 0
    begin: cython.double = 1
    single: cython.double = _exp(scores[1])
    row: cython.p_double = joint
    for i in range(1, length):
        row += 8
        row[0], row[1], row[2], row[3] = inside, end, begin, single
        scale: cython.double = 1 / (inside + end + begin + single)
        joined: cython.double = gaps[i] != CUT
        cut: cython.double = _exp(scores[2 * i] + _PUSH[gaps[i] & 0xFF]) * (gaps[i] != JOIN)
        alone: cython.double = cut * _exp(scores[2 * i + 1])
        row[4], row[5], row[6] = joined, cut, alone
        inside, end, begin, single = (
            (inside * step[0] + begin * step[4]) * joined * scale,
            (inside * step[1] + begin * step[5]) * joined * scale,
            (end * step[2] + single * step[6]) * cut * scale,
            (end * step[3] + single * step[7]) * alone * scale,
        )

    # Backwards, the same four hold what the rest of the text makes of each label.
    inside, end, begin, single = 0, 1, 0, 1
    while row != joint:
        ways = cython.declare(cython.double[8])
        ways[0], ways[4] = step[0] * row[4] * inside, step[4] * row[4] * inside
        ways[1], ways[5] = step[1] * row[4] * end, step[5] * row[4] * end
        ways[2], ways[6] = step[2] * row[5] * begin, step[6] * row[5] * begin
        ways[3], ways[7] = step[3] * row[6] * single, step[7] * row[6] * single
        inside, end = ways[0] + ways[1], ways[2] + ways[3]
        begin, single = ways[4] + ways[5], ways[6] + ways[7]
        scale = 1 / ((row[0] * inside + row[1] * end) + (row[2] * begin + row[3] * single))
        inside, end, begin, single = inside * scale, end * scale, begin * scale, single * scale
        for i in range(7, -1, -1):
            row[i] = row[i >> 1] * ways[i] * scale
        row -= 8
    single *= _exp(scores[1])
    for i in range(6):
        row[i] = 0
    row[6], row[7] = begin / (begin + single), single / (begin + single)


def decide(
    scores: cython.const[cython.short][::1],
    transitions: cython.const[cython.int][::1],
    gaps: cython.schar[::1],
) -> None:
    """`best_path`, for callers in Python."""
    best_path(
        cython.address(scores[0]),
        cython.address(transitions[0]),
        _length(scores, transitions, gaps),
        cython.address(gaps[0]),
    )


def odds(
    scores: cython.const[cython.short][::1],
    transitions: cython.const[cython.int][::1],
    gaps: cython.const[cython.schar][::1],
) -> np.ndarray:
    """`cut_odds`, for callers in Python. The sentence's two ends are certain cuts."""
    length: Size = _length(scores, transitions, gaps)
    result: cython.short[::1] = np.full(length + 1, CERTAIN, np.int16)
    if cut_odds(
        cython.address(scores[0]),
        cython.address(transitions[0]),
        length,
        cython.address(gaps[0]),
        cython.address(result[0]),
    ):
        raise MemoryError
    return result.base


def posteriors(
    scores: cython.const[cython.short][::1],
    transitions: cython.const[cython.int][::1],
    gaps: cython.const[cython.schar][::1],
) -> np.ndarray:
    """`forward_backward`, for callers in Python: a row for each character."""
    length: Size = _length(scores, transitions, gaps)
    joint: cython.double[:, ::1] = np.empty((length, 8))
    forward_backward(
        cython.address(scores[0]),
        cython.address(transitions[0]),
        length,
        cython.address(gaps[0]),
        cython.address(joint[0, 0]),
    )
    return joint.base


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _steps(transitions: cython.pointer[cython.const[cython.int]], unit: int64_t) -> Steps:
    stay: cython.int = transitions[0]
    end: cython.int = stay - transitions[1]
    begin: cython.int = transitions[4] - stay
    single: cython.int = transitions[6] - transitions[2] + end
    return Steps(
        carry_end=unit * end,
        carry_begin=unit * begin,
        carry_single=unit * single,
        begin_to_end=unit * (transitions[5] - transitions[1] - begin),
        single_to_single=unit * (transitions[7] - transitions[3] + end - single),
        into_begin=unit * (transitions[2] - end + begin - stay),
        into_single=unit * (transitions[3] - end + single - stay),
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _high(score: int64_t) -> int64_t:
    return cython.cast(uint64_t, score) << 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _write_gaps(cuts: uint32_t, gaps: cython.p_schar, count: Size) -> cython.void:
    """A gap for each of `count` bits, eight at a time in stores that may overlap."""
    k: Size
    if count < 8:
        for k in range(count):
            gaps[k] = CUT if cuts >> k & 1 else JOIN
        return
    ones: uint64_t = 0x0101010101010101
    for k in range(4):
        at: Size = min(8 * k, count - 8)
        # Byte j keeps bit j, which then carries into the byte's top. As bytes, CUT is JOIN - 1.
        eight: uint64_t = (cuts >> at & 0xFF) * ones & cython.cast(uint64_t, 0x8040201008040201)
        eight = (JOIN & 0xFF) * ones - ((eight + 127 * ones) >> 7 & ones)
        memcpy(gaps + at, cython.address(eight), 8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _log_sum(first: int64_t, second: int64_t) -> int64_t:
    larger: int64_t = max(first, second)
    return larger + _LOG_SUM[min(larger - min(first, second), NEGLIGIBLE)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _exp(score: cython.int) -> cython.double:
    return _EXP[MAX_EXPONENT + min(max(score, -MAX_EXPONENT), MAX_EXPONENT)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_alone(gaps: cython.pointer[cython.const[cython.schar]]) -> cython.bint:
    return gaps[0] == CUT and gaps[1] == CUT


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _clause_end(gaps: cython.pointer[cython.const[cython.schar]], end: Size, length: Size) -> Size:
    """The end of a clause. Nothing bears on it from past a fixed word, such as a comma."""
    while end < length and not _is_alone(gaps + end - 1):
        end += 1
    return end


@cython.cfunc
def _length(
    scores: cython.const[cython.short][::1],
    transitions: cython.const[cython.int][::1],
    gaps: cython.const[cython.schar][::1],
) -> Size:
    length: Size = gaps.shape[0] - 1
    if length < 1 or scores.shape[0] != 2 * length or transitions.shape[0] != 8:
        raise ValueError("the scores, transitions and gaps do not fit together")
    return length
