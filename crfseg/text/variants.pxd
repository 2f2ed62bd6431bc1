cpdef str fold(str word)
