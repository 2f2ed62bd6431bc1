cdef enum:
    UNITS_PER_NAT = 64

cdef void best_path(
    const short* scores, const int* transitions, Py_ssize_t length, signed char* gaps
) noexcept nogil
