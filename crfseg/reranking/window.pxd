from libc.stdint cimport uint32_t

from crfseg.lattice.chain cimport UNITS_PER_NAT
from crfseg.lattice.markers cimport Grounds, LatticeMarker, ModelMarker
from crfseg.support.kernels cimport Chars, Size

cdef extern from "Python.h":
    bint Py_UNICODE_ISSPACE(Py_UCS4 code) noexcept nogil

cdef enum:
    ONE = 16  # a feature's value for 1: the lexicon's STEPS
    MAX_REPEATS = 48
    LONGEST_REPEAT = 6
    REPEAT_FEATURES = 10

cdef struct Window:
    Chars chars
    Size length
    signed char* gaps  # the CRF's best path
    short* odds
    Grounds grounds
    const int* transitions
    int doubt  # the odds within which a gap is doubtful
    Size done  # where the last region ended
    # Chains through the places whose two characters hash alike. A link is a place plus 1, and 0
    # ends a chain. `latest` has `1 << bits` entries, and starts the memory of all the arrays.
    int bits
    uint32_t* latest
    uint32_t* earlier

cdef int read_window(
    Window* window, ModelMarker crf, LatticeMarker marker, signed char* gaps, float* factors
) noexcept nogil
cdef void describe_repeats(
    Window* window, Size start, Size size, bint is_new, short* features
) noexcept nogil

cdef inline int odds_at(Window* window, Size gap) noexcept nogil:
    """The odds of a cut, as a feature. Past 8 nats, more of them say nothing new."""
    cdef int odds = window.odds[gap] // (UNITS_PER_NAT // ONE)
    return min(max(odds, -8 * ONE), 8 * ONE)

cdef inline int odds_inside(Window* window, Size start, Size end) noexcept nogil:
    """The best odds of a cut inside a span."""
    cdef int most = -8 * ONE
    cdef Size gap
    for gap in range(start + 1, end):
        most = max(most, odds_at(window, gap))
    return most
