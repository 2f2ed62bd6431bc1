"""Tagging: each word in doubt gets the tag with the highest sum of its features' weights."""

from collections.abc import Iterable
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.object import PyObject
from cython.cimports.cpython.ref import Py_INCREF, Py_XDECREF
from cython.cimports.cpython.tuple import PyTuple_GET_ITEM
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUCS4,
    PyUnicode_AsUCS4Copy,
    PyUnicode_Substring,
)
from cython.cimports.crfseg.hashing.slots import bucket_of, fingerprint_of, slot_of
from cython.cimports.crfseg.support.kernels import Size, WritableChars, check_gaps, prefetch
from cython.cimports.crfseg.tagging._decoder import (
    BLOCK,
    BLOCK_BOUNDS,
    CACHE_BITS,
    CACHE_ROOM,
    DENSE,
    LANES,
    ROW_BYTES,
    SCORES,
    SMALL,
    SMALL_WORDS,
    PyObject_GC_UnTrack,
)
from cython.cimports.crfseg.tagging.extractor import (
    CLOSE,
    MAX_CANDIDATES,
    MAX_KEYS,
    MAX_TEMPLATES,
    QUICK,
    RARE,
    Extractor,
    Word,
)
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.marker_chain import GIL_FREE_LENGTH, MarkerChain, length_of
from cython.cimports.crfseg.text.slicing import SLACK, short_key
from cython.cimports.libc.stdint import int8_t, int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

__all__ = ["DENSE", "LANES", "ROW_BYTES", "TagDecoder"]

Gaps = cython.typedef(cython.pointer[cython.const[cython.schar]])
Tags = cython.typedef(cython.pointer[uint16_t])
Row = cython.typedef(cython.pointer[cython.const[uint8_t]])
Weights = cython.typedef(cython.pointer[cython.const[int8_t]])
Scores = cython.typedef(cython.pointer[int16_t])
Object = cython.typedef(cython.pointer[PyObject])
Recent = cython.struct(key=uint64_t, pair=Object)

# Making and freeing a pair costs more than choosing its tag. So each short word keeps its last
# pair with each tag here, until another lands on the same entry.
_memory = cython.declare(Recent[CACHE_ROOM])
# Each four entries are one line of the CPU's cache.
_recent = cython.declare(
    cython.pointer[Recent],
    cython.cast(cython.pointer[Recent], (cython.cast(cython.size_t, _memory) + 63) >> 6 << 6),
)


