"""The online trainer's passes over a batch.

All rows lie in one array, each followed by the sum of its squared gradients. A sentence is read as
a list of *uses*: a row, and the lane of the sentence's scores at which it starts.
"""

import cython
import numpy as np
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT, best_path, forward_backward
from cython.cimports.crfseg.support.kernels import Size, prefetch
from cython.cimports.crfseg.text.marker import CUT, FREE, JOIN, STEPS_PER_NAT
from cython.cimports.libc.math import exp, log, log1p, sqrt, sqrtf
from cython.cimports.libc.stdint import uint16_t
from cython.cimports.libc.string import memcpy, memset

from crfseg.text import grams as _grams

# One of the rows that each n-gram of a table uses. Its rows begin at `offset` in the weights.
# N-gram `g` uses row `ids[first_id + g * id_stride]`, or row `g` if the stride is 0.
Slot = cython.struct(start=Size, width=Size, offset=Size, first_id=Size, id_stride=Size)

_MARGIN = cython.declare(Size, _grams.MARGIN)
# Rows may overhang a sentence by this many lanes.
_OVERHANG = cython.declare(Size, 40)
# An error this small is not worth a write to memory.
_NEGLIGIBLE = cython.declare(cython.float, 1e-5)
# Nor is a loss of fewer nats than this, which rounding would undo.
_SETTLED = cython.declare(cython.double, 0.05)


