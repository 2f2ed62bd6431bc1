cimport cython
from libc.stdint cimport uint16_t, uint64_t

from crfseg.keywords._statistics cimport Entry, WordStatistics
from crfseg.text.trie cimport Trie
from crfseg.segmenting.compounds cimport Compounds

cdef struct Word:
    Py_ssize_t start
    uint64_t key  # of its folded form
    int kind  # its WordClass
    bint is_users
    bint inside  # the cut before it lies inside a compound
    const Entry* entry
    Py_ssize_t alone  # the phrase that is this word alone, or -1

cdef struct Phrase:
    uint64_t key
    Py_ssize_t first  # the words of its first use
    Py_ssize_t end
    Py_ssize_t last_use
    bint listed
    int count
    # How many uses are well formed, hold a verb, lie in a compound, are quoted, or could grow.
    int well_formed
    int verbal
    int inside
    int quoted
    int open_left
    int open_right
    # The key of the noun or modifier that every use has beside it, or 0.
    uint64_t left
    uint64_t right

@cython.final
cdef class Phrases:
    cdef readonly object text
    cdef WordStatistics statistics
    cdef Py_UCS4* chars
    cdef uint16_t* compounds
    cdef Word* words
    cdef Py_ssize_t word_count
    cdef Phrase* phrases
    cdef Py_ssize_t count
    cdef Py_ssize_t capacity
    cdef Py_ssize_t* slots

    cdef int read_words(self, const unsigned char[::1] cuts, Compounds compounds) except -1
    cdef int classify(
        self, const unsigned char[::1] kinds, const unsigned char[::1] kept, Trie user_words
    ) except -1
    cdef int add_from(self, Py_ssize_t first) except -1
    cdef Phrase* phrase_for(self, uint64_t key) except NULL
    cdef int add_use(self, Phrase* phrase, Py_ssize_t first, Py_ssize_t end, bint listed) noexcept
    cdef bint is_well_formed(self, Py_ssize_t first, Py_ssize_t end) noexcept
    cdef bint is_bound(self, Py_ssize_t at) noexcept
    cdef bint is_latin_space(self, Py_ssize_t at) noexcept
    cdef Py_ssize_t size(self, Py_ssize_t first, Py_ssize_t end) noexcept
    cdef str string(self, Phrase* phrase)
