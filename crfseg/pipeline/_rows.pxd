from libc.string cimport memcpy

cdef enum:
    # What scanning a row returns in place of a position.
    UNFINISHED = -1
    BAD_QUOTE = -2
    TOO_WIDE = -3
    BAD_JSON = -4
    NOT_TEXT = -5
    KEY_TAKEN = -6

cdef enum:
    # A row's gap is the number of delimiters before its new cell, or else one of these.
    BLANK = -1
    NO_TEXT = -2
    EMPTY_OBJECT = -3

cdef class Rows:
    cdef bytes data
    cdef const unsigned char* source
    cdef Py_ssize_t size
    cdef bint is_last
    cdef unsigned char[::1] cells
    cdef Py_ssize_t filled
    cdef Py_ssize_t[:, ::1] table  # for each row, where its new cell goes, and its gap
    cdef Py_ssize_t insert_at, gap
    cdef readonly Py_ssize_t count, lines
    cdef readonly Py_ssize_t consumed  # bytes

    cdef Py_ssize_t row(self, Py_ssize_t at) noexcept nogil
    cdef unsigned char* put_cell(
        self, unsigned char* out, const unsigned char* cell, Py_ssize_t size, Py_ssize_t gap
    ) noexcept nogil
    cdef void put_byte(self, unsigned char byte) noexcept nogil

cdef inline bint is_line_end(unsigned char byte) noexcept nogil:
    return byte == 10 or byte == 13

cdef inline unsigned char* put(unsigned char* out, unsigned char byte) noexcept nogil:
    out[0] = byte
    return out + 1

cdef inline unsigned char* copy(
    unsigned char* out, const unsigned char* source, Py_ssize_t size
) noexcept nogil:
    memcpy(out, source, size)
    return out + size