@cython.final
@cython.cclass
class Updater:
    """The state of one pass over a batch. Its C methods act on the sentence last `read`."""

    weights: cython.float[::1]
    transitions: cython.float[::1]
    first_grams: cython.const[Size][::1]  # of each table
    first_slots: cython.const[Size][::1]
    slots: Size[:, ::1]
    ids: cython.const[cython.int][::1]
    grams: cython.const[cython.int][::1]
    counts: cython.const[uint16_t][::1]
    gaps: cython.const[cython.schar][::1]
    bounds: cython.const[Size][::1]
    gram_bounds: cython.const[Size][::1]

    length: Size  # of the sentence
    gold: cython.pointer[cython.const[cython.schar]]
    uses: Size
    rows: Size[::1]
    lanes: cython.int[::1]
    widths: cython.int[::1]
    sums: cython.float[::1]
    errors: cython.float[::1]  # by lane: the gold's count less the model's
    step_errors: cython.double[8]  # the same for transitions
    scores: cython.short[::1]
    steps: cython.int[::1]
    model_gaps: cython.schar[::1]
    gold_gaps: cython.schar[::1]
    joint: cython.double[:, ::1]
    gold_joint: cython.double[:, ::1]

    def __init__(
        self, weights: np.ndarray, transitions: np.ndarray, layout: object, batch: object
    ) -> None:
        self.weights, self.transitions = weights, transitions
        self.first_grams, self.first_slots = layout.first_grams, layout.first_slots
        self.slots, self.ids = layout.slots, layout.ids
        self.grams, self.counts, self.gaps = batch.grams, batch.counts, batch.gaps
        self.bounds, self.gram_bounds = batch.bounds, batch.gram_bounds
        longest = np.diff(batch.bounds).max(initial=0)
        most_slots = np.diff(layout.first_slots).max(initial=0)
        most_uses = np.diff(batch.gram_bounds).max(initial=0) * most_slots + 1
        self.rows = np.empty(most_uses, np.intp)
        self.lanes, self.widths = np.empty((2, most_uses), np.int32)
        self.sums, self.errors = np.zeros((2, 2 * (longest + _OVERHANG)), np.float32)
        self.scores, self.steps = np.zeros(2 * longest, np.int16), np.zeros(8, np.int32)
        self.model_gaps, self.gold_gaps = np.zeros((2, longest + 1), np.int8)
        self.joint, self.gold_joint = np.empty((2, longest, 8))

    def adagrad_epoch(self, order: Size[::1], rate: cython.float, margin: cython.float) -> float:
        """AdaGrad with one rate for each row. Returns the expected number of wrong gaps."""
        wrong: cython.double = 0
        sentence: Size
        use: Size
        k: Size
        for sentence in order:
            self.read(sentence)
            self.compare_with_posteriors(margin)
            for k in range(self.length):
                wrong += abs(self.errors[_OVERHANG + 2 * k]) * (self.gold[k] != FREE)
            for use in range(self.uses):
                width: Size = self.widths[use]
                errors: cython.p_float = cython.address(self.errors[self.lanes[use]])
                squared: cython.float = 0
                for k in range(width):
                    squared += errors[k] * errors[k]
                if squared > _NEGLIGIBLE:
                    row: cython.p_float = cython.address(self.weights[self.rows[use]])
                    row[width] += squared
                    step: cython.float = rate / sqrtf(row[width])
                    for k in range(width):
                        row[k] += step * errors[k]
            for k in range(8):
                self.transitions[k] += rate * 1e-3 * self.step_errors[k] / sqrt(self.length)
        return wrong

    def pa_epoch(
        self, order: Size[::1], margin: cython.float, max_step: cython.float, limit: cython.float
    ) -> int:
        """Passive-aggressive: the least change by which the gold wins by `margin` a wrong gap.

        A row moves in inverse proportion to its damping. No step is longer than `max_step`, and no
        lane goes beyond `limit`. Returns how many gaps were wrong, margin included.
        """
        moves: cython.float[::1] = np.zeros(self.weights.shape[0], np.float32)
        wrong: Size = 0
        sentence: Size
        use: Size
        k: Size
        for sentence in order:
            self.read(sentence)
            loss: cython.double = self.compare_with_best_path(margin)
            if loss < _SETTLED:
                continue
            for k in range(self.length):
                wrong += self.errors[_OVERHANG + 2 * k] != 0 and self.gold[k] != FREE
            # A row may be used twice, so its whole move must be known before its effect is.
            for use in range(self.uses):
                row: Size = self.rows[use]
                ease: cython.float = 1 / self.weights[row + self.widths[use]]
                for k in range(self.widths[use]):
                    error: cython.float = self.errors[self.lanes[use] + k]
                    if self.weights[row + k] * error < limit:
                        moves[row + k] += ease * error
            effect: cython.double = _NEGLIGIBLE
            for use in range(self.uses):
                for k in range(self.widths[use]):
                    error = self.errors[self.lanes[use] + k]
                    effect += moves[self.rows[use] + k] * error
            step: cython.float = min(loss / effect, max_step)
            for use in range(self.uses):
                for k in range(self.rows[use], self.rows[use] + self.widths[use]):
                    self.weights[k] = min(max(self.weights[k] + step * moves[k], -limit), limit)
                    moves[k] = 0
        return wrong

    def add_importance(self, importance: cython.float[::1]) -> None:
        """Add, at each row's place, how much the loss would rise without that row."""
        margins: cython.float[::1] = np.empty_like(self.sums)
        sentence: Size
        use: Size
        k: Size
        for sentence in range(self.bounds.shape[0] - 1):
            self.read(sentence)
            self.compare_with_posteriors(0)
            # An error's size is the probability of the wrong answer, and its sign is the answer.
            for k in range(2 * (self.length + _OVERHANG)):
                wrong: cython.double = min(abs(self.errors[k]), 1 - 1e-6)
                margins[k] = log((1 - wrong) / wrong) if wrong else 1e3
            for use in range(self.uses):
                at: Size = self.lanes[use]
                for k in range(self.widths[use]):
                    help_given: cython.double = self.weights[self.rows[use] + k]
                    if self.errors[at + k] < 0:
                        help_given = -help_given
                    margin: cython.double = margins[at + k]
                    if help_given and min(margin, margin - help_given) < 6:
                        importance[self.rows[use]] += log1p(exp(help_given - margin)) - log1p(
                            exp(-margin)
                        )

    def best_gaps(self) -> np.ndarray:
        """The model's own decisions, laid out as the batch's labels are."""
        decided: cython.schar[::1] = np.zeros(self.gaps.shape[0], np.int8)
        sentence: Size
        for sentence in range(self.bounds.shape[0] - 1):
            self.read(sentence)
            self.decide(cython.address(decided[self.bounds[sentence] + sentence]))
        return np.asarray(decided)

    @cython.cfunc
    def read(self, sentence: Size) -> cython.void:
        """Sum a sentence's rows into `scores`."""
        self.length = self.bounds[sentence + 1] - self.bounds[sentence]
        self.gold = cython.address(self.gaps[self.bounds[sentence] + sentence])
        self.list_uses(sentence)
        self.clear(cython.address(self.sums[0]))
        use: Size
        k: Size
        for use in range(self.uses):
            row: cython.p_float = cython.address(self.weights[self.rows[use]])
            sums: cython.p_float = cython.address(self.sums[self.lanes[use]])
            for k in range(self.widths[use]):
                sums[k] += row[k]
        for k in range(2 * self.length):
            self.scores[k] = _units(self.sums[_OVERHANG + k])
        for k in range(8):
            self.steps[k] = _units(self.transitions[k])

    @cython.cfunc
    def list_uses(self, sentence: Size) -> cython.void:
        first_place: Size = self.bounds[sentence] + sentence * _MARGIN
        at: Size = self.gram_bounds[sentence]
        uses: Size = 0
        place: Size
        number: Size
        for place in range(self.length + _MARGIN):
            lane: Size = _OVERHANG - _MARGIN + 2 * place
            table: Size = 0
            end: Size = at + self.counts[first_place + place]
            while at < end:
                gram: Size = self.grams[at]
                at += 1
                while gram >= self.first_grams[table + 1]:
                    table += 1
                gram -= self.first_grams[table]
                for number in range(self.first_slots[table], self.first_slots[table + 1]):
                    slot = cython.cast(cython.pointer[Slot], cython.address(self.slots[number, 0]))
                    row: Size = gram
                    if slot.id_stride:
                        row = self.ids[slot.first_id + gram * slot.id_stride]
                    offset: Size = slot.offset + max(row, 0) * (slot.width + 1)
                    prefetch(cython.address(self.weights[offset]))
                    self.rows[uses], self.widths[uses] = offset, slot.width
                    self.lanes[uses] = lane + slot.start
                    uses += row >= 0
        self.uses = uses

    @cython.cfunc
    def clear(self, lanes: cython.p_float) -> cython.void:
        memset(lanes, 0, 2 * (self.length + _OVERHANG) * cython.sizeof(cython.float))

    @cython.cfunc
    def decide(self, gaps: cython.p_schar) -> cython.void:
        best_path(cython.address(self.scores[0]), cython.address(self.steps[0]), self.length, gaps)
        gaps[0] = gaps[self.length] = CUT

    @cython.cfunc
    def find_posteriors(
        self, gaps: cython.pointer[cython.const[cython.schar]], joint: cython.p_double
    ) -> cython.void:
        scores, steps = cython.address(self.scores[0]), cython.address(self.steps[0])
        forward_backward(scores, steps, self.length, gaps, joint)

    @cython.cfunc
    def augment_costs(self, margin: cython.float) -> cython.bint:
        """Cost augmentation: `model_gaps` favours each wrong label. True if none is missing."""
        push: cython.schar = cython.cast(cython.schar, margin * STEPS_PER_NAT)
        is_whole: cython.bint = True
        i: Size
        for i in range(1, self.length):
            self.model_gaps[i] = push * ((self.gold[i] == JOIN) - (self.gold[i] == CUT))
            is_whole &= self.gold[i] != FREE
        return is_whole

    @cython.cfunc
    def compare_with_best_path(self, margin: cython.float) -> cython.double:
        """By how much the best path beats the gold when each wrong gap earns it `margin`.

        Where labels are missing, the gold is the best path that agrees with the others.
        """
        gaps: cython.p_schar = cython.address(self.model_gaps[0])
        gold_gaps: cython.p_schar = cython.address(self.gold_gaps[0])
        memcpy(gold_gaps, self.gold, self.length + 1)
        if not self.augment_costs(margin):
            self.decide(gold_gaps)
        self.decide(gaps)
        self.clear(cython.address(self.errors[0]))
        loss: cython.double = 0
        gold: cython.int = 1  # the last three gaps, as bits
        predicted: cython.int = 1
        i: Size
        for i in range(self.length):
            gold = gold << 1 & 7 | (gold_gaps[i + 1] == CUT)
            predicted = predicted << 1 & 7 | (gaps[i + 1] == CUT)
            at: Size = _OVERHANG + 2 * i
            self.errors[at] = (gold >> 1 & 1) - (predicted >> 1 & 1)
            self.errors[at + 1] = (gold & 3 == 3) - (predicted & 3 == 3)
            loss += margin * abs(self.errors[at]) * (self.gold[i] != FREE)
            loss -= self.errors[at] * self.sums[at] + self.errors[at + 1] * self.sums[at + 1]
            if i:
                loss += self.transitions[predicted] - self.transitions[gold]
        return loss

    @cython.cfunc
    def compare_with_posteriors(self, margin: cython.float) -> cython.void:
        """The gradient of the log-likelihood: the posteriors under the labels, less the model's."""
        is_whole: cython.bint = self.augment_costs(margin)
        self.find_posteriors(cython.address(self.model_gaps[0]), cython.address(self.joint[0, 0]))
        if not is_whole:
            self.find_posteriors(self.gold, cython.address(self.gold_joint[0, 0]))
        self.clear(cython.address(self.errors[0]))
        memset(self.step_errors, 0, cython.sizeof(self.step_errors))
        gold: cython.int = 3  # the last three gaps, as bits
        i: Size
        bits: Size
        for i in range(self.length):
            error: cython.p_double = cython.address(self.joint[i, 0])
            if is_whole:
                gold = gold << 1 & 7 | (self.gold[i + 1] == CUT)
                for bits in range(8):
                    error[bits] = (bits == gold) - error[bits]
            else:
                for bits in range(8):
                    error[bits] = self.gold_joint[i, bits] - error[bits]
            self.errors[_OVERHANG + 2 * i] = error[2] + error[3] + error[6] + error[7]
            self.errors[_OVERHANG + 2 * i + 1] = error[3] + error[7]
            if i:
                for bits in range(8):
                    self.step_errors[bits] += error[bits]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _units(nats: cython.float) -> cython.short:
    return cython.cast(cython.short, min(max(nats * UNITS_PER_NAT, -32767), 32767))
