# From characters or attributes to the keys of a table. Stored models depend on every constant.
from libc.stdint cimport uint32_t, uint64_t

cdef inline uint64_t extended(uint64_t state, uint32_t code) noexcept nogil:
    return (state + code + 1) * 0x9E3779B97F4A7C15ULL

cdef inline uint64_t finished(uint64_t state) noexcept nogil:
    return state ^ state >> 32

cdef inline uint64_t feature_key(uint64_t salt, uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    return finished(
        salt + a * 0xC2B2AE3D27D4EB4FULL + b * 0xD6E8FEB86659FD93ULL + c * 0xA0761D6478BD642FULL
    )
