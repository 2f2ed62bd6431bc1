from cpython.object cimport PyObject, PyTypeObject

cdef extern from "Python.h":
    """
    #define crfseg_new_tuple(type, size) PyObject_GC_NewVar(PyObject, type, size)
    #if PY_VERSION_HEX >= 0x030E0000
    #define crfseg_forget_hash(tuple) (((PyTupleObject*)(tuple))->ob_hash = -1)
    #else
    #define crfseg_forget_hash(tuple) ((void)(tuple))
    #endif
    """
    void forget_hash "crfseg_forget_hash" (object token)
    object new_tuple "crfseg_new_tuple" (PyTypeObject* type, Py_ssize_t size)
    object PyObject_Init(PyObject* token, PyTypeObject* type)
    void PyObject_GC_UnTrack(void* token)
    void PyObject_GC_Del(void* token)
    PyObject* item_of "PyTuple_GET_ITEM" (PyObject* token, Py_ssize_t index)
    Py_ssize_t Py_SIZE(PyObject* token)

cdef enum:
    READY_OFFSETS = 4096
    MAX_SPARES = 2048

cdef object new_token(type token_type, object word, Py_ssize_t start, Py_ssize_t end)
cdef list add_confidences(list words, const float* factors)
cpdef list add_offsets(list words, type token_type)
