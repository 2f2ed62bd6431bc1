cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from crfseg.text.marker cimport Marker

cdef enum:
    # A compound's size is one bit of sixteen.
    LONGEST = 15
    BLOCK = 128
    BLOCK_REACH = BLOCK + LONGEST + 1
    BLOCK_PROBES = BLOCK * LONGEST

@cython.final
cdef class Compounds(Marker):
    cdef const uint32_t[::1] changes
    cdef const signed char[::1] gates
    cdef const uint16_t[::1] pilots
    cdef const uint32_t[::1] fingerprints
    cdef const uint64_t[::1] forbidden

    cdef int join(
        self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps, const signed char* firm
    ) noexcept nogil
    cdef int find(
        self, const Py_UCS4* chars, Py_ssize_t length, const signed char* gaps, uint16_t* sizes
    ) noexcept nogil
    cdef int find_in_block(
        self, const Py_UCS4* chars, Py_ssize_t length, const signed char* gaps, Py_ssize_t first,
        Py_ssize_t* found
    ) noexcept nogil
    cdef bint is_forbidden(self, uint64_t key) noexcept nogil
