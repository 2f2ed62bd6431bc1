from libc.stdint cimport uint16_t, uint32_t, uint64_t

cdef inline uint64_t bucket_of(uint64_t key, uint64_t buckets) noexcept nogil:
    return (key >> 32) * buckets >> 32

cdef inline uint64_t slot_of(uint64_t key, uint16_t pilot, uint64_t slots) noexcept nogil:
    return <uint32_t>(<uint32_t>key * pilot) * slots >> 32

cdef inline uint64_t find_slot(uint64_t key, const uint16_t[::1] pilots, uint64_t slots) noexcept nogil:
    """The only slot that can be the key's."""
    return slot_of(key, pilots[bucket_of(key, pilots.shape[0])], slots)

cdef inline uint64_t find_row(uint64_t key, const uint16_t[::1] pilots, uint64_t rows) noexcept nogil:
    """The only row that can be the key's, where the rows open with a blank one."""
    return 1 + find_slot(key, pilots, rows - 1)

cdef inline uint16_t fingerprint_of(uint64_t key) noexcept nogil:
    return <uint16_t>(key >> 24)
