cdef enum:
    JOIN = -128
    FREE = 0
    CUT = 127
    STEPS_PER_NAT = 8

cdef class Marker:
    cdef int mark(self, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps) noexcept nogil

cdef signed char* guarded(
    Marker guard, const Py_UCS4* chars, Py_ssize_t length, signed char* gaps
) noexcept nogil
