cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t

cdef enum:
    # An entry's steps in one unit.
    IDF_STEPS = 16
    REPEATS_STEPS = 32
    # The top bit of `repeats` says that an encyclopedia has a page of this name.
    HAS_PAGE = 128

# A row of the table. That of an unknown word comes first, and has no fingerprint.
cdef struct Entry:
    uint16_t fingerprint
    uint8_t idf
    uint8_t repeats  # the logarithm of its uses in a document that has it

# In tens, so that it is as large as the other features.
cdef inline float idf_of(const Entry* entry) noexcept:
    return entry.idf / <float>(10 * IDF_STEPS)

cdef inline float repeats_of(const Entry* entry) noexcept:
    return (entry.repeats & ~HAS_PAGE) / <float>REPEATS_STEPS

@cython.final
cdef class WordStatistics:
    cdef const unsigned int[::1] changes
    cdef const uint16_t[::1] pilots
    cdef const uint16_t[:, ::1] rows
    cdef const Entry* unknown

    cdef const Entry* probe(self, uint64_t key) noexcept
    cdef const Entry* find(self, uint64_t key) noexcept

cdef uint64_t with_characters(
    uint64_t key, const Py_UCS4* chars, Py_ssize_t count, const unsigned int* changes
) noexcept
