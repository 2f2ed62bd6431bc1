"""From a text to its gaps, and from gaps to Python's strings, which is half of the work."""

from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.object import PyObject, PyTypeObject
from cython.cimports.cpython.ref import Py_INCREF, Py_XDECREF
from cython.cimports.cpython.tuple import PyTuple_New, PyTuple_SET_ITEM
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUCS4,
    PyUnicode_GET_LENGTH,
    PyUnicode_Substring,
)
from cython.cimports.crfseg.text._gaps import CUT, Marker, prefetch
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset

Size = cython.typedef(cython.Py_ssize_t)
Chars = cython.typedef(cython.pointer[cython.Py_UCS4])
Entry = cython.struct(key=uint64_t, word=cython.pointer[PyObject])

# Words of up to three characters are nearly all of a text, and making a string costs more than
# deciding it. So each keeps its last object here, until another word lands on the same entry.
_recent = cython.declare(Entry[CACHE_ENTRIES])
_KEY_MASKS = cython.declare(uint64_t[5], [0, (1 << 21) - 1, (1 << 42) - 1, (1 << 63) - 1, 0])
# Python keeps ready only the integers up to 256.
_OFFSETS = tuple(range(4096))


@cython.final
@cython.cclass
class Cutter:
    """Runs markers over a text, in order."""

    markers: cython.pointer[PyObject][MAX_MARKERS]
    count: Size
    owners: object

    def __init__(self, markers: Sequence[Marker]) -> None:
        if len(markers) > MAX_MARKERS:
            raise ValueError(f"more than {MAX_MARKERS} markers")
        self.owners = tuple(markers)
        marker: Marker
        for marker in self.owners:
            self.markers[self.count] = cython.cast(cython.pointer[PyObject], marker)
            self.count += 1

    def cut(self, text: object) -> list[str]:
        """The words of a text, where the last marker leaves no gap open."""
        small = cython.declare(cython.Py_UCS4[SMALL_BUFFER])
        length: Size = _length(text)
        chars: Chars = cython.address(small[0]) if length <= SMALL else _allocate(length)
        gaps: cython.p_schar = cython.cast(cython.p_schar, chars + length + SLACK)
        try:
            PyUnicode_AsUCS4(text, chars, length, False)
            self.mark(chars, cython.address(length), 1, length, gaps)
            return _slice(text, chars, length, gaps)
        finally:
            if length > SMALL:
                PyMem_Free(chars)

    def cut_many(self, texts: list[str]) -> list[list[str]]:
        """`cut` for each text, letting other threads run while all of them are marked."""
        lengths: Size[::1] = np.array([_length(text) for text in texts] + [0], np.intp)
        total: Size = np.sum(lengths) + len(texts)
        chars: Chars = _allocate(total)
        gaps: cython.p_schar = cython.cast(cython.p_schar, chars + total + SLACK)
        at: Size = 0
        i: Size
        try:
            for i in range(len(texts)):
                PyUnicode_AsUCS4(texts[i], chars + at, lengths[i], False)
                at += lengths[i] + 1
            self.mark(chars, cython.address(lengths[0]), len(texts), total, gaps)
            results = []
            at = 0
            for i in range(len(texts)):
                results.append(_slice(texts[i], chars + at, lengths[i], gaps + at))
                at += lengths[i] + 1
            return results
        finally:
            PyMem_Free(chars)

    def gaps(self, text: object) -> np.ndarray:
        length: Size = _length(text)
        result = np.empty(length + 1, np.int8)
        gaps: cython.schar[::1] = result
        chars: Chars = _allocate(length)
        try:
            PyUnicode_AsUCS4(text, chars, length, False)
            self.mark(chars, cython.address(length), 1, length, cython.address(gaps[0]))
        finally:
            PyMem_Free(chars)
        return result

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def mark(
        self,
        chars: Chars,
        lengths: cython.pointer[Size],
        texts: Size,
        total: Size,
        gaps: cython.p_schar,
    ) -> cython.int:
        """Mark texts that lie one after another, each taking as many places as it has gaps."""
        failed: cython.int
        # Taking the GIL back can cost more than a short text does.
        if total < GIL_FREE_LENGTH:
            failed = self.run_markers(chars, lengths, texts, gaps)
        else:
            with cython.nogil:
                failed = self.run_markers(chars, lengths, texts, gaps)
        if failed:
            raise MemoryError
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def run_markers(
        self, chars: Chars, lengths: cython.pointer[Size], texts: Size, gaps: cython.p_schar
    ) -> cython.int:
        failed: cython.int = 0
        i: Size
        k: Size
        for i in range(texts):
            memset(gaps, 0, lengths[i])
            gaps[0] = gaps[lengths[i]] = CUT
            for k in range(self.count):
                failed |= cython.cast(Marker, self.markers[k]).mark(chars, lengths[i], gaps)
            chars += lengths[i] + 1
            gaps += lengths[i] + 1
        return failed


