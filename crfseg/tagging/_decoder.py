"""Tagging: the tag with the highest sum of its features' weights, one word after another."""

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
    PyUnicode_CheckExact,
    PyUnicode_GET_LENGTH,
)
from cython.cimports.crfseg.crf.hashing import bucket_of, fingerprint_of, slot_of
from cython.cimports.crfseg.tagging._decoder import (
    CACHE_BITS,
    CACHE_ENTRIES,
    DENSE,
    GIL_FREE_LENGTH,
    ROW_BYTES,
    SCORES,
    SMALL,
    SMALL_GAPS,
    PyObject_GC_UnTrack,
)
from cython.cimports.crfseg.tagging.extractor import MAX_TEMPLATES, Extractor, Word
from cython.cimports.crfseg.text.marker import prefetch
from cython.cimports.libc.stdint import int8_t, int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

Size = cython.typedef(cython.Py_ssize_t)
Row = cython.typedef(cython.pointer[cython.const[uint8_t]])
Object = cython.typedef(cython.pointer[PyObject])

# Making and freeing a pair costs as much as choosing its tag, so the recent ones are kept.
_recent = cython.declare(Object[CACHE_ENTRIES])


@cython.auto_pickle(False)
@cython.cclass
class Decoder(Extractor):
    """The compiled half of `Tagger`."""

    names = cython.declare(tuple, visibility="readonly")
    row_pilots: cython.const[uint16_t][::1]
    rows: cython.const[uint8_t][:, ::1]
    dense: cython.const[int8_t][:, ::1]

    def __init__(self, model: object, names: tuple[str, ...], user_tags: object) -> None:
        """`model` is a `TaggerModel`, which has checked itself. `names` start with its tags."""
        Extractor.__init__(self, model.features, user_tags)
        self.names = names
        self.row_pilots, self.rows, self.dense = model.pilots, model.rows, model.dense

    def tag(self, words: list) -> list[tuple[str, str]]:  # type: ignore[type-arg]
        """Each word with its tag. Whitespace is no neighbour, and a line end parts the context."""
        small = cython.declare(uint64_t[SMALL_GAPS])
        length: Size = _total_length(words)
        memory: cython.p_void = small if length <= SMALL else PyMem_Malloc(8 * (length + 1))
        if not memory:
            raise MemoryError
        chars = cython.cast(cython.pointer[cython.Py_UCS4], memory)
        tags = cython.cast(cython.pointer[uint16_t], chars + length + 1)
        cuts = cython.cast(cython.pointer[uint8_t], tags + length + 1)
        try:
            memset(cuts, 0, length + 1)
            at: Size = 0
            for word in words:
                PyUnicode_AsUCS4(word, chars + at, length - at, False)
                at += PyUnicode_GET_LENGTH(word)
                cuts[at] = True
            self.walk(chars, length, cuts, tags)
            return self.pairs(words, tags)
        finally:
            if length > SMALL:
                PyMem_Free(memory)

    def tag_ids(self, text: object, cuts: np.ndarray) -> np.ndarray:
        """For each gap that `cuts` marks, the place in `names` of the next word's tag.

        It makes no strings, and lets other threads run.
        """
        marks: cython.const[uint8_t][::1] = cuts.view(np.uint8)
        length: Size = _length(text)
        if marks.shape[0] != length + 1:
            raise ValueError("a text has one gap more than it has characters")
        result = np.zeros(length + 1, np.uint16)
        tags: uint16_t[::1] = result
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(text)
        if length < GIL_FREE_LENGTH:
            self.walk(chars, length, cython.address(marks[0]), cython.address(tags[0]))
        else:
            with cython.nogil:
                self.walk(chars, length, cython.address(marks[0]), cython.address(tags[0]))
        PyMem_Free(chars)
        return result

    @cython.cfunc
    @cython.final
    def pairs(self, words: list, tags: cython.pointer[uint16_t]) -> list:  # type: ignore[type-arg]
        pairs: list[tuple[str, str]] = PyList_New(len(words))
        i: Size
        for i in range(len(words)):
            word: object = words[i]
            pair: object = _pair(word, self.names[tags[0]])
            tags += PyUnicode_GET_LENGTH(word)
            Py_INCREF(pair)
            PyList_SET_ITEM(pairs, i, pair)
        return pairs

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self,
        word: cython.pointer[cython.const[Word]],
        keys: cython.pointer[cython.const[uint64_t]],
        count: Size,
    ) -> uint16_t:
        rows = cython.declare(Row[MAX_TEMPLATES])
        dense_rows = cython.declare(uint32_t[MAX_TEMPLATES])
        scores = cython.declare(int16_t[SCORES])
        blank: Row = cython.address(self.rows[0, 0])
        tag_count: Size = self.dense.shape[1]
        i: Size
        k: Size
        for i in range(count):
            pilot: uint16_t = self.row_pilots[bucket_of(keys[i], self.row_pilots.shape[0])]
            rows[i] = blank + ROW_BYTES * (1 + slot_of(keys[i], pilot, self.rows.shape[0] - 1))
            prefetch(rows[i])
        memset(scores, 0, 2 * tag_count)
        dense_count: Size = 0
        stored: uint16_t = 0
        for i in range(count):
            memcpy(cython.address(stored), rows[i], 2)
            row: Row = rows[i] if stored == fingerprint_of(keys[i]) else blank
            memcpy(dense_rows + dense_count, row + 4, 4)
            is_dense: cython.bint = row[2] == DENSE
            dense_count += is_dense
            row = blank if is_dense else row
            for k in range(2, ROW_BYTES, 2):
                scores[row[k]] += cython.cast(int8_t, row[k + 1])
        for i in range(dense_count):
            weights: cython.pointer[cython.const[int8_t]] = cython.address(
                self.dense[dense_rows[i], 0]
            )
            for k in range(tag_count):
                scores[k] += weights[k]

        best: uint16_t = word.profile.tags[0]
        for k in range(1, word.candidates):
            best = word.profile.tags[k] if scores[word.profile.tags[k]] > scores[best] else best
        if not word.candidates:
            for k in range(tag_count):
                best = k if scores[k] > scores[best] else best
        return best


