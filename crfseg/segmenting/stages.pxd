cimport cython

from crfseg.lattice.markers cimport LatticeMarker, ModelMarker
from crfseg.text.marker_chain cimport MarkerChain
from crfseg.text.marker cimport Marker
from crfseg.text.trie cimport Trie
from crfseg.segmenting.compounds cimport Compounds
from crfseg.segmenting.corrections cimport Corrections

@cython.final
cdef class Stages(Marker):
    cdef readonly MarkerChain constrainer
    cdef ModelMarker model
    cdef readonly LatticeMarker in_context
    cdef Compounds compounds
    cdef Trie user_words
    cdef Marker patterns
    cdef readonly Corrections corrections

    cdef int decide(
        self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps, short* odds,
        float* factors
    ) noexcept nogil
    cdef int coarsen(
        self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps
    ) noexcept nogil

@cython.final
cdef class DecidedText:
    cdef object text
    cdef Py_ssize_t length
    cdef Py_UCS4* chars
    cdef signed char* gaps
    cdef signed char* fine
    cdef short* odds
    cdef float* factors

    cdef list words(self)

cdef DecidedText undecided(object text, bint with_odds, bint with_factors)
