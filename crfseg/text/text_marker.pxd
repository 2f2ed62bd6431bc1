from crfseg.text.marker cimport Marker

cdef class TextMarker(Marker):
    cdef int mark(self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps) noexcept nogil
    cdef int mark_or_fail(self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps) noexcept
    cdef int mark_text(self, str text, signed char* gaps) except -1