def words_at(text: str, gaps: cython.schar[::1]) -> list[str]:
    """The words of a text whose gaps are decided."""
    length: Size = len(text)
    if gaps.shape[0] != length + 1:
        raise ValueError("a text has one gap more than it has characters")
    chars: Chars = _allocate(length)
    try:
        PyUnicode_AsUCS4(text, chars, length, False)
        return _slice(text, chars, length, cython.address(gaps[0]))
    finally:
        PyMem_Free(chars)


def with_offsets(words: list[str], token_type: type, inner: list[int] | None = None) -> list:  # type: ignore[type-arg]
    """A `(word, start, end)` of the given tuple type for each word.

    `inner` names the words that lie within the word before them, as `Subwords.expand` does.
    """
    tokens: list = PyList_New(len(words))  # type: ignore[type-arg]
    offsets: tuple = _OFFSETS  # type: ignore[type-arg]
    offset: Size = 0
    word_start: Size = 0
    word_end: object = 0
    seen: Size = 0
    next_inner: Size = inner[0] if inner else -1
    i: Size
    for i in range(len(words)):
        word: object = words[i]
        size: Size = len(cython.cast(str, word))
        start: object = word_end
        end: object
        if i != next_inner:
            word_start = offset
            offset += size
            end = word_end = offsets[offset] if offset < len(offsets) else offset
        else:
            assert inner is not None
            first: Size = word_start + cython.cast(Size, inner[seen + 1])
            start, end = first, first + size
            seen += 2
            next_inner = inner[seen] if seen < len(inner) else -1
        if token_type is tuple:
            token: object = PyTuple_New(3)
        else:
            token = PyType_GenericAlloc(cython.cast(cython.pointer[PyTypeObject], token_type), 3)
        # Strings and numbers make no cycle, and a million tracked tuples make collections slow.
        PyObject_GC_UnTrack(cython.cast(cython.p_void, token))
        _put(token, 0, word)
        _put(token, 1, start)
        _put(token, 2, end)
        Py_INCREF(token)
        PyList_SET_ITEM(tokens, i, token)
    return tokens


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put(token: object, index: Size, item: object) -> cython.void:
    Py_INCREF(item)
    PyTuple_SET_ITEM(token, index, item)


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def _length(text: object) -> Size:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return PyUnicode_GET_LENGTH(text)


@cython.cfunc
def _allocate(length: Size) -> Chars:
    """Room for a text's characters and, after some slack, for its gaps."""
    chars: Chars = cython.cast(Chars, PyMem_Malloc(4 * (length + SLACK) + length + 1))
    if not chars:
        raise MemoryError
    return chars


@cython.cfunc
def _slice(text: object, chars: Chars, length: Size, gaps: cython.p_schar) -> list[str]:
    bounds = cython.declare(Size[SMALL_BOUNDS])
    keys = cython.declare(uint64_t[SMALL])
    words: list[str] | None = None
    done: Size = 0
    i: Size
    bounds[0] = 0
    first: Size = 1
    while words is None or first <= length:
        # Listing a block's words first keeps the unpredictable gaps out of the branches, and lets
        # the cache's entries and then its strings be fetched before they are needed.
        count: Size = 0
        for i in range(first, min(first + SMALL, length + 1)):
            bounds[count + 1] = i
            count += gaps[i] == CUT
        first += SMALL
        for i in range(count):
            keys[i] = _key(chars + bounds[i], bounds[i + 1] - bounds[i])
            prefetch(_entry(keys[i]).word)
        if words is None:
            words = PyList_New(count + _count_cuts(gaps, first, length + 1))
        for i in range(count):
            entry: cython.pointer[Entry] = _entry(keys[i])
            if entry.key != keys[i] or not keys[i]:
                word = PyUnicode_Substring(text, bounds[i], bounds[i + 1])
                if not keys[i]:
                    Py_INCREF(word)
                    PyList_SET_ITEM(words, done + i, word)
                    continue
                Py_INCREF(word)
                Py_XDECREF(entry.word)
                entry.key, entry.word = keys[i], cython.cast(cython.pointer[PyObject], word)
            Py_INCREF(cython.cast(object, entry.word))
            PyList_SET_ITEM(words, done + i, cython.cast(object, entry.word))
        done += count
        bounds[0] = bounds[count]
    return words


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _count_cuts(gaps: cython.p_schar, first: Size, last: Size) -> Size:
    count: Size = 0
    i: Size
    for i in range(first, last):
        count += gaps[i] == CUT
    return count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _key(chars: Chars, size: Size) -> uint64_t:
    """The word itself as a number, or 0 if it is too long for that."""
    # Each character counts from one, so that a NUL differs from the end of the word.
    return _KEY_MASKS[min(size, 4)] & (
        (cython.cast(uint64_t, chars[0]) + 1)
        | (cython.cast(uint64_t, chars[1]) + 1) << 21
        | (cython.cast(uint64_t, chars[2]) + 1) << 42
    )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _entry(key: uint64_t) -> cython.pointer[Entry]:
    mixed: uint64_t = key * cython.cast(uint64_t, 0x9E3779B97F4A7C15)
    return cython.address(_recent[mixed >> (64 - CACHE_BITS)])
