cdef enum:
    BLOCK = 256
    BLOCK_BOUNDS = BLOCK + 1
    # A word's key is read from three characters, whatever its length.
    SLACK = 2
    CACHE_BITS = 15
    CACHE_ENTRIES = 1 << CACHE_BITS

cdef Py_UCS4* allocate(Py_ssize_t length) except NULL
cdef object word_at(object text, Py_UCS4* chars, Py_ssize_t start, Py_ssize_t end)
cdef list words_of(object text, Py_UCS4* chars, Py_ssize_t length, const signed char* gaps)
