# For a cache of recent words. Making a word's objects costs more than deciding it.
from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF

from crfseg.support.kernels cimport Size, prefetch

cdef enum:
    # Most new words are rare, and the objects that they would free have left the CPU's cache. So
    # only one in so many takes an entry that is in use.
    ADMISSION = 8
    EVICTED = 16

# The last objects that lost their entries. Each waits here until it has come back from memory.
cdef struct Evicted:
    size_t count
    PyObject* objects[EVICTED]

cdef inline void evict(Evicted* evicted, PyObject* held) noexcept:
    """Release a reference, though not yet."""
    evicted.count += 1
    Py_XDECREF(evicted.objects[evicted.count % EVICTED])
    evicted.objects[evicted.count % EVICTED] = held
    prefetch(held)
    prefetch(<const char*>held + 56)

cdef inline bint admits(const void* held, unsigned* misses) noexcept:
    misses[0] += 1
    return not held or misses[0] % ADMISSION == 0

cdef inline void prefetch_hit(const void* entry, const void* held, bint is_hit) noexcept:
    """Prefetch what an entry holds if that is wanted, with no branch."""
    prefetch(<const char*>entry + ((<const char*>held - <const char*>entry) & -<Size>is_hit))
