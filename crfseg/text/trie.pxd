cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef enum:
    BLOCK = 256  # the most positions that one call of `longest` takes
    LONGEST = 1000  # the most characters in a word
    MAX_IN_CONTEXT = 4  # the most in a user word that may be in a text by chance
    BLOCK_CODES = BLOCK + 2 * MAX_IN_CONTEXT

cdef enum Wanted:
    ALL, FIRM, SHORT

@cython.final
cdef class Trie:
    cdef const uint32_t[::1] changes
    cdef uint64_t[::1] slots
    cdef uint64_t[::1] pairs
    cdef uint8_t[::1] singles
    cdef int pair_shift
    cdef readonly Py_ssize_t room
    cdef bint has_singles
    cdef bint has_firm_singles
    cdef bint is_large

    cdef bint longest(
        self, const Py_UCS4* chars, int count, Py_ssize_t length, int* sizes
    ) noexcept nogil
    cdef bint firm_words(
        self, const Py_UCS4* chars, int count, Py_ssize_t length, signed char* gaps, int* sizes
    ) noexcept nogil
    cdef bint short_words(
        self, const Py_UCS4* chars, int count, Py_ssize_t length, int* sizes
    ) noexcept nogil
    cdef int matches(self, const Py_UCS4* chars, Py_ssize_t length, int* found) noexcept nogil
    cdef bint holds(self, const Py_UCS4* chars, Py_ssize_t length) noexcept nogil
    cdef Py_ssize_t insert(self, str word) except? -2
