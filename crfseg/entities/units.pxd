from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from crfseg.hashing.keys cimport feature_key
from crfseg.segmenting.stages cimport DecidedText
from crfseg.tagging.extractor cimport Extractor

# A unit is a row of these. Templates read those before START, so their order is that of stored
# models. OPENING and ENDING are two characters, and SHAPE is the categories and the capitals.
cpdef enum:
    NOTHING, WORD, TAG, FIRST, SECOND, LAST, OPENING, ENDING, LENGTH, SHAPE, IN_TITLE
    CLUSTER, GROUP, LISTS, USAGE, PHRASE_LISTS, PHRASE_USAGE
    START, END, IS_SPACE, MAY_OPEN, HELD, COLUMNS

cpdef enum:
    REACH = 2
    # A passage ends at a line end, or at the first comma or full stop after LONG_PASSAGE units.
    LONG_PASSAGE = 384
    MAX_UNITS = 512
    PASSAGE_CELLS = (MAX_UNITS + 2 * REACH) * COLUMNS
    PHRASE_UNITS = 4
    MAX_PHRASES = MAX_UNITS * PHRASE_UNITS
    MAX_TEMPLATES = 96
    MAX_KINDS = 127
    LANES = 16
    MAX_LANES = 512
    NEVER_OPENS = 128

# A row of the lexicon, and what a tag means to the model. `model` describes both.
cdef struct Entry:
    uint16_t fingerprint
    uint16_t clusters
    uint8_t lists
    uint8_t usage

cdef struct Meaning:
    uint16_t value
    uint16_t may_open
    uint16_t held

cdef class UnitReader:
    cdef Extractor tagger
    cdef const uint16_t[:, ::1] meanings
    cdef const uint32_t[::1] changes
    cdef const uint8_t[::1] categories
    cdef const uint16_t[::1] pilots
    cdef const uint16_t[:, ::1] entries
    cdef int offsets[MAX_TEMPLATES][3]
    cdef Py_ssize_t template_count

    cdef DecidedText split(self, object text, object decider, uint16_t* tags)
    cdef Py_ssize_t read_passage(
        self, DecidedText text, const uint16_t* tags, Py_ssize_t* at, uint32_t* units
    ) noexcept nogil

cdef inline uint64_t key_of(const uint32_t* unit, const int* offsets, uint64_t template) noexcept nogil:
    return feature_key(
        (template + 1) * 0xE7037ED1A0B428DBULL, unit[offsets[0]], unit[offsets[1]], unit[offsets[2]]
    )
