from cpython.object cimport PyTypeObject

cdef extern from "Python.h":
    object PyType_GenericAlloc(PyTypeObject* type, Py_ssize_t items)
    void PyObject_GC_UnTrack(void* op)

cdef enum:
    MAX_MARKERS = 16
    # A text this short is worked on in the stack.
    SMALL = 256
    SMALL_BOUNDS = SMALL + 1
    # A word's key is read from three characters, whatever its length.
    SLACK = 2
    SMALL_BUFFER = SMALL + SLACK + SMALL // 4 + 1
    GIL_FREE_LENGTH = 2048
    CACHE_BITS = 15
    CACHE_ENTRIES = 1 << CACHE_BITS
