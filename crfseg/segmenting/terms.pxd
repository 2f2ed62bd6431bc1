cimport cython

from crfseg.text.trie cimport Trie

@cython.final
cdef class TermFilter:
    cdef readonly frozenset stop_words
    cdef readonly bint exact
    cdef const unsigned int[::1] changes
    cdef Trie trie  # of the stop words, made when `kept` first needs it

    cpdef bint keeps(self, str word) except -1
    cpdef bint is_stop_word(self, str word) except -1

cpdef bint is_content(str word) except -1
