cimport cython
from cpython.object cimport PyObject

from crfseg.text.slicing cimport SLACK

cdef enum:
    MAX_MARKERS = 8
    # A text this short is worked on in the stack.
    SMALL = 1024
    SMALL_BUFFER = SMALL + SLACK + SMALL // 4 + 1
    GIL_FREE_LENGTH = 2048

@cython.final
cdef class MarkerChain:
    cdef PyObject* markers[MAX_MARKERS]
    cdef Py_ssize_t count
    cdef object owners

    cpdef list cut(self, object text)
    cdef int mark(
        self, Py_UCS4* chars, Py_ssize_t* lengths, Py_ssize_t texts, Py_ssize_t total,
        signed char* gaps
    ) except -1
    cdef int run_markers(
        self, Py_UCS4* chars, Py_ssize_t* lengths, Py_ssize_t texts, signed char* gaps
    ) noexcept nogil

cdef int check(int failed) except -1
cdef Py_ssize_t length_of(object text) except -1
