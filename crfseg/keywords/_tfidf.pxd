cpdef object look_up(dict table, str word, object default)
cpdef str fold(str word)
