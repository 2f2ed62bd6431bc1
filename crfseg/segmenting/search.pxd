cimport cython
from libc.stdint cimport uint64_t

from crfseg.text.marker_chain cimport MarkerChain
from crfseg.segmenting.compounds cimport Compounds
from crfseg.segmenting.stages cimport DecidedText
from crfseg.segmenting.subwords cimport Subwords

cdef enum:
    # What lies inside a word this short is remembered, as a byte of sizes for each start.
    SHORT_WORD = 8
    RECENT_BITS = 16
    MAX_RIVAL_SIZE = 6

@cython.final
cdef class Search:
    cdef Subwords subwords
    cdef Compounds compounds
    cdef object forbidden
    cdef MarkerChain marker_chain
    cdef bint reranks
    cdef uint64_t[:, ::1] recent

    cdef list terms(self, DecidedText text, type token_type, dict queries)
    cdef int add_compounds(self, DecidedText text, uint64_t* sizes, void* scratch) except -1
    cdef int add_words(
        self, DecidedText text, const Py_ssize_t* bounds, Py_ssize_t count, uint64_t* sizes,
        dict queries
    ) except -1
    cdef int add_insides(
        self, DecidedText text, const Py_ssize_t* bounds, Py_ssize_t count, uint64_t* sizes,
        dict queries
    ) except -1
    cdef int add_inside(
        self, DecidedText text, Py_ssize_t start, Py_ssize_t end, uint64_t* sizes, dict queries
    ) except -1
