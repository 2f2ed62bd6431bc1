from crfseg.text.marker cimport Marker

# Room for what a model decided a text from: the chain's scores, and the gaps' last constraints.
cdef struct Grounds:
    short* scores
    signed char* constraints

cdef class LatticeMarker:
    cdef int mark(
        self, const Py_UCS4* chars, Py_ssize_t length, const short* scores,
        const int* transitions, signed char* gaps
    ) noexcept nogil

cdef class ModelMarker(Marker):
    cdef int mark(self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps) noexcept nogil
    cdef int decide(
        self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps, LatticeMarker marker,
        short* odds, float* confidences, Grounds* grounds
    ) noexcept nogil
