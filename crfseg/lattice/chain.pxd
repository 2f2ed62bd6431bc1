cdef enum:
    UNITS_PER_NAT = 64
    # The odds of a gap that must be cut. One that must be joined has the negative.
    CERTAIN = 32767
    # Past this difference between two scores, the lesser adds under half a unit to their sum.
    NEGLIGIBLE = 5 * UNITS_PER_NAT
    LOG_SUM_ENTRIES = NEGLIGIBLE + 1
    # Past 60 nats a probability changes no more, and only the risk of overflow grows.
    MAX_EXPONENT = 60 * UNITS_PER_NAT
    EXP_ENTRIES = 2 * MAX_EXPONENT + 1
    # A sentence this short is worked on in the stack.
    SHORT = 512
    SHORT_JOINT = 8 * SHORT
    # A path's 32 bits hold this many gaps, and two that say which earlier path it continues.
    PATH_GAPS = 30

cdef void best_path(
    const short* scores, const int* transitions, Py_ssize_t length, signed char* gaps
) noexcept nogil
cdef int cut_odds(
    const short* scores, const int* transitions, Py_ssize_t length, const signed char* gaps,
    short* odds
) noexcept nogil
cdef Py_ssize_t clause_odds(
    const short* scores, const int* transitions, Py_ssize_t length, const signed char* gaps,
    Py_ssize_t gap, short* odds
) noexcept nogil
cdef int word_factors(
    const short* scores, const int* transitions, Py_ssize_t length, const signed char* gaps,
    const signed char* best, float* factors
) noexcept nogil
cdef void forward_backward(
    const short* scores, const int* transitions, Py_ssize_t length, const signed char* gaps,
    double* joint
) noexcept nogil
