"""From keys to slots, as in PTHash: a key's bucket holds a pilot, and the two give its slot.

A fingerprint has 16 bits, so one absent key in 65,536 passes for the owner of the slot it finds.
"""

import cython
import numpy as np
from cython.cimports.crfseg.hashing.slots import bucket_of, find_slot, fingerprint_of, slot_of
from cython.cimports.libc.stdint import uint16_t, uint64_t


def choose_pilots(
    sorted_keys: cython.const[uint64_t][::1], pilots: uint16_t[::1], slots: cython.Py_ssize_t
) -> bool:
    """Fill `pilots` so that no two keys share a slot. False if the slots are too few for that."""
    count: cython.Py_ssize_t = sorted_keys.shape[0]
    size_array = np.zeros(pilots.shape[0], np.intp)
    slot: cython.Py_ssize_t[::1] = np.empty(count, np.intp)
    sizes: cython.Py_ssize_t[::1] = size_array
    k: cython.Py_ssize_t
    for k in range(count):
        sizes[bucket_of(sorted_keys[k], pilots.shape[0])] += 1

    # Buckets ascend with the keys. The large ones go first, while there is room.
    ends: cython.Py_ssize_t[::1] = size_array.cumsum()
    order: cython.Py_ssize_t[::1] = np.argsort(-size_array, kind="stable")
    taken: cython.uchar[::1] = np.zeros(slots, np.uint8)
    rank: cython.Py_ssize_t
    pilot: cython.int
    for rank in range(order.shape[0]):
        bucket: cython.Py_ssize_t = order[rank]
        first: cython.Py_ssize_t = ends[bucket] - sizes[bucket]
        for pilot in range((1 << 16) - 1, 0, -2):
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
            return False
    return True


def locate(
    keys: cython.const[uint64_t][::1], pilots: cython.const[uint16_t][::1], slots: cython.Py_ssize_t
) -> np.ndarray:
    found: cython.Py_ssize_t[::1] = np.empty(keys.shape[0], np.intp)
    k: cython.Py_ssize_t
    for k in range(keys.shape[0]):
        found[k] = find_slot(keys[k], pilots, slots)
    return np.asarray(found)


def fingerprints(keys: cython.const[uint64_t][::1]) -> np.ndarray:
    found: uint16_t[::1] = np.empty(keys.shape[0], np.uint16)
    k: cython.Py_ssize_t
    for k in range(keys.shape[0]):
        found[k] = fingerprint_of(keys[k])
    return np.asarray(found)
