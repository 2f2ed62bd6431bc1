"""Inference on the chain of labels, for every kind of model.

A label is the two gaps around its character, as the bits of a number: I is 0, E is 1, B is 2 and S
is 3. Neighbours share a gap, so an illegal sequence of labels cannot even be written down.

`scores[2 * i]` is the score of a cut before character `i`, and `scores[2 * i + 1]` that of its
being a word by itself. `transitions` is indexed by the bits of three gaps in a row.
"""

import cython
import numpy as np
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT
from cython.cimports.crfseg.text.marker import CUT, JOIN, STEPS_PER_NAT
from cython.cimports.libc.math import exp

NAT = UNITS_PER_NAT  # for callers in Python

# What each value of a gap adds to the score of a cut. No sum of 16-bit scores outweighs a hard one.
_PUSH = cython.declare(cython.int[256])
for _gap in range(JOIN, CUT + 1):
    _PUSH[_gap & 0xFF] = _gap * (
        (1 << 16) if _gap in (JOIN, CUT) else UNITS_PER_NAT // STEPS_PER_NAT
    )


def best_path(scores, transitions, length, gaps):  # type: ignore[no-untyped-def]
    """Viterbi: turn each of `gaps[1:length]` into CUT or JOIN."""
    # Constants can move between a label's score and the transitions into and out of it. With the
    # right ones moved, half of the transitions are zero.
    stay: cython.int = transitions[0]
    carry_end: cython.int = stay - transitions[1]
    carry_begin: cython.int = transitions[4] - stay
    carry_single: cython.int = transitions[6] - transitions[2] + carry_end
    from_begin: cython.longlong = transitions[5] - transitions[1] - carry_begin
    from_single: cython.longlong = transitions[7] - transitions[3] + carry_end - carry_single
    into_begin: cython.longlong = transitions[2] - carry_end + carry_begin - stay
    into_single: cython.longlong = transitions[3] - carry_end + carry_single - stay

    inside: cython.longlong = -(1 << 30)
    end: cython.longlong = inside
    begin: cython.longlong = carry_begin
    single: cython.longlong = carry_single + scores[1]
    i: cython.Py_ssize_t
    for i in range(1, length):
        cut: cython.longlong = scores[2 * i] + _PUSH[gaps[i] & 0xFF]
        begin_to_end: cython.longlong = begin + from_begin
        single_to_single: cython.longlong = single + from_single
        # The gap has been read, so it can hold the back pointers: for each label, the gap before.
        gaps[i] = (
            (begin > inside)
            + 2 * (begin_to_end > inside)
            + 4 * ((single > end) + 2 * (single_to_single > end))
        )
        inside, end, begin, single = (
            max(inside, begin),
            max(inside, begin_to_end),
            max(end, single) + cut + into_begin,
            max(end, single_to_single) + cut + into_single + scores[2 * i + 1],
        )
    label: cython.int = 1 + 2 * (single - carry_single > end - carry_end)
    for i in range(length - 1, 0, -1):
        is_cut: cython.int = label >> 1
        label = 2 * (gaps[i] >> label & 1) + is_cut
        gaps[i] = JOIN + is_cut * (CUT - JOIN)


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


def posteriors(
    scores: cython.const[cython.short][::1],
    transitions: cython.const[cython.int][::1],
    gaps: cython.const[cython.schar][::1],
) -> np.ndarray:
    """Forward-backward: for each character, the probability of each value of three gaps.

    They are the gap before the previous character and the two around this one.
    """
    length: cython.Py_ssize_t = _length(scores, transitions, gaps)
    result = np.zeros((length, 8))
    joint: cython.double[:, ::1] = result
    step = cython.declare(cython.double[8])
    mass = cython.declare(cython.double[4])
    bits: cython.int
    i: cython.Py_ssize_t
    for bits in range(8):
        step[bits] = exp(transitions[bits] / cython.cast(cython.double, UNITS_PER_NAT))

    # Forwards, `joint` is conditioned on the text so far. The start acts as a cut after a cut.
    joint[0, 6] = 1
    joint[0, 7] = _odds(scores[1])
    for i in range(1, length):
        _label_mass(cython.address(joint[i - 1, 0]), mass)
        joined: cython.double = gaps[i] != CUT
        cut: cython.double = gaps[i] != JOIN
        if joined and cut:
            cut = _odds(scores[2 * i] + _PUSH[gaps[i] & 0xFF])
        total: cython.double = mass[0] * joined + mass[2] * joined + (mass[1] + mass[3]) * cut
        for bits in range(8):
            joint[i, bits] = mass[bits >> 1] * (cut if bits & 2 else joined) / total * step[bits]
        alone: cython.double = _odds(scores[2 * i + 1])
        joint[i, 3] *= alone
        joint[i, 7] *= alone

    # Backwards, each label's mass is rescaled to what the rest of the text makes of it.
    wanted = cython.declare(cython.double[4])
    _label_mass(cython.address(joint[length - 1, 0]), mass)
    for bits in range(4):
        wanted[bits] = mass[bits] / (mass[1] + mass[3]) if bits & 1 else 0
    for i in range(length - 1, -1, -1):
        _label_mass(cython.address(joint[i, 0]), mass)
        for bits in range(8):
            if joint[i, bits]:
                joint[i, bits] = joint[i, bits] / mass[bits & 3] * wanted[bits & 3]
        for bits in range(4):
            wanted[bits] = joint[i, 2 * bits] + joint[i, 2 * bits + 1]
    return result


@cython.cfunc
@cython.exceptval(check=False)
def _odds(score: cython.int) -> cython.double:
    # Past 60 nats nothing changes but the risk of overflow.
    return exp(min(max(score / cython.cast(cython.double, UNITS_PER_NAT), -60.0), 60.0))


@cython.cfunc
@cython.exceptval(check=False)
def _label_mass(joint: cython.p_double, mass: cython.p_double) -> cython.void:
    label: cython.int
    for label in range(4):
        mass[label] = joint[label] + joint[4 + label]


@cython.cfunc
def _length(
    scores: cython.const[cython.short][::1],
    transitions: cython.const[cython.int][::1],
    gaps: cython.const[cython.schar][::1],
) -> cython.Py_ssize_t:
    length: cython.Py_ssize_t = gaps.shape[0] - 1
    if length < 1 or scores.shape[0] != 2 * length or transitions.shape[0] != 8:
        raise ValueError("the scores, transitions and gaps do not fit together")
    return length