@cython.cfunc
@cython.inline
def _pair(word: object, tag: object) -> object:
    """`(word, tag)`. The segmenter reuses the strings of short words, so addresses find it."""
    if PyUnicode_GET_LENGTH(word) > 3 or not PyUnicode_CheckExact(word):
        return word, tag
    key: uint64_t = cython.cast(cython.size_t, cython.cast(Object, word))
    key += cython.cast(cython.size_t, cython.cast(Object, tag)) << 7
    key *= cython.cast(uint64_t, 0x9E3779B97F4A7C15)
    entry: cython.pointer[Object] = _recent + (key >> (64 - CACHE_BITS))
    if entry[0]:
        pair: object = cython.cast(object, entry[0])
        same_word: cython.bint = PyTuple_GET_ITEM(pair, 0) == cython.cast(Object, word)
        if same_word and PyTuple_GET_ITEM(pair, 1) == cython.cast(Object, tag):
            return pair
    pair = (word, tag)
    PyObject_GC_UnTrack(cython.cast(cython.p_void, pair))  # strings make no cycle
    Py_INCREF(pair)
    Py_XDECREF(entry[0])
    entry[0] = cython.cast(Object, pair)
    return pair


@cython.cfunc
@cython.exceptval(-1)
def _total_length(words: list) -> Size:  # type: ignore[type-arg]
    total: Size = 0
    for word in words:
        if not _length(word):
            raise ValueError("a word is empty")
        total += PyUnicode_GET_LENGTH(word)
    return total


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _length(text: object) -> Size:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return PyUnicode_GET_LENGTH(text)
