cimport cython

from crfseg.text.text_marker cimport TextMarker
from crfseg.text.trie cimport Trie

@cython.final
cdef class Corrections(TextMarker):
    cdef Trie phrases
    cdef object spaced, model, guards

    cdef bint occur_in(self, const Py_UCS4* chars, Py_ssize_t length) noexcept nogil
    cdef const Py_UCS4* hide(self, const Py_UCS4* chars, Py_ssize_t length) noexcept nogil

cdef void release(const Py_UCS4* shown, const Py_UCS4* chars) noexcept nogil
