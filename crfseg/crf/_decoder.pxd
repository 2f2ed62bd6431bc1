cdef extern from "Python.h":
    bint Py_UNICODE_ISSPACE(Py_UCS4 code) noexcept nogil

cdef enum:
    MAX_TABLES = 272
    CODE_POINTS = 0x110000
    # The window covers three characters before an n-gram's start and four after.
    BEHIND = 3
    WINDOW_LANES = 16
    # Keeps every lane of the window positive, so that none borrows from the next.
    LANE_BIAS = 0x4000
    ZERO = 128
    BLOCK = 128
    # An n-gram starts up to 8 places outside the text and reads up to 16 on from there.
    PADDING = 32
    # A text this short is worked on in the stack.
    SMALL = 512
    PLACE_BYTES = 13
    SMALL_WORDS = (SMALL + 2 * PADDING) * PLACE_BYTES // 4
    # Gates 0 to 4 come from the trigram's row.
    NEXT_IS_SAME = 5
    SECOND_IS_SAME = 6
    ALWAYS = 7
    IS_SPACE = 1 << 24
