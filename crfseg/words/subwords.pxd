cimport cython
from libc.stdint cimport uint64_t

from crfseg.text.marker cimport Marker

cdef enum:
    # A span's size is one bit of sixty-four.
    LONGEST_SPAN = 63

@cython.final
cdef class Subwords:
    cdef tuple tries
    cdef Marker rules

    cdef int find(self, const Py_UCS4* chars, Py_ssize_t length, uint64_t* sizes) except -1
    cdef uint64_t known(
        self, const Py_UCS4* chars, Py_ssize_t length, Py_ssize_t longest
    ) except? 1
    cdef bint is_fragment(self, const Py_UCS4* chars, Py_ssize_t length) except -1

cdef bint is_han(Py_UCS4 character) noexcept
cdef bint has_clean_edges(
    const Py_UCS4* chars, Py_ssize_t length, Py_ssize_t start, Py_ssize_t end
) noexcept
cdef Py_ssize_t unit_end(const Py_UCS4* chars, Py_ssize_t at, Py_ssize_t length) noexcept
cdef Py_ssize_t largest(uint64_t sizes) noexcept
