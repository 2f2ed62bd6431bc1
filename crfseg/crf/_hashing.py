"""A perfect hash in the style of PTHash: a key's bucket holds a pilot, and the two give its slot.

A slot keeps a 16-bit fingerprint instead of its key, so one absent key in 65,536 finds a row.
"""

import cython
import numpy as np
from cython.cimports.crfseg.crf._hashing import bucket_of, fingerprint_of, slot_of
from cython.cimports.libc.stdint import uint16_t, uint64_t


def place(
    sorted_keys: cython.const[uint64_t][::1], pilots: uint16_t[::1], slots: cython.Py_ssize_t
) -> tuple | None:  # type: ignore[type-arg]
    """Fill `pilots`. Returns each key's slot and fingerprint, or None if the slots are too few."""
    count: cython.Py_ssize_t = sorted_keys.shape[0]
    slot_array, fingerprint_array = np.empty(count, np.intp), np.empty(count, np.uint16)
    size_array = np.zeros(pilots.shape[0], np.intp)
    slot: cython.Py_ssize_t[::1] = slot_array
    fingerprints: uint16_t[::1] = fingerprint_array
    sizes: cython.Py_ssize_t[::1] = size_array
    k: cython.Py_ssize_t
    for k in range(count):
        sizes[bucket_of(sorted_keys[k], pilots.shape[0])] += 1
        fingerprints[k] = fingerprint_of(sorted_keys[k])

    # Buckets ascend with the keys. The large ones go first, while there is room.
    ends: cython.Py_ssize_t[::1] = size_array.cumsum()
    order: cython.Py_ssize_t[::1] = np.argsort(-size_array, kind="stable")
    taken: cython.uchar[::1] = np.zeros(slots, np.uint8)
    rank: cython.Py_ssize_t
    pilot: cython.int
    for rank in range(order.shape[0]):
        bucket: cython.Py_ssize_t = order[rank]
        first: cython.Py_ssize_t = ends[bucket] - sizes[bucket]
        for pilot in range(1 << 16):
            k = first
            while k < ends[bucket]:
                slot[k] = slot_of(sorted_keys[k], pilot, slots)
                if taken[slot[k]]:
                    break
                taken[slot[k]] = True
                k += 1
            else:
                pilots[bucket] = pilot
                break
            while k > first:
                k -= 1
                taken[slot[k]] = False
        else:
            return None
    return slot_array, fingerprint_array
