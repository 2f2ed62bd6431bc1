cimport cython

from crfseg.text.marker_chain cimport MarkerChain
from crfseg.segmenting.search cimport Search
from crfseg.segmenting.stages cimport DecidedText, Stages
from crfseg.segmenting.subwords cimport Subwords

@cython.final
cdef class Decider:
    cdef readonly object settings
    cdef object stored
    cdef tuple dictionaries
    cdef Search made_search
    cdef Subwords known_words
    cdef readonly Stages stages
    cdef readonly MarkerChain marker_chain
    cdef readonly object forbidden
    cdef readonly bint is_compiled

    cpdef list words(self, object text)
    cpdef list confidences(self, object text)
    cpdef list search_terms(self, object text, type token_type)
    cdef Search search(self)
    cdef DecidedText decide(self, object text, bint with_odds, bint with_factors)
    cdef int finish(self, DecidedText decided, object scored) except -1
