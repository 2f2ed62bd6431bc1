"""Recording a corpus's features, and logistic regression on them."""

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.support.kernels import Size, check_gaps, prefetch
from cython.cimports.crfseg.tagging.extractor import (
    CLOSE,
    MAX_FEATURES,
    QUICK,
    RARE,
    Extractor,
    Profile,
    Word,
)
from cython.cimports.libc.math import expf, fabsf, sqrtf
from cython.cimports.libc.stdint import int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy

Floats = cython.typedef(cython.pointer[cython.float])
Change = cython.struct(tag=Size, by=cython.float)

# Keeps one example from giving a rare feature a large weight.
FIRST_SQUARES = 1.0
# Smaller gradients are dropped, so that most features get few weights or none.
_SMALLEST = cython.declare(cython.float, 0.02)


@cython.final
@cython.cclass
class Recorder(Extractor):
    """An extractor that keeps the features of each word in doubt."""

    wanted: cython.const[uint8_t][::1]
    keys: uint64_t[:, ::1]
    places: Size[:, ::1]
    count: Size

    def record(
        self, text: str, wanted: np.ndarray, cuts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The keys of each word in doubt whose start is `wanted`; then its start and its profile.

        A frequent word has the quick keys and then the close ones. The keys are padded with 0.
        """
        check_gaps(len(cuts), len(text))
        check_gaps(len(wanted), len(text))
        gaps: cython.const[cython.schar][::1] = cuts.view(np.int8)
        self.wanted, self.count = wanted.view(np.uint8), 0
        most = np.count_nonzero(wanted)
        counts = self.template_counts
        keys = np.zeros((most, max(counts[QUICK] + counts[CLOSE], counts[RARE])), np.uint64)
        places = np.empty((most, 2), np.intp)
        self.keys, self.places = keys, places
        tags: uint16_t[::1] = np.empty(len(cuts), np.uint16)
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(text)
        self.walk(chars, len(text), cython.address(gaps[0]), True, cython.address(tags[0]))
        PyMem_Free(chars)
        in_order = places[: self.count, 0].argsort()
        return keys[in_order], places[in_order]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self,
        words: cython.pointer[cython.pointer[Word]],
        count: Size,
        keys: cython.pointer[cython.const[uint64_t]],
        key_count: Size,
        tags: cython.pointer[uint16_t],
    ) -> Size:
        first = cython.cast(cython.pointer[Profile], cython.address(self.profiles[0, 0]))
        going_on: Size = 0
        i: Size
        for i in range(count):
            word: cython.pointer[Word] = words[i]
            size: Size = self.template_counts[word.stage]
            if word.stage == CLOSE:
                row: cython.pointer[uint64_t] = cython.address(self.keys[word.sums[0], 0])
                memcpy(row + self.template_counts[QUICK], keys, 8 * size)
            elif self.wanted[word.start]:
                memcpy(cython.address(self.keys[self.count, 0]), keys, 8 * size)
                self.places[self.count, 0] = word.start
                self.places[self.count, 1] = word.profile - first
                word.sums[0] = self.count
                self.count += 1
                if word.stage == QUICK:
                    word.stage, words[going_on] = CLOSE, word
                    going_on += 1
            keys += size
        return going_on


def number_keys(keys: cython.const[uint64_t][:, ::1]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in ascending order, with 0 among them, and the place of each key there."""
    ordered = np.sort(np.append(keys, np.uint64(0)))
    found = ordered[np.append(True, np.diff(ordered) != 0)]
    distinct: uint64_t[::1] = found
    # Keys are spread evenly, so their first bits say nearly where they lie.
    bits: cython.int = len(found).bit_length()
    firsts = np.arange(1 << bits, dtype=np.uint64) << np.uint64(64 - bits)
    starts: Size[::1] = np.searchsorted(found, firsts)
    places: int32_t[:, ::1] = np.empty((keys.shape[0], keys.shape[1]), np.int32)
    n: Size
    i: Size
    for n in range(keys.shape[0]):
        for i in range(keys.shape[1]):
            place: Size = starts[keys[n, i] >> (64 - bits)]
            while distinct[place] != keys[n, i]:
                place += 1
            places[n, i] = place
    return found, np.asarray(places)


@cython.final
@cython.cclass
class AveragedWeights:
    """Weights that AdaGrad moves, with one rate for each feature, and their mean over the steps.

    A feature gets its row at its first update, which most never have. Unused rows cost no memory.
    """

    row_of: int32_t[::1]
    used: Size
    weights: cython.float[:, ::1]
    lags: cython.float[:, ::1]  # each update, times the step at which it was made
    squares: cython.float[::1]  # the sum of each row's squared gradients
    profiles: cython.const[uint16_t][:, ::1]
    step: cython.double
    random: uint64_t

    def __init__(self, features: int, tags: int, profiles: np.ndarray, seed: int) -> None:
        """Start from zero. Feature 0 is padding, and row 0 stays blank."""
        self.row_of = np.zeros(features, np.int32)
        self.weights = np.zeros((features + 1, tags), np.float32)
        self.lags = np.zeros((features + 1, tags), np.float32)
        self.squares = np.full(features + 1, FIRST_SQUARES, np.float32)
        self.profiles, self.used, self.step, self.random = profiles, 1, 1, seed

    def run_epoch(
        self,
        features: cython.const[int32_t][:, ::1],
        labels: cython.const[uint16_t][:, ::1],
        order: cython.const[Size][::1],
        rate: cython.float,
        dropout: cython.double,
        cost: cython.float,
        quick: Size,
    ) -> None:
        """Learn from the examples in `order`. `dropout` is the chance to leave a feature out.

        Every third time, a frequent word has only its first `quick` features, so that those can
        decide alone, with true odds. Otherwise the right tag must lead by `cost` nats.
        """
        kept = cython.declare(int32_t[MAX_FEATURES])
        scores = cython.declare(cython.float[256])
        changes = cython.declare(Change[256])
        tags: Size = self.weights.shape[1]
        threshold: uint32_t = cython.cast(uint32_t, dropout * 0xFFFFFFFF)
        n: Size
        i: Size
        k: Size
        for n in range(order.shape[0]):
            if n + 3 < order.shape[0]:
                prefetch(cython.address(features[order[n + 3], 0]))
                prefetch(cython.address(features[order[n + 3], features.shape[1] - 1]))
                prefetch(cython.address(labels[order[n + 3], 0]))
                for i in range(features.shape[1]):
                    prefetch(cython.address(self.row_of[features[order[n + 1], i]]))
            example: Size = order[n]
            count: Size = 0
            is_quick: cython.bint = n % 3 == 0 and self.profiles[labels[example, 1], 1] > 0
            for i in range(quick if is_quick else features.shape[1]):
                self.random = self.random * cython.cast(uint64_t, 0x5851F42D4C957F2D) + 1
                kept[count] = features[example, i]
                count += (kept[count] != 0) & (self.random >> 32 >= threshold)
            for k in range(tags):
                scores[k] = 0
            for i in range(count):
                row: Floats = cython.address(self.weights[self.row_of[kept[i]], 0])
                for k in range(tags):
                    scores[k] += row[k]
            scores[labels[example, 0]] -= 0 if is_quick else cost
            changed: Size = self.gradient(scores, labels[example, 0], labels[example, 1], changes)
            for i in range(count if changed else 0):
                self.update(kept[i], changes, changed, rate)
            self.step += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def gradient(
        self, scores: Floats, gold: Size, number: Size, changes: cython.pointer[Change]
    ) -> Size:
        """List the changes to the tags that a word may take; none if `gold` is not among them."""
        profile = cython.cast(cython.pointer[Profile], cython.address(self.profiles[number, 0]))
        count: Size = profile.candidates or self.weights.shape[1]
        allowed: cython.bint = False
        total: cython.float = 0
        k: Size
        for k in range(count):
            tag: Size = profile.tags[k] if profile.candidates else k
            allowed |= tag == gold
            changes[k] = Change(tag, expf(min(scores[tag] - scores[gold], 50)))
            total += changes[k].by
        changed: Size = 0
        for k in range(count if allowed else 0):
            changes[changed] = Change(
                changes[k].tag, (changes[k].tag == gold) - changes[k].by / total
            )
            changed += fabsf(changes[changed].by) > _SMALLEST
        return changed

    @cython.cfunc
    @cython.exceptval(check=False)
    def update(
        self, feature: Size, changes: cython.pointer[Change], count: Size, rate: cython.float
    ) -> cython.void:
        if not self.row_of[feature]:
            self.row_of[feature] = self.used
            self.used += 1
        row: Size = self.row_of[feature]
        k: Size
        for k in range(count):
            self.squares[row] += changes[k].by * changes[k].by
        rate /= sqrtf(self.squares[row])
        for k in range(count):
            self.weights[row, changes[k].tag] += rate * changes[k].by
            self.lags[row, changes[k].tag] += rate * changes[k].by * self.step

    def averaged(self) -> tuple[np.ndarray, np.ndarray]:
        """The features that have weights, in ascending order, and the mean weights of each."""
        features = np.flatnonzero(self.row_of)
        rows = np.asarray(self.row_of)[features]
        weights = np.asarray(self.lags)[rows]
        weights *= np.float32(-1 / self.step)
        weights += np.asarray(self.weights)[rows]
        return features, weights
