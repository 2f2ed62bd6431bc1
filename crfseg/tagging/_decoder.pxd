from crfseg.tagging.extractor cimport MAX_DOUBTS

cpdef enum:
    # A row is a fingerprint and three pairs of a tag and a weight; or, where the first tag is
    # DENSE, a fingerprint, that pair, and the number of a row with a weight for every tag.
    ROW_BYTES = 8
    DENSE = 255
    LANES = 16

cdef enum:
    SCORES = 256
    BLOCK_SCORES = MAX_DOUBTS * SCORES
    # A text this short is worked on in the stack.
    SMALL = 1024
    SMALL_WORDS = SMALL + 2
    BLOCK = 128
    BLOCK_BOUNDS = BLOCK + 1
    CACHE_BITS = 15
    CACHE_ROOM = (1 << CACHE_BITS) + 4

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* item)
