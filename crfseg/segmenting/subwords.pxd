cimport cython
from libc.stdint cimport uint64_t

from crfseg.text.marker cimport Marker
from crfseg.segmenting.compounds cimport Compounds
from crfseg.segmenting.stages cimport DecidedText

cdef enum:
    # A span's size is one bit of sixty-four.
    LONGEST_SPAN = 63

@cython.final
cdef class Subwords:
    cdef tuple tries
    cdef Marker rules
    cdef Compounds listed

    cdef int find(self, const Py_UCS4* chars, Py_ssize_t length, uint64_t* sizes) except -1
    cdef int add_listed(self, const Py_UCS4* chars, Py_ssize_t length, uint64_t* sizes) except -1
    cdef list overlapping(self, DecidedText spans, object forbidden)
    cdef uint64_t known(
        self, const Py_UCS4* chars, Py_ssize_t length, Py_ssize_t longest
    ) except? 1
    cdef bint is_fragment(self, const Py_UCS4* chars, Py_ssize_t length) except -1

cdef bint has_clean_edges(
    const Py_UCS4* chars, Py_ssize_t length, Py_ssize_t start, Py_ssize_t end
) noexcept

cdef inline void add_span(uint64_t* sizes, Py_ssize_t start, Py_ssize_t end) noexcept:
    if end - start <= LONGEST_SPAN:
        sizes[start] |= 1ULL << (end - start)

cdef inline Py_ssize_t smallest(uint64_t sizes) noexcept:
    """The smallest of a set of sizes, which is not empty. The usual ones take no branch."""
    cdef Py_ssize_t size = 0
    while not sizes & 15:
        sizes >>= 4
        size += 4
    sizes &= -sizes
    return size + (sizes >> 1) - (sizes >> 3)
