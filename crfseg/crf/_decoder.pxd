cdef extern from "Python.h":
    bint Py_UNICODE_ISSPACE(Py_UCS4 code) noexcept nogil

cdef enum:
    MAX_TABLES = 272
    CODE_POINTS = 0x110000
    IS_SPACE = 1 << 24
    LAST_SPACE = 0x3000
    # Keeps each lane of a window positive, so that none borrows from the next.
    BIAS = 0x4000
    BLOCK = 128
    # Lanes from the cut before a 4-gram to the cut after it.
    FOURGRAM_LANES = 9
    # An n-gram starts up to 8 places outside the text and reads up to 16 on from there.
    PADDING = 32
    # A text this short is worked on in the stack.
    SMALL = 512
    SMALL_WORDS = 3 * (SMALL + 2 * PADDING)
    # Gates 0 to 4 are the bits on a trigram's row.
    ROW_GATES = 5
    NEXT_IS_SAME = 5
    SECOND_IS_SAME = 6
    ALWAYS = 7
