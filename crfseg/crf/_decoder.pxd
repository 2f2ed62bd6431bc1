cdef extern from "Python.h":
    bint Py_UNICODE_ISSPACE(Py_UCS4 code) noexcept nogil

cdef enum:
    MAX_TABLES = 272
    MAX_FRAMED = 12
    FRAME_START = -6
    FRAME_LANES = 16
    BLOCK = 128
    # A row's lanes lie up to 8 characters from its n-gram, which starts up to 8 outside the text.
    PADDING = 18
    # The last offset of the widest n-gram.
    REACH = 16
    BLOCK_LANES = 2 * (BLOCK + 2 * PADDING)
    BLOCK_SYMBOLS = 2 * (BLOCK + REACH)
    BLOCK_ROWS = MAX_FRAMED * BLOCK
