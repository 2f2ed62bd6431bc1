"""Tagging: each word in doubt gets the tag with the highest sum of its features' weights."""

from collections.abc import Iterable
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.object import PyObject
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.tuple import PyTuple_GET_ITEM
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.hashing.slots import bucket_of, fingerprint_of, slot_of
from cython.cimports.crfseg.support.kernels import Size, WritableChars, check_gaps, prefetch
from cython.cimports.crfseg.tagging._decoder import (
    BLOCK,
    BLOCK_BOUNDS,
    BLOCK_SCORES,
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
    QUICK,
    RARE,
    Extractor,
    Word,
)
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.marker_chain import GIL_FREE_LENGTH, MarkerChain, length_of
from cython.cimports.crfseg.text.recent import Evicted, admits, evict, prefetch_hit
from cython.cimports.crfseg.text.slicing import SLACK, copy_chars, new_word, short_key
from cython.cimports.libc.limits import INT_MIN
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
# The words that end at up to BLOCK gaps.
Block = cython.struct(count=Size, bounds=Size[BLOCK_BOUNDS], keys=uint64_t[BLOCK])
BlockPointer = cython.typedef(cython.pointer[Block])

# Making and freeing a pair costs more than choosing its tag. So each short word keeps its last
# pair with each tag here, until another takes the entry.
_memory = cython.declare(Recent[CACHE_ROOM])
# Each four entries are one line of the CPU's cache.
_recent = cython.declare(
    cython.pointer[Recent],
    cython.cast(cython.pointer[Recent], (cython.cast(cython.size_t, _memory) + 63) >> 6 << 6),
)
_evicted = cython.declare(Evicted)
_misses = cython.declare(cython.uint, 0)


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
        block = cython.declare(Block)
        length: Size = length_of(text)
        chars: WritableChars = cython.cast(
            WritableChars, small if length <= SMALL else PyMem_Malloc(8 * length)
        )
        if not chars:
            raise MemoryError
        tags: Tags = cython.cast(Tags, chars + length + SLACK)
        gaps: cython.p_schar = cython.cast(cython.p_schar, tags + length)
        try:
            copy_chars(text, chars, length)
            marker_chain.mark(chars, cython.address(length), 1, length, gaps)
            # The first entries arrive during the tagging: a clause cannot hide that wait later.
            _list_words(chars, length, gaps, 0, 0, cython.address(block))
            self.run(chars, length, gaps, CUT, tags)
            return self.pairs(text, chars, length, gaps, tags, cython.address(block))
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
        self,
        text: object,
        chars: WritableChars,
        length: Size,
        gaps: Gaps,
        tags: Tags,
        block: BlockPointer,
    ) -> list[tuple[str, str]]:
        """The words with their tags, a block at a time. The first `block` is listed already."""
        entries = cython.declare(cython.pointer[Recent][BLOCK])
        bounds: cython.pointer[Size] = block.bounds
        keys: cython.pointer[uint64_t] = block.keys
        count: Size = block.count
        i: Size
        for i in range(BLOCK + 1, length + 1):
            count += gaps[i] == CUT
        pairs: list[tuple[str, str]] = PyList_New(count)
        done: Size = 0
        first: Size = 0
        while first < length:
            count = block.count
            for i in range(count):
                entries[i] = _entry(keys[i], tags[bounds[i]])
                prefetch_hit(entries[i], entries[i].pair, entries[i].key == keys[i])
            for i in range(count):
                name: Object = PyTuple_GET_ITEM(self.names, tags[bounds[i]])
                if _holds(entries[i], keys[i], name):
                    pair: object = cython.cast(object, entries[i].pair)
                else:
                    pair = (
                        new_word(text, chars, bounds[i], bounds[i + 1]),
                        cython.cast(object, name),
                    )
                    _keep(entries[i], keys[i], pair)
                Py_INCREF(pair)
                PyList_SET_ITEM(pairs, done + i, pair)
            done += count
            first += BLOCK
            _list_words(chars, length, gaps, first, bounds[count], block)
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
        sparse = cython.declare(uint64_t[MAX_KEYS])
        dense = cython.declare(uint64_t[MAX_KEYS])
        scores = cython.declare(int16_t[BLOCK_SCORES])
        pilots: cython.pointer[cython.const[uint16_t]] = cython.address(self.row_pilots[0])
        buckets: uint64_t = self.row_pilots.shape[0]
        slots: uint64_t = self.rows.shape[0] - 1
        first: Row = cython.address(self.rows[1, 0])
        weights: Weights = cython.address(self.dense[0, 0])
        width: Size = self.dense.shape[1]
        i: Size
        k: Size
        for i in range(key_count):
            slot: uint64_t = slot_of(keys[i], pilots[bucket_of(keys[i], buckets)], slots)
            rows[i] = first + ROW_BYTES * slot
            prefetch(rows[i])
        memset(scores, 0, count * width * cython.sizeof(int16_t))

        # What kind a row is cannot be foreseen, so they are sorted with no branch.
        # In each, the place of its word is put where the fingerprint was.
        sparse_count: Size = 0
        dense_count: Size = 0
        row: uint64_t = 0
        k = 0
        for i in range(count):
            end: Size = k + self.template_counts[words[i].stage]
            while k < end:
                memcpy(cython.address(row), rows[k], ROW_BYTES)
                row ^= fingerprint_of(keys[k])
                sparse[sparse_count] = dense[dense_count] = row | i
                is_dense: Size = row & 0xFFFFFF == DENSE << 16
                sparse_count += (row & 0xFFFF == 0) - is_dense
                dense_count += is_dense
                k += 1
        for i in range(dense_count):
            prefetch(weights + (dense[i] >> 32) * width)
            prefetch(weights + (dense[i] >> 32) * width + width - 1)
        for i in range(sparse_count):
            pairs: Row = cython.cast(Row, sparse + i)
            own: Scores = scores + (sparse[i] & 0xFFFF) * width
            for k in range(2, ROW_BYTES, 2):
                own[pairs[k]] += cython.cast(int8_t, pairs[k + 1])
        for i in range(dense_count):
            word: cython.pointer[Word] = words[dense[i] & 0xFFFF]
            lanes: Weights = weights + (dense[i] >> 32) * width
            if word.stage == RARE:
                _add_lanes(scores + (dense[i] & 0xFFFF) * width, lanes, width)
            else:
                for k in range(MAX_CANDIDATES):
                    word.sums[k] += lanes[word.profile.tags[k]]

        close_calls: Size = 0
        for i in range(count):
            word = words[i]
            if word.stage == RARE:
                tags[word.start] = _best_of_all(scores + i * width, self.tag_count)
            else:
                best: Size = _best_candidate(word, scores + i * width)
                tags[word.start] = word.profile.tags[best]
                words[close_calls] = word
                close_calls += (word.stage == QUICK) & _is_close(word, best, self.margin)
                word.stage = CLOSE
        return close_calls


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_lanes(scores: Scores, weights: Weights, width: Size) -> cython.void:
    # A fixed number of lanes lets the compiler add them in vectors.
    sums = cython.declare(int16_t[LANES])
    first: Size = 0
    k: Size
    while first < width:
        for k in range(LANES):
            sums[k] = scores[first + k] + weights[first + k]
        memcpy(scores + first, sums, cython.sizeof(sums))
        first += LANES


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _best_candidate(word: cython.pointer[Word], scores: Scores) -> Size:
    """Add to the word's sums, and return the place of the greatest. The commonest wins a tie."""
    best: cython.int = INT_MIN
    k: cython.int
    for k in range(MAX_CANDIDATES):
        word.sums[k] += scores[word.profile.tags[k]]
        best = max(best, _ranked(word.sums[k], k))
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
def _best_of_all(scores: Scores, tag_count: Size) -> uint16_t:
    best: cython.int = INT_MIN
    k: cython.int
    for k in range(tag_count):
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
def _list_words(
    chars: WritableChars, length: Size, gaps: Gaps, first: Size, start: Size, block: BlockPointer
) -> cython.void:
    """List the words that end after the gap `first`, from `start` on, and fetch their entries."""
    bounds: cython.pointer[Size] = block.bounds
    count: Size = 0
    i: Size
    bounds[0] = start
    for i in range(first + 1, min(first + BLOCK, length) + 1):
        bounds[count + 1] = i
        count += gaps[i] == CUT
    for i in range(count):
        block.keys[i] = short_key(chars + bounds[i], bounds[i + 1] - bounds[i])
        prefetch(_entry(block.keys[i], 0))
    block.count = count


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
    if key and admits(entry.pair, cython.address(_misses)):
        evict(cython.address(_evicted), entry.pair)
        Py_INCREF(pair)
        entry.key, entry.pair = key, cython.cast(Object, pair)
