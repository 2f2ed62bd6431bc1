cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from crfseg.text.marker cimport Marker
from crfseg.text.trie cimport Trie

cpdef enum:
    # A compound's size is one bit of sixteen.
    LONGEST = 15
    # A character's roles: it is in no compound, it is 《, it joins the noun before it, it folds.
    OUTSIDE = 1
    OPENS_TITLE = 2
    SUFFIX = 4
    CHANGES = 8

cdef enum:
    LONGEST_STEM = 4
    BLOCK = 128
    # A gate is read from three characters, even at the last one.
    BLOCK_REACH = BLOCK + LONGEST + 2
    BLOCK_PROBES = BLOCK * LONGEST

@cython.final
cdef class Compounds(Marker):
    cdef const uint32_t[::1] changes
    cdef const signed char[::1] gates
    cdef const uint16_t[::1] pilots
    cdef const uint32_t[::1] fingerprints
    cdef const unsigned char[::1] roles
    cdef const uint64_t[::1] not_stems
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
        Py_ssize_t* found
    ) noexcept nogil
    cdef int stem_size(
        self, const Py_UCS4* chars, const signed char* gaps, Py_ssize_t end
    ) noexcept nogil
