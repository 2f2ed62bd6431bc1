cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from crfseg.text.marker cimport Marker
from crfseg.text.trie cimport Trie

cpdef enum:
    # A compound's size is one bit of sixteen.
    LONGEST = 15
    # A character's roles: it joins the noun before it; it is 《.
    SUFFIX = 1
    OPENS_TITLE = 2

cdef enum:
    LONGEST_STEM = 4
    BLOCK = 256
    BLOCK_BOUNDS = BLOCK + LONGEST + 2
    BLOCK_RUNS = BLOCK * LONGEST

# A cut: the hash of its block up to there, its place in the block, and the role of the character
# before it.
cdef struct Bound:
    uint64_t state
    uint32_t at
    uint32_t role

@cython.final
cdef class Compounds(Marker):
    cdef const uint32_t[::1] changes
    cdef const uint64_t[::1] gates
    cdef const uint16_t[::1] pilots
    cdef const uint32_t[::1] fingerprints
    cdef const unsigned char[::1] roles
    cdef const uint64_t[::1] forbidden

    cdef int expect(self, const Py_UCS4* chars, Py_ssize_t length) noexcept nogil
    cdef int join(
        self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps, const signed char* firm,
        Trie kept
    ) noexcept nogil
    cdef int find(
        self, const Py_UCS4* chars, Py_ssize_t length, const signed char* gaps, uint16_t* sizes
    ) noexcept nogil
    cdef int find_in_block(
        self, const Py_UCS4* chars, Py_ssize_t length, const signed char* gaps, Py_ssize_t first,
        uint16_t* found
    ) noexcept nogil
    cdef int list_bounds(
        self, const Py_UCS4* chars, Py_ssize_t length, const signed char* gaps, Py_ssize_t first,
        Bound* bounds
    ) noexcept nogil
    cdef uint32_t ruled_sizes(
        self, const Py_UCS4* chars, Py_ssize_t length, Bound* start
    ) noexcept nogil
