"""Recording a corpus's features, and averaged passive-aggressive learning from them."""

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.tagging.extractor import MAX_TEMPLATES, Extractor, Profile, Word
from cython.cimports.crfseg.text.marker import prefetch
from cython.cimports.libc.stdint import int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy

Size = cython.typedef(cython.Py_ssize_t)
Floats = cython.typedef(cython.pointer[cython.float])


@cython.final
@cython.cclass
class Recorder(Extractor):
    """Notes the features of each word that is in doubt, and gives the word its gold tag."""

    gold: cython.const[uint16_t][::1]
    wanted: cython.const[uint8_t][::1]
    keys: uint64_t[:, ::1]
    labels: uint16_t[:, ::1]
    count: Size

    def record(
        self, text: str, cuts: np.ndarray, gold: np.ndarray, wanted: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each `wanted` word in doubt, its keys, padded with 0; and its tag and profile.

        The arrays have a place for each gap, which speaks of the word that starts there.
        """
        if not len(cuts) == len(gold) == len(wanted) == len(text) + 1:
            raise ValueError("a text has one gap more than it has characters")
        marks: cython.const[uint8_t][::1] = cuts.view(np.uint8)
        self.gold, self.wanted, self.count = gold, wanted.view(np.uint8), 0
        most = np.count_nonzero(wanted)
        keys = np.zeros((most, max(self.template_counts[0], self.template_counts[1])), np.uint64)
        labels = np.empty((most, 2), np.uint16)
        self.keys, self.labels = keys, labels
        tags: uint16_t[::1] = np.empty(len(cuts), np.uint16)
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(text)
        self.walk(chars, len(text), cython.address(marks[0]), cython.address(tags[0]))
        PyMem_Free(chars)
        return keys[: self.count], labels[: self.count]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self,
        word: cython.pointer[cython.const[Word]],
        keys: cython.pointer[cython.const[uint64_t]],
        count: Size,
    ) -> uint16_t:
        if self.wanted[word.start]:
            first = cython.cast(cython.pointer[Profile], cython.address(self.profiles[0, 0]))
            memcpy(cython.address(self.keys[self.count, 0]), keys, 8 * count)
            self.labels[self.count, 0] = self.gold[word.start]
            self.labels[self.count, 1] = word.profile - first
            self.count += 1
        return self.gold[word.start]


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
class Learner:
    """Weights that passive-aggressive updates move, and their average over all the steps.

    A feature gets its row at its first update, which most never have. Unused rows cost no memory.
    """

    row_of: int32_t[::1]
    used: Size
    weights: cython.float[:, ::1]
    lags: cython.float[:, ::1]  # each update, times the step at which it was made
    profiles: cython.const[uint16_t][:, ::1]
    step: cython.double
    random: uint64_t

    def __init__(self, features: int, tags: int, profiles: np.ndarray, seed: int) -> None:
        """Feature 0 is padding, and row 0 stays blank."""
        self.row_of = np.zeros(features, np.int32)
        self.weights = np.zeros((features + 1, tags), np.float32)
        self.lags = np.zeros((features + 1, tags), np.float32)
        self.profiles, self.used, self.step, self.random = profiles, 1, 1, seed

    def run_epoch(
        self,
        features: cython.const[int32_t][:, ::1],
        labels: cython.const[uint16_t][:, ::1],
        order: cython.const[Size][::1],
        largest_step: cython.float,
        dropout: cython.double,
    ) -> None:
        """Learn from the examples in `order`. `dropout` is the chance to leave a feature out."""
        kept = cython.declare(int32_t[MAX_TEMPLATES])
        scores = cython.declare(cython.float[256])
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
            for i in range(features.shape[1]):
                self.random = self.random * cython.cast(uint64_t, 0x5851F42D4C957F2D) + 1
                kept[count] = features[example, i]
                count += (kept[count] != 0) & (self.random >> 32 >= threshold)
            for k in range(tags):
                scores[k] = 0
            for i in range(count):
                row: Floats = cython.address(self.weights[self.row_of[kept[i]], 0])
                for k in range(tags):
                    scores[k] += row[k]
            gold: Size = labels[example, 0]
            rival: Size = self.best_rival(scores, gold, labels[example, 1])
            loss: cython.float = 1 + scores[rival] - scores[gold]
            if rival != gold and loss > 0 and count:
                self.update(kept, count, gold, rival, min(largest_step, loss / (2 * count)))
            self.step += 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def best_rival(self, scores: Floats, gold: Size, number: Size) -> Size:
        """The best wrong tag that a word may take; or `gold`, if there is none or it may not."""
        profile = cython.cast(cython.pointer[Profile], cython.address(self.profiles[number, 0]))
        rival: Size = gold
        allowed: cython.bint = False
        k: Size
        for k in range(profile.candidates or self.weights.shape[1]):
            tag: Size = profile.tags[k] if profile.candidates else k
            allowed |= tag == gold
            if tag != gold and (rival == gold or scores[tag] > scores[rival]):
                rival = tag
        return rival if allowed else gold

    @cython.cfunc
    @cython.exceptval(check=False)
    def update(
        self,
        features: cython.pointer[int32_t],
        count: Size,
        gold: Size,
        rival: Size,
        by: cython.float,
    ) -> cython.void:
        i: Size
        for i in range(count):
            if not self.row_of[features[i]]:
                self.row_of[features[i]] = self.used
                self.used += 1
            row: Size = self.row_of[features[i]]
            self.weights[row, gold] += by
            self.weights[row, rival] -= by
            self.lags[row, gold] += by * self.step
            self.lags[row, rival] -= by * self.step

    def averaged(self) -> tuple[np.ndarray, np.ndarray]:
        """The features that have weights, in ascending order, and the mean weights of each."""
        features = np.flatnonzero(self.row_of)
        rows = np.asarray(self.row_of)[features]
        weights = np.asarray(self.lags)[rows]
        weights *= np.float32(-1 / self.step)
        weights += np.asarray(self.weights)[rows]
        return features, weights
