from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from crfseg.hashing.slots cimport bucket_of, fingerprint_of, slot_of
from crfseg.support.kernels cimport prefetch

# Finding a key's row in a packed table, and reading it.

cdef enum:
    # In a row, after the fingerprint: the gates if it has them, and otherwise the first lane.
    GATES = 2
    FIRST_LANE = 2
    # What a lane holds for a weight of zero.
    ZERO = 128

ctypedef const uint8_t* Row

cdef struct Index:
    const uint16_t* pilots
    uint64_t buckets
    Row blank  # the slots follow it
    uint64_t slots
    Py_ssize_t stride

cdef inline const uint16_t* pilot_of(Index index, uint64_t key) noexcept nogil:
    return index.pilots + bucket_of(key, index.buckets)

cdef inline uint64_t row_number(Index index, uint64_t key) noexcept nogil:
    """The number of the only row that can be the key's."""
    return 1 + slot_of(key, pilot_of(index, key)[0], index.slots)

cdef inline Row fetch(Index index, uint64_t number) noexcept nogil:
    """A row, on its way from memory. It may straddle two cache lines."""
    cdef Row row = index.blank + number * index.stride
    prefetch(row)
    prefetch(row + index.stride - 1)
    return row

cdef inline bint belongs_to(Row row, uint64_t key) noexcept nogil:
    cdef uint16_t stored
    memcpy(&stored, row, 2)
    return stored == fingerprint_of(key)

cdef inline uint64_t last_lanes(Row row_end) noexcept nogil:
    """A row's last eight lanes: a single and a cut, in turn."""
    cdef uint64_t lanes
    memcpy(&lanes, row_end - 8, 8)
    return lanes

cdef inline uint64_t singles_of(uint64_t lanes) noexcept nogil:
    return lanes & 0x00FF00FF00FF00FFULL

cdef inline uint64_t cuts_of(uint64_t lanes) noexcept nogil:
    return singles_of(lanes >> 8)
