cdef str fold(str word)
