"""From decided gaps to Python's strings."""

import cython
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.object import PyObject
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4
from cython.cimports.crfseg.support.kernels import Chars, Size, WritableChars, check_gaps, prefetch
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.recent import Evicted, evict
from cython.cimports.crfseg.text.slicing import (
    BLOCK,
    BLOCK_BOUNDS,
    CACHE_BITS,
    CACHE_ENTRIES,
    SLACK,
    new_word,
    short_key,
)
from cython.cimports.libc.stdint import uint64_t

Entry = cython.struct(key=uint64_t, word=cython.pointer[PyObject])

# Words of up to three characters are nearly all of a text, and making a string costs more than
# deciding it. So each keeps its last object here, until another word takes the entry.
_recent = cython.declare(Entry[CACHE_ENTRIES])
_evicted = cython.declare(Evicted)


def words_at(text: object, gaps: cython.schar[::1]) -> list[str]:
    """`words_of`, for callers in Python."""
    length: Size = len(cython.cast(str, text))
    check_gaps(gaps.shape[0], length)
    chars: WritableChars = allocate(length)
    try:
        PyUnicode_AsUCS4(text, chars, length, False)
        return words_of(text, chars, length, cython.address(gaps[0]))
    finally:
        PyMem_Free(chars)


def allocate(length):  # type: ignore[no-untyped-def]
    """Room for a text's characters and, after some slack, for its gaps."""
    chars: WritableChars = cython.cast(
        WritableChars, PyMem_Malloc(4 * (length + SLACK) + length + 1)
    )
    if not chars:
        raise MemoryError
    return chars


def word_at(text, chars, start, end):  # type: ignore[no-untyped-def]
    """`text[start:end]`."""
    return _word(text, chars, start, end, short_key(chars + start, end - start))


def words_of(text, chars, length, gaps):  # type: ignore[no-untyped-def]
    """The words of a text whose gaps are decided."""
    bounds = cython.declare(Size[BLOCK_BOUNDS])
    words: list[str] | None = None
    done: Size = 0
    i: Size
    bounds[0] = 0
    first: Size = 1
    while words is None or first <= length:
        # Listing a block's words first keeps the unpredictable gaps out of the branches.
        count: Size = 0
        for i in range(first, min(first + BLOCK, length + 1)):
            bounds[count + 1] = i
            count += gaps[i] == CUT
        first += BLOCK
        if words is None:
            words = PyList_New(count + _count_cuts(gaps, first, length + 1))
        put_words(text, chars, bounds, bounds + 1, count, words, done)
        done += count
        bounds[0] = bounds[count]
    return words


def put_words(text, chars, starts, ends, count, words, first):  # type: ignore[no-untyped-def]
    """Put up to BLOCK spans of a text into a list's empty places, from `first` on."""
    keys = cython.declare(uint64_t[BLOCK])
    i: Size
    # The cache's entries and then its strings are fetched before they are needed.
    for i in range(count):
        keys[i] = short_key(chars + starts[i], ends[i] - starts[i])
        prefetch(_entry(keys[i]))
    for i in range(count):
        prefetch(_entry(keys[i]).word)
    for i in range(count):
        word: object = _word(text, chars, starts[i], ends[i], keys[i])
        Py_INCREF(word)
        PyList_SET_ITEM(words, first + i, word)
    return 0


@cython.cfunc
@cython.inline
def _word(text: object, chars: Chars, start: Size, end: Size, key: uint64_t) -> object:
    if not key:
        return new_word(text, chars, start, end)
    entry: cython.pointer[Entry] = _entry(key)
    if entry.key != key:
        word: object = new_word(text, chars, start, end)
        Py_INCREF(word)
        evict(cython.address(_evicted), entry.word)
        entry.key, entry.word = key, cython.cast(cython.pointer[PyObject], word)
    return cython.cast(object, entry.word)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _count_cuts(gaps: cython.pointer[cython.const[cython.schar]], first: Size, last: Size) -> Size:
    count: Size = 0
    i: Size
    for i in range(first, last):
        count += gaps[i] == CUT
    return count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _entry(key: uint64_t) -> cython.pointer[Entry]:
    mixed: uint64_t = key * cython.cast(uint64_t, 0x9E3779B97F4A7C15)
    return cython.address(_recent[mixed >> (64 - CACHE_BITS)])
