cimport cython
from libc.stdint cimport uint32_t, uint64_t

cdef struct Entry:
    uint32_t check  # 0 for an unknown word
    float idf
    float repeats

@cython.final
cdef class Statistics:
    cdef const unsigned int[::1] changes
    cdef Entry* entries
    cdef uint64_t size
    cdef Entry unknown

    cdef uint64_t extended(self, uint64_t key, const Py_UCS4* chars, Py_ssize_t count) noexcept
    cdef Entry* home(self, uint64_t key) noexcept
    cdef Entry* probe(self, uint64_t key) noexcept
    cdef Entry* find(self, uint64_t key) noexcept
