from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from crfseg.tagging.kinds cimport KIND_COUNT

# What a template can read of a word. docs/guides/tagging.md says what each is.
cdef enum:
    NOTHING, WORD, GUESS, SEEN, LISTED, LISTS, CLUSTER, FIRST, LAST, LENGTH
    SECOND, PENULTIMATE, SHAPE, FRONT, HEAD, HEAD_WORD, ATTRIBUTE_COUNT

# A frequent word is scored by the quick templates, and by more only if that leaves a close call.
cdef enum:
    QUICK, RARE, CLOSE, STAGE_COUNT

cpdef enum:
    MAX_TEMPLATES = 32
    MAX_CANDIDATES = 4
    NO_TAG = 0xFFFF

cdef enum:
    BLOCK = 48
    REACH = 2
    # A line end takes REACH places, and the last words of the block before are kept.
    WINDOW = (BLOCK + 3) * REACH
    MAX_FEATURES = 2 * MAX_TEMPLATES
    MAX_DOUBTS = BLOCK + REACH
    MAX_KEYS = MAX_DOUBTS * MAX_TEMPLATES
    LONGEST_PART = 4
    PARTS = 2 * LONGEST_PART

# A row of the lexicon, and one of its profiles, as `model` describes them.
cdef struct Entry:
    uint16_t fingerprint
    uint16_t profile
    uint8_t listed
    uint8_t lists
    uint16_t cluster

cdef struct Profile:
    uint16_t seen
    uint16_t candidates
    uint16_t tags[MAX_CANDIDATES]

cdef struct Span:
    uint64_t key
    const Entry* entry
    Py_ssize_t end
    uint32_t categories

cdef struct Word:
    uint32_t attributes[ATTRIBUTE_COUNT]
    # How many tags it may take: 1 if that is settled, and 0 for any.
    uint32_t candidates
    uint32_t stage
    # For `choose` to keep from one stage to the next.
    int sums[MAX_CANDIDATES]
    const Profile* profile
    Py_ssize_t start
    Py_ssize_t size

# Where a template's three attributes lie, in bytes from the word that is being tagged.
cdef struct TemplateOffsets:
    uint64_t salt
    int offsets[3]

cdef class Extractor:
    cdef const uint32_t[::1] changes
    cdef const uint32_t[::1] case_changes
    cdef const uint8_t[::1] categories
    cdef const uint16_t[::1] pilots
    cdef const uint16_t[:, ::1] entries
    cdef const uint16_t[:, ::1] profiles
    cdef const uint16_t[::1] user_pilots
    cdef const uint64_t[:, ::1] user_rows
    cdef bint has_user_tags
    cdef const uint16_t[::1] compound_pilots
    cdef const uint32_t[::1] compound_rows
    cdef uint16_t compound_tags[256]
    cdef uint16_t title_tag
    cdef bint has_compound_tags
    cdef uint16_t rule_tags[KIND_COUNT]
    cdef TemplateOffsets templates[STAGE_COUNT][MAX_TEMPLATES]
    cdef Py_ssize_t template_counts[STAGE_COUNT]

    cdef void walk(
        self, const Py_UCS4* chars, Py_ssize_t length, const signed char* gaps, signed char cut,
        uint16_t* tags
    ) noexcept nogil
    cdef Py_ssize_t choose(
        self, Word** words, Py_ssize_t count, const uint64_t* keys, Py_ssize_t key_count,
        uint16_t* tags
    ) noexcept nogil
