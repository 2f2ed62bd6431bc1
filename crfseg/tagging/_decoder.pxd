cdef enum:
    # A row is a fingerprint and three pairs of a tag and a weight; or, where the first tag is
    # DENSE, a fingerprint, that pair, and the number of a row with a weight for every tag.
    ROW_BYTES = 8
    DENSE = 255
    SCORES = 256
    # A text this short is worked on in the stack.
    SMALL = 1024
    SMALL_GAPS = SMALL + 1
    GIL_FREE_LENGTH = 2048
    CACHE_BITS = 15
    CACHE_ENTRIES = 1 << CACHE_BITS

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)
