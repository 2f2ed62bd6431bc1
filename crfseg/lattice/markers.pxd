from crfseg.text.marker cimport Marker

cdef class LatticeMarker:
    cdef int mark(
        self, const Py_UCS4* chars, Py_ssize_t length, const short* scores,
        const int* transitions, signed char* gaps
    ) noexcept nogil

cdef class ModelMarker(Marker):
    cdef int mark(self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps) noexcept nogil
    cdef int decide(
        self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps, LatticeMarker marker,
        short* odds, float* confidences
    ) noexcept nogil
