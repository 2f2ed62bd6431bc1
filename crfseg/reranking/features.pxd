cimport cython
from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t

from crfseg.crf.rows cimport Index, Row
from crfseg.reranking.rivals cimport MAX_BOUNDS, MAX_RIVALS, Region
from crfseg.reranking.window cimport REPEAT_FEATURES, Window
from crfseg.support.kernels cimport Size

cdef enum:
    # The first two words are the region's neighbours.
    NEIGHBOURS = 2
    MAX_WORDS = NEIGHBOURS + MAX_BOUNDS * (MAX_BOUNDS - 1) // 2
    MAX_PAIRS = MAX_RIVALS * MAX_BOUNDS
    OWN_FEATURES = 30
    WORD_INPUTS = OWN_FEATURES + REPEAT_FEATURES
    TIMES_A_NEW_WORD = OWN_FEATURES + 3
    PAIR_INPUTS = 16
    SLOTS = 4

# The bytes of a word's row, after its fingerprint. A pair's has GOLD and RAW.
cdef enum:
    GOLD = 2
    RAW = 3
    GOLD_SPLIT = 4
    RAW_SPLIT = 5
    CLUSTER = 6
    LISTS = 7

cdef struct Word:
    Size start
    Size end
    uint64_t key
    Row row
    short features[WORD_INPUTS]

# Two words in a row. `slots` are the places of its lexical weights.
cdef struct Pair:
    int left
    int right
    uint64_t key
    Row row
    short features[PAIR_INPUTS]
    uint32_t slots[SLOTS]

# A region with its different words and pairs. Rival `r` is the first `sizes[r]` pairs of `paths[r]`.
cdef struct Description:
    Region region
    int word_count
    int pair_count
    Word words[MAX_WORDS]
    Pair pairs[MAX_PAIRS]
    int sizes[MAX_RIVALS]
    int paths[MAX_RIVALS][MAX_BOUNDS]

@cython.final
cdef class Describer:
    cdef object lexicon
    cdef Index words
    cdef Index pairs
    cdef const uint32_t[::1] changes
    cdef const uint8_t[:, ::1] characters
    cdef const int8_t[:, ::1] affinities
    cdef uint64_t line_end

    cdef bint find(self, Window* window, Description* found) noexcept nogil
    cdef void fetch_rows(self, Description* found) noexcept nogil
    cdef void describe(self, Window* window, Description* found) noexcept nogil
    cdef int add_word(self, Window* window, Description* found, Size start, Size end) noexcept nogil
    cdef int add_pair(self, Description* found, int left, int right) noexcept nogil
    cdef void describe_word(self, Window* window, Word* word) noexcept nogil
    cdef void describe_pair(self, Window* window, Description* found, Pair* pair) noexcept nogil
    cdef const uint8_t* character(self, uint32_t code) noexcept nogil
