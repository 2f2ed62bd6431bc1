from libc.stdint cimport uint16_t, uint64_t

cdef inline uint64_t bucket_of(uint64_t key, uint64_t buckets) noexcept nogil:
    return (key >> 32) * buckets >> 32

cdef inline uint64_t slot_of(uint64_t key, uint16_t pilot, uint64_t slots) noexcept nogil:
    return ((key ^ pilot * 0x9FB21C651E98DF25ULL) * 0xD1B54A32D192ED03ULL >> 32) * slots >> 32

cdef inline uint16_t fingerprint_of(uint64_t key) noexcept nogil:
    return <uint16_t>(key >> 24)
