cimport cython
from libc.stdint cimport uint16_t, uint64_t

from crfseg.text.cutter cimport Cutter
from crfseg.words.compounds cimport Compounds
from crfseg.words.stages cimport DecidedText
from crfseg.words.subwords cimport Subwords

cdef extern from "Python.h":
    ctypedef struct PyVarObject
    void Py_SET_SIZE(PyVarObject* items, Py_ssize_t size)

cdef enum:
    RECENT_BITS = 16

@cython.final
cdef class Search:
    cdef Subwords subwords
    cdef Compounds compounds
    cdef frozenset forbidden
    cdef Cutter cutter
    cdef uint64_t[:, ::1] recent

    cdef list terms(self, DecidedText text, type token_type, bytes alone)
    cdef list overlapping(self, DecidedText spans)
    cdef int add_rivals(self, DecidedText text, uint64_t* sizes) except -1
    cdef int add_compounds(self, DecidedText text, uint64_t* sizes, uint16_t* found) except -1
    cdef int add_fine_words(self, DecidedText text, uint64_t* sizes) except -1
    cdef uint64_t cuts_alone(self, Py_UCS4* chars, Py_ssize_t length) except 0
    cdef Py_ssize_t append(
        self, list terms, type token_type, DecidedText text, Py_ssize_t start, uint64_t sizes
    ) except -1
