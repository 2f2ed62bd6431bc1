from crfseg.reranking.window cimport Window
from crfseg.support.kernels cimport Size

cdef enum:
    MAX_DOUBTS = 6
    MAX_BOUNDS = MAX_DOUBTS + 2
    MAX_RIVALS = 8

# `bounds` are a cut, some doubtful gaps, and a cut. A rival has a bit in `cuts` for each bound that
# it cuts, and a score in nats. The first is the CRF's own path, which scores 0.
cdef struct Region:
    int size
    Size bounds[MAX_BOUNDS]
    int rivals
    int cuts[MAX_RIVALS]
    float scores[MAX_RIVALS]

cdef bint next_region(Window* window, Region* region) noexcept nogil
