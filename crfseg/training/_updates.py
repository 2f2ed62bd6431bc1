"""Learning on the compiled rows themselves, which CRFsuite cannot start from.

All rows lie in one array, each followed by the sum of its squared gradients. A sentence is a list
of *uses*: a row, and the lane of the sentence's scores at which it starts.
"""

import cython
import numpy as np
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT, best_path
from cython.cimports.crfseg.text.marker import CUT, STEPS_PER_NAT, prefetch
from cython.cimports.libc.math import exp, log, log1p, sqrt
from cython.cimports.libc.stdint import uint8_t

from crfseg.lattice import chain

Size = cython.typedef(cython.Py_ssize_t)

# Rows may overhang a sentence by this many lanes.
_OVERHANG = cython.declare(Size, 40)
# An error this small is not worth a write to memory.
_NEGLIGIBLE = cython.declare(cython.float, 1e-5)
# Nor is a loss of fewer nats than this, which rounding would undo.
_SETTLED = cython.declare(cython.double, 0.05)


@cython.final
@cython.cclass
class Updater:
    """One walk over a batch's sentences. Every method acts on the one last `read`."""

    weights: cython.float[::1]
    transitions: cython.float[::1]
    rows: cython.const[cython.int][::1]
    lanes: cython.const[cython.int][::1]
    widths: cython.const[uint8_t][::1]
    use_bounds: cython.const[Size][::1]
    bounds: cython.const[Size][::1]
    cuts: cython.const[uint8_t][::1]

    first: Size  # the sentence's uses
    last: Size
    length: Size
    gold: cython.pointer[cython.const[uint8_t]]
    sums: cython.float[::1]
    errors: cython.float[::1]  # by lane: the gold's count less the model's
    step_errors: cython.double[8]  # the same for transitions
    scores: cython.short[::1]
    steps: cython.int[::1]
    free_gaps: cython.schar[::1]
    best_gaps: cython.schar[::1]

    def __init__(self, weights: np.ndarray, transitions: np.ndarray, batch: object) -> None:
        self.weights, self.transitions = weights, transitions
        self.rows, self.lanes, self.widths = batch.rows, batch.lanes, batch.widths
        self.use_bounds, self.bounds = batch.use_bounds, batch.bounds
        self.cuts = batch.cuts.view(np.uint8)
        longest = np.diff(batch.bounds).max()
        self.sums, self.errors = np.zeros((2, 2 * (longest + _OVERHANG)), np.float32)
        self.scores, self.steps = np.zeros(2 * longest, np.int16), np.zeros(8, np.int32)
        self.free_gaps, self.best_gaps = np.zeros((2, longest + 1), np.int8)

    def adagrad_epoch(self, order: Size[::1], rate: cython.float) -> None:
        """AdaGrad on the likelihood, with one rate for each row."""
        sentence: Size
        use: Size
        k: Size
        for sentence in order:
            self.read(sentence)
            self.compare_with_posteriors()
            for use in range(self.first, self.last):
                width: Size = self.widths[use]
                errors: cython.p_float = cython.address(self.errors[_OVERHANG + self.lanes[use]])
                squared: cython.float = 0
                for k in range(width):
                    squared += errors[k] * errors[k]
                if squared > _NEGLIGIBLE:
                    row: cython.p_float = cython.address(self.weights[self.rows[use]])
                    row[width] += squared
                    step: cython.float = rate / sqrt(row[width])
                    for k in range(width):
                        row[k] += step * errors[k]
            for k in range(8):
                self.transitions[k] += rate * 1e-3 * self.step_errors[k] / sqrt(self.length)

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
                wrong += self.errors[_OVERHANG + 2 * k] != 0
            # A row may be used twice, so its whole move must be known before its effect is.
            for use in range(self.first, self.last):
                row: Size = self.rows[use]
                ease: cython.float = 1 / self.weights[row + self.widths[use]]
                for k in range(self.widths[use]):
                    error: cython.float = self.errors[_OVERHANG + self.lanes[use] + k]
                    if self.weights[row + k] * error < limit:
                        moves[row + k] += ease * error
            effect: cython.double = _NEGLIGIBLE
            for use in range(self.first, self.last):
                for k in range(self.widths[use]):
                    error = self.errors[_OVERHANG + self.lanes[use] + k]
                    effect += moves[self.rows[use] + k] * error
            step: cython.float = min(loss / effect, max_step)
            for use in range(self.first, self.last):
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
            self.compare_with_posteriors()
            # An error's size is the probability of the wrong answer, and its sign is the answer.
            for k in range(2 * (self.length + _OVERHANG)):
                wrong: cython.double = min(abs(self.errors[k]), 1 - 1e-6)
                margins[k] = log((1 - wrong) / wrong) if wrong else 1e3
            for use in range(self.first, self.last):
                at: Size = _OVERHANG + self.lanes[use]
                for k in range(self.widths[use]):
                    help_given: cython.double = self.weights[self.rows[use] + k]
                    if self.errors[at + k] < 0:
                        help_given = -help_given
                    margin: cython.double = margins[at + k]
                    if help_given and min(margin, margin - help_given) < 6:
                        importance[self.rows[use]] += log1p(exp(help_given - margin)) - log1p(
                            exp(-margin)
                        )

    @cython.cfunc
    def read(self, sentence: Size) -> None:
        """Sum a sentence's rows into `scores`."""
        self.first, self.last = self.use_bounds[sentence], self.use_bounds[sentence + 1]
        self.length = self.bounds[sentence + 1] - self.bounds[sentence]
        self.gold = cython.address(self.cuts[self.bounds[sentence]])
        self.sums[: 2 * (self.length + _OVERHANG)] = 0
        use: Size
        k: Size
        for use in range(self.first, self.last):
            prefetch(cython.address(self.weights[self.rows[use]]))
        for use in range(self.first, self.last):
            row: cython.p_float = cython.address(self.weights[self.rows[use]])
            sums: cython.p_float = cython.address(self.sums[_OVERHANG + self.lanes[use]])
            for k in range(self.widths[use]):
                sums[k] += row[k]
        for k in range(2 * self.length):
            self.scores[k] = _units(self.sums[_OVERHANG + k])
        for k in range(8):
            self.steps[k] = _units(self.transitions[k])

    @cython.cfunc
    def compare_with_best_path(self, margin: cython.float) -> cython.double:
        """By how much the best path beats the gold when each wrong gap earns it `margin`."""
        gaps: cython.p_schar = cython.address(self.best_gaps[0])
        push: cython.schar = cython.cast(cython.schar, margin * STEPS_PER_NAT)
        i: Size
        for i in range(self.length):
            gaps[i] = -push if self.gold[i] else push
        best_path(cython.address(self.scores[0]), cython.address(self.steps[0]), self.length, gaps)
        gaps[0] = gaps[self.length] = CUT
        self.errors[: 2 * (self.length + _OVERHANG)] = 0
        loss: cython.double = 0
        gold: cython.int = 1  # the last three gaps, as bits
        predicted: cython.int = 1
        for i in range(self.length):
            gold = gold << 1 & 7 | self.gold[i + 1]
            predicted = predicted << 1 & 7 | (gaps[i + 1] == CUT)
            at: Size = _OVERHANG + 2 * i
            self.errors[at] = (gold >> 1 & 1) - (predicted >> 1 & 1)
            self.errors[at + 1] = (gold & 3 == 3) - (predicted & 3 == 3)
            loss += margin * abs(self.errors[at]) - self.errors[at] * self.sums[at]
            loss -= self.errors[at + 1] * self.sums[at + 1]
            if i:
                loss += self.transitions[predicted] - self.transitions[gold]
        return loss

    @cython.cfunc
    def compare_with_posteriors(self) -> None:
        joint: cython.double[:, ::1] = chain.posteriors(
            self.scores[: 2 * self.length], self.steps, self.free_gaps[: self.length + 1]
        )
        self.errors[: 2 * (self.length + _OVERHANG)] = 0
        i: Size
        bits: Size
        for bits in range(8):
            self.step_errors[bits] = 0
        for i in range(self.length):
            p: cython.p_double = cython.address(joint[i, 0])
            # The probability of the other answer is summed, since 1 - p would round to zero.
            cut, joined = p[2] + p[3] + p[6] + p[7], p[0] + p[1] + p[4] + p[5]
            single, longer = p[3] + p[7], joined + p[2] + p[6]
            self.errors[_OVERHANG + 2 * i] = joined if self.gold[i] else -cut
            is_single: cython.bint = self.gold[i] and self.gold[i + 1]
            self.errors[_OVERHANG + 2 * i + 1] = longer if is_single else -single
            if i:
                self.step_errors[4 * self.gold[i - 1] + 2 * self.gold[i] + self.gold[i + 1]] += 1
                for bits in range(8):
                    self.step_errors[bits] -= p[bits]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _units(nats: cython.float) -> cython.short:
    return cython.cast(cython.short, min(max(nats * UNITS_PER_NAT, -32767), 32767))
