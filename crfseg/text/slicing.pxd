from cpython.unicode cimport PyUnicode_AsUCS4, PyUnicode_New, PyUnicode_Substring
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from crfseg.support.kernels cimport prefetch

cdef extern from "Python.h":
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)

cdef enum:
    BLOCK = 256
    BLOCK_BOUNDS = BLOCK + 1
    # A word's key is read from three characters, whatever its length.
    SLACK = 2
    CLAUSE = 48
    CACHE_BITS = 14
    CACHE_ENTRIES = 1 << CACHE_BITS

cdef inline uint64_t short_key(const Py_UCS4* chars, Py_ssize_t size) noexcept nogil:
    """A word as a number, or 0 if it has over three characters. Reads up to SLACK past its end."""
    # Each character counts from one, so that a NUL differs from the end of the word.
    cdef uint64_t key = <uint64_t>chars[0] + (<uint64_t>chars[1] << 21) + (<uint64_t>chars[2] << 42)
    key += 1ULL + (1ULL << 21) + (1ULL << 42)
    return key & ((<uint64_t>(size < 4) << (21 * size & 63)) - (size < 4))

cdef inline int copy_chars(object text, Py_UCS4* chars, Py_ssize_t length) except -1:
    """Copy a text. Python's own copy is vectorised, and mispredicts branches on a clause."""
    if length > CLAUSE or PyUnicode_KIND(text) != 2:
        PyUnicode_AsUCS4(text, chars, length, False)
        return 0
    cdef const uint16_t* data = <const uint16_t*>PyUnicode_DATA(text)
    cdef Py_ssize_t i
    for i in range(length):
        chars[i] = data[i]
        prefetch(data + length - 1)  # the next cache line; it also keeps this loop plain
    return 0

cdef inline object new_word(object text, const Py_UCS4* chars, Py_ssize_t start, Py_ssize_t end):
    """`text[start:end]`. A short Chinese word is made with no loop, whose end would be mispredicted."""
    cdef Py_ssize_t last = end - start - 1
    if not 0 <= last < 4:
        return PyUnicode_Substring(text, start, end)
    chars += start
    cdef uint32_t first = chars[0], second = chars[last >> 1], third = chars[last + 1 >> 1]
    if not 0xFF < (first | second | third | <uint32_t>chars[last]) <= 0xFFFF:
        return PyUnicode_Substring(text, start, end)
    word = PyUnicode_New(last + 1, 0xFFFF)
    cdef uint16_t* data = <uint16_t*>PyUnicode_DATA(word)
    data[0], data[last >> 1], data[last + 1 >> 1], data[last] = first, second, third, chars[last]
    return word

cdef Py_UCS4* allocate(Py_ssize_t length) except NULL
cdef object word_at(object text, Py_UCS4* chars, Py_ssize_t start, Py_ssize_t end)
cdef list words_of(object text, Py_UCS4* chars, Py_ssize_t length, const signed char* gaps)
cdef int put_words(
    object text, Py_UCS4* chars, const Py_ssize_t* starts, const Py_ssize_t* ends,
    Py_ssize_t count, list words, Py_ssize_t first
) except -1