@cython.auto_pickle(False)
@cython.cclass
class TagDecoder(Extractor):
    """The compiled half of `Tagger`."""

    names = cython.declare(tuple, visibility="readonly")
    row_pilots: cython.const[uint16_t][::1]
    rows: cython.const[uint8_t][:, ::1]
    dense: cython.const[int8_t][:, ::1]
    tag_count: Size
    margin: cython.int

    def __init__(self, model: object, names: tuple[str, ...], user_tags: object) -> None:
        """Wrap a `TaggerModel`, which has checked itself. `names` start with its tags."""
        Extractor.__init__(self, model.features, user_tags)
        self.names, self.row_pilots, self.rows = names, model.pilots, model.rows
        self.dense, self.tag_count, self.margin = model.dense, model.tag_count, model.margin

    def tag(self, words: Iterable[str]) -> list[tuple[str, str]]:
        """Each word with its tag. Whitespace is no neighbour, and a line end parts the context."""
        if isinstance(words, str):
            raise TypeError("expected a list of words, not one string")
        listed: list[Any] = list(words)
        text: str = "".join(listed)
        cuts: bytearray = bytearray(len(text) + 1)
        at: Size = 0
        for word in listed:
            if not length_of(word):
                raise ValueError("a word is empty")
            at += length_of(word)
            cuts[at] = True
        tags: uint16_t[::1] = self.tag_ids(text, np.frombuffer(cuts, bool))
        pairs, at = [], 0
        for word in listed:
            pairs.append((word, self.names[tags[at]]))
            at += length_of(word)
        return pairs

    def tag_ids(self, text: object, cuts: np.ndarray) -> np.ndarray:
        """For each gap that `cuts` marks, the place in `names` of the next word's tag.

        It makes no strings, and lets other threads run.
        """
        gaps: cython.const[cython.schar][::1] = np.ascontiguousarray(cuts, bool).view(np.int8)
        length: Size = length_of(text)
        check_gaps(gaps.shape[0], length)
        result = np.zeros(length + 1, np.uint16)
        tags: uint16_t[::1] = result
        chars: WritableChars = PyUnicode_AsUCS4Copy(text)
        try:
            self.run(chars, length, cython.address(gaps[0]), True, cython.address(tags[0]))
        finally:
            PyMem_Free(chars)
        return result

    def cut_and_tag(self, text: object, marker_chain: MarkerChain) -> list[tuple[str, str]]:
        """`tag` for the words that `marker_chain` finds, with no list of them in between."""
        small = cython.declare(uint64_t[SMALL_WORDS])
        length: Size = length_of(text)
        chars: WritableChars = cython.cast(
            WritableChars, small if length <= SMALL else PyMem_Malloc(8 * length)
        )
        if not chars:
            raise MemoryError
        tags: Tags = cython.cast(Tags, chars + length + SLACK)
        gaps: cython.p_schar = cython.cast(cython.p_schar, tags + length)
        try:
            PyUnicode_AsUCS4(text, chars, length, False)
            marker_chain.mark(chars, cython.address(length), 1, length, gaps)
            _prefetch_entries(chars, min(length, BLOCK), gaps)
            self.run(chars, length, gaps, CUT, tags)
            return self.pairs(text, chars, length, gaps, tags)
        finally:
            if length > SMALL:
                PyMem_Free(chars)

    @cython.cfunc
    @cython.final
    def run(
        self, chars: WritableChars, length: Size, gaps: Gaps, cut: cython.schar, tags: Tags
    ) -> None:
        if length < GIL_FREE_LENGTH:
            self.walk(chars, length, gaps, cut, tags)
        else:
            with cython.nogil:
                self.walk(chars, length, gaps, cut, tags)

    @cython.cfunc
    @cython.final
    def pairs(
        self, text: object, chars: WritableChars, length: Size, gaps: Gaps, tags: Tags
    ) -> list[tuple[str, str]]:
        """The words with their tags, made a block at a time so that the cache is prefetched."""
        bounds = cython.declare(Size[BLOCK_BOUNDS])
        keys = cython.declare(uint64_t[BLOCK])
        entries = cython.declare(cython.pointer[Recent][BLOCK])
        count: Size = 0
        i: Size
        for i in range(1, length + 1):
            count += gaps[i] == CUT
        pairs: list[tuple[str, str]] = PyList_New(count)
        done: Size = 0
        first: Size = 1
        bounds[0] = 0
        while first <= length:
            count = 0
            for i in range(first, min(first + BLOCK, length + 1)):
                bounds[count + 1] = i
                count += gaps[i] == CUT
            first += BLOCK
            for i in range(count):
                keys[i] = short_key(chars + bounds[i], bounds[i + 1] - bounds[i])
                entries[i] = _entry(keys[i], tags[bounds[i]])
                prefetch(entries[i])
            for i in range(count):
                prefetch(entries[i].pair)
            for i in range(count):
                name: Object = PyTuple_GET_ITEM(self.names, tags[bounds[i]])
                if _holds(entries[i], keys[i], name):
                    pair: object = cython.cast(object, entries[i].pair)
                else:
                    pair = (
                        PyUnicode_Substring(text, bounds[i], bounds[i + 1]),
                        cython.cast(object, name),
                    )
                    _keep(entries[i], keys[i], pair)
                Py_INCREF(pair)
                PyList_SET_ITEM(pairs, done + i, pair)
            done += count
            bounds[0] = bounds[count]
        return pairs

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self,
        words: cython.pointer[cython.pointer[Word]],
        count: Size,
        keys: cython.pointer[cython.const[uint64_t]],
        key_count: Size,
        tags: Tags,
    ) -> Size:
        rows = cython.declare(Row[MAX_KEYS])
        dense = cython.declare(Weights[MAX_TEMPLATES])
        scores = cython.declare(int16_t[SCORES])
        pilots: cython.pointer[cython.const[uint16_t]] = cython.address(self.row_pilots[0])
        buckets: uint64_t = self.row_pilots.shape[0]
        slots: uint64_t = self.rows.shape[0] - 1
        blank: Row = cython.address(self.rows[0, 0])
        i: Size
        k: Size
        for i in range(key_count):
            slot: uint64_t = slot_of(keys[i], pilots[bucket_of(keys[i], buckets)], slots)
            rows[i] = blank + ROW_BYTES * (1 + slot)
            prefetch(rows[i])
        stored: uint16_t = 0
        for i in range(key_count):
            memcpy(cython.address(stored), rows[i], 2)
            row: Row = rows[i] + (
                (blank - rows[i]) & -cython.cast(Size, stored != fingerprint_of(keys[i]))
            )
            rows[i] = row
            prefetch(self.dense_row(row))

        # Only the scores that are read are cleared. What is added to the others does not matter.
        own: cython.pointer[Row] = rows
        close_calls: Size = 0
        for i in range(count):
            word: cython.pointer[Word] = words[i]
            if word.stage == RARE:
                memset(scores, 0, 2 * self.tag_count)
            for k in range(MAX_CANDIDATES):
                scores[word.profile.tags[k]] = word.sums[k]
            dense_count: Size = self.add_pairs(own, self.template_counts[word.stage], scores, dense)
            own += self.template_counts[word.stage]
            if word.stage == RARE:
                tags[word.start] = _best_of_all(self.tag_count, scores, dense, dense_count)
            else:
                best: Size = _best_candidate(word, scores, dense, dense_count)
                tags[word.start] = word.profile.tags[best]
                words[close_calls] = word
                close_calls += (word.stage == QUICK) & _is_close(word, best, self.margin)
                word.stage = CLOSE
        return close_calls

    @cython.cfunc
    @cython.final
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_pairs(
        self, rows: cython.pointer[Row], count: Size, scores: Scores, dense: cython.pointer[Weights]
    ) -> Size:
        """Add the rows of pairs to the scores, and list the others. Returns how many those are."""
        blank: Row = cython.address(self.rows[0, 0])
        dense_count: Size = 0
        i: Size
        k: Size
        for i in range(count):
            # Which kind a row is cannot be foreseen, so each is treated as both, with no branch.
            is_dense: Size = rows[i][2] == DENSE
            dense[dense_count] = self.dense_row(rows[i])
            dense_count += is_dense
            row: Row = rows[i] + ((blank - rows[i]) & -is_dense)
            for k in range(2, ROW_BYTES, 2):
                scores[row[k]] += cython.cast(int8_t, row[k + 1])
        return dense_count

    @cython.cfunc
    @cython.final
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def dense_row(self, row: Row) -> Weights:
        """The dense row that a row refers to, or else the first."""
        number: uint32_t = 0
        memcpy(cython.address(number), row + 4, 4)
        return cython.address(self.dense[number & -cython.cast(uint32_t, row[2] == DENSE), 0])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _best_candidate(
    word: cython.pointer[Word], scores: Scores, dense: cython.pointer[Weights], count: Size
) -> Size:
    """Set the word's sums, and return the place of the greatest. The commonest tag wins a tie."""
    sums = cython.declare(cython.int[MAX_CANDIDATES])
    i: Size
    k: cython.int
    for k in range(MAX_CANDIDATES):
        sums[k] = scores[word.profile.tags[k]]
    for i in range(count):
        for k in range(MAX_CANDIDATES):
            sums[k] += dense[i][word.profile.tags[k]]
    best: cython.int = _ranked(sums[0], 0)
    for k in range(MAX_CANDIDATES):
        word.sums[k] = sums[k]
        best = max(best, _ranked(sums[k], k))
    return ~best & (SCORES - 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_close(word: cython.pointer[Word], best: Size, margin: cython.int) -> cython.bint:
    near: cython.int = 0
    k: uint32_t
    for k in range(MAX_CANDIDATES):
        near += (k < word.candidates) & (word.sums[k] + margin > word.sums[best])
    return near > 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ranked(score: cython.int, place: cython.int) -> cython.int:
    """A score with its place in the low bits, so that the greatest is found with no branch."""
    return score * SCORES + SCORES - 1 - place


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _best_of_all(
    tag_count: Size, scores: Scores, dense: cython.pointer[Weights], count: Size
) -> uint16_t:
    # A fixed number of lanes lets the compiler add them in vectors.
    sums = cython.declare(int16_t[LANES])
    first: Size = 0
    i: Size
    k: Size
    while first < tag_count:
        memcpy(sums, scores + first, cython.sizeof(sums))
        for i in range(count):
            weights: Weights = dense[i] + first
            for k in range(LANES):
                sums[k] += weights[k]
        memcpy(scores + first, sums, cython.sizeof(sums))
        first += LANES
    best: cython.int = _ranked(scores[0], 0)
    for k in range(1, tag_count):
        best = max(best, _ranked(scores[k], k))
    return ~best & (SCORES - 1)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _entry(key: uint64_t, tag: uint64_t) -> cython.pointer[Recent]:
    """A pair's entry. Those of one word are neighbours, to be fetched before its tag is known."""
    place: uint64_t = key * cython.cast(uint64_t, 0x9E3779B97F4A7C15) >> (64 - CACHE_BITS)
    return _recent + (place ^ (tag ^ tag >> 2) & 3)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _prefetch_entries(chars: WritableChars, length: Size, gaps: Gaps) -> cython.void:
    """Prefetch the first entries, since a short text has no other way to hide the wait."""
    start: Size = 0
    end: Size
    for end in range(1, length + 1):
        prefetch(_entry(short_key(chars + start, end - start) * (gaps[end] == CUT), 0))
        start += (end - start) * (gaps[end] == CUT)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _holds(entry: cython.pointer[Recent], key: uint64_t, name: Object) -> cython.bint:
    return (
        key != 0
        and entry.key == key
        and PyTuple_GET_ITEM(cython.cast(object, entry.pair), 1) == name
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _keep(entry: cython.pointer[Recent], key: uint64_t, pair: object) -> cython.void:
    PyObject_GC_UnTrack(cython.cast(cython.p_void, pair))  # strings make no cycle
    if key:
        old: Object = entry.pair
        Py_INCREF(pair)
        entry.key, entry.pair = key, cython.cast(Object, pair)
        Py_XDECREF(old)
