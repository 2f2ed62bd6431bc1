# What every kernel may need.

cdef extern from *:
    """
    #if defined(__GNUC__) || defined(__clang__)
    #define crfseg_prefetch(address) __builtin_prefetch(address)
    #else
    #define crfseg_prefetch(address) ((void)(address))
    #endif
    """
    void prefetch "crfseg_prefetch" (const void* address) noexcept nogil

ctypedef Py_ssize_t Size
ctypedef const Py_UCS4* Chars
ctypedef Py_UCS4* WritableChars

cdef inline int check_gaps(Size gaps, Size characters) except -1:
    if gaps != characters + 1:
        raise ValueError("a text has one gap more than it has characters")
    return 0
