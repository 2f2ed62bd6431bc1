from libc.stdint cimport uint8_t, uint32_t

# Stored taggers depend on this order.
cdef enum:
    CHINESE, WHITESPACE, PUNCTUATION, EMOJI, ADDRESS, NUMBER, TIME, LETTERS, KIND_COUNT

cdef int kind_of(const Py_UCS4* chars, Py_ssize_t size, uint32_t categories) noexcept nogil
