"""Finding the best entities of a passage.

A unit is outside every entity, and scores 0, or has one of four labels for each kind: it begins an
entity, is inside it, ends it, or is a single one. Labels have no scores for what they follow, so
Viterbi keeps only the best path that is outside, and for each kind the best that is inside.
"""

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.unicode import PyUnicode_Substring
from cython.cimports.crfseg.entities.units import (
    COLUMNS,
    END,
    HELD,
    IS_SPACE,
    LANES,
    LENGTH,
    MAX_KINDS,
    MAX_LANES,
    MAX_TEMPLATES,
    MAX_UNITS,
    MAY_OPEN,
    PASSAGE_CELLS,
    REACH,
    START,
    WORD,
    UnitReader,
    key_of,
)
from cython.cimports.crfseg.hashing.slots import find_row, fingerprint_of
from cython.cimports.crfseg.segmenting.stages import DecidedText
from cython.cimports.crfseg.support.kernels import Size, prefetch
from cython.cimports.crfseg.text.marker_chain import GIL_FREE_LENGTH, length_of
from cython.cimports.libc.stdint import int8_t, int16_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memcpy, memset

from crfseg.tagging.entities import Entity

Cells = cython.typedef(cython.pointer[cython.const[uint32_t]])
Numbers = cython.typedef(cython.pointer[uint16_t])
Row = cython.typedef(cython.pointer[cython.const[int8_t]])
Scores = cython.typedef(cython.pointer[int16_t])
Spans = cython.typedef(cython.pointer[uint32_t])

_NEVER = cython.declare(cython.int, -(1 << 24))
_new_tuple = cython.declare(object, tuple.__new__)


@cython.auto_pickle(False)
@cython.cclass
class EntityDecoder(UnitReader):
    """The compiled half of `Recogniser`."""

    kinds: tuple  # type: ignore[type-arg]
    row_pilots: cython.const[uint16_t][::1]
    rows: cython.const[int8_t][:, ::1]
    kind_count: Size
    beam: cython.int

    def __init__(self, model: object, tagger: object, meanings: object) -> None:
        """`model` is an `EntityModel`, which has checked itself."""
        UnitReader.__init__(self, model.features, tagger, meanings)
        self.kinds, self.kind_count, self.beam = model.kinds, len(model.kinds), model.beam
        self.row_pilots, self.rows = model.weights[:2]

    def find(self, text: object, decider: object) -> list[Entity]:
        """The entities in order. A model over words reads the fine ones of `decider`."""
        length: Size = length_of(text)
        if length >> 31:
            raise ValueError("the text has over two thousand million characters")
        # Three numbers for each entity, of which each character may be one; and then the tags.
        spans: Spans = cython.cast(Spans, PyMem_Malloc(14 * length))
        if not spans:
            raise MemoryError
        tags: Numbers = cython.cast(Numbers, spans + 3 * length)
        entities: list[Entity] = []
        count: Size
        i: Size
        try:
            decided: DecidedText = self.split(text, decider, tags)
            if length < GIL_FREE_LENGTH:
                count = _find_spans(self, decided, tags, spans)
            else:
                with cython.nogil:
                    count = _find_spans(self, decided, tags, spans)
            for i in range(0, count, 3):
                name = PyUnicode_Substring(text, spans[i], spans[i + 1])
                fields = name, spans[i], spans[i + 1], self.kinds[spans[i + 2]]
                entities.append(_new_tuple(Entity, fields))
        finally:
            PyMem_Free(spans)
        return entities


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_spans(self: EntityDecoder, text: DecidedText, tags: Numbers, spans: Spans) -> Size:
    """Write each entity's start, end and kind. Returns how many numbers those are."""
    passage = cython.declare(uint32_t[PASSAGE_CELLS])
    # At an entity's last unit, how many units it has and its kind. The size is 0 elsewhere.
    sizes = cython.declare(uint16_t[MAX_UNITS])
    kinds = cython.declare(uint16_t[MAX_UNITS])
    units: Cells = passage + REACH * COLUMNS
    at: Size = 0
    written: Size = 0
    i: Size
    while at < text.length:
        count: Size = self.read_passage(text, tags, cython.address(at), passage)
        _decode(self, units, count, sizes, kinds)
        if self.tagger is not None:
            _mark_repeats(units, count, sizes, kinds)
        for i in range(count):
            if sizes[i]:
                spans[written] = units[(i + 1 - sizes[i]) * COLUMNS + START]
                spans[written + 1], spans[written + 2] = units[i * COLUMNS + END], kinds[i]
                written += 3
    return written


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _decode(
    self: EntityDecoder, units: Cells, count: Size, sizes: Numbers, kinds: Numbers
) -> cython.void:
    """A unit is scored only if it may open an entity, or a path within the beam is inside one."""
    lanes = cython.declare(int16_t[MAX_LANES])
    inside = cython.declare(cython.int[MAX_KINDS])  # relative to the best path that is outside
    firsts = cython.declare(Size[MAX_KINDS])
    is_open: cython.bint = False
    i: Size
    kind: Size
    memset(sizes, 0, 2 * count)
    for i in range(count):
        unit: Cells = units + i * COLUMNS
        if not is_open:
            if not unit[MAY_OPEN]:
                continue
            for kind in range(self.kind_count):
                inside[kind] = _NEVER
        _score(self, unit, lanes)
        edge: cython.int = _NEVER * unit[IS_SPACE]
        best: cython.int = 0
        for kind in range(self.kind_count):
            scores: Scores = lanes + 2 + 4 * kind
            single: cython.int = scores[3] + edge
            if unit[HELD]:
                single = max(single, 1) if unit[HELD] == kind + 1 else _NEVER
            if single > best:
                best, sizes[i], kinds[i] = single, 1, kind
            if inside[kind] + scores[2] + edge > best:
                best, sizes[i], kinds[i] = inside[kind] + scores[2], i + 1 - firsts[kind], kind
            inside[kind] += scores[1]
            if scores[0] + edge > inside[kind]:
                inside[kind], firsts[kind] = scores[0] + edge, i
        is_open = False
        for kind in range(self.kind_count):
            inside[kind] -= best
            is_open |= inside[kind] > -self.beam
    i = count - 1
    while i >= 0:
        size: Size = max(sizes[i], 1)
        for kind in range(i + 1 - size, i):
            sizes[kind] = 0
        i -= size


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _mark_repeats(units: Cells, count: Size, sizes: Numbers, kinds: Numbers) -> cython.void:
    """A name of two characters or more is one wherever the passage has it outside another."""
    taken = cython.declare(cython.char[MAX_UNITS])
    last: Size
    i: Size
    k: Size
    memset(taken, False, MAX_UNITS)
    for last in range(count):
        if sizes[last]:
            memset(taken + last + 1 - sizes[last], True, sizes[last])
    for last in range(count):
        size: Size = sizes[last]
        name: Cells = units + last * COLUMNS
        if size and size + name[LENGTH] > 2:
            for i in range(size - 1, count):
                k = 0
                while k < size and units[(i - k) * COLUMNS + WORD] == name[WORD - k * COLUMNS]:
                    if taken[i - k]:
                        break
                    k += 1
                if k == size:
                    sizes[i], kinds[i] = size, kinds[last]
                    memset(taken + i + 1 - size, True, size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _score(self: EntityDecoder, unit: Cells, scores: Scores) -> cython.void:
    """Sum the rows of the unit's features. The first two lanes, their fingerprints, go unread."""
    rows = cython.declare(Row[MAX_TEMPLATES])
    fingerprints = cython.declare(uint16_t[MAX_TEMPLATES])
    sums = cython.declare(int16_t[LANES])
    blank: Row = cython.address(self.rows[0, 0])
    width: Size = self.rows.shape[1]
    i: Size
    k: Size
    for i in range(self.template_count):
        key: uint64_t = key_of(unit, self.offsets[i], i)
        rows[i] = blank + width * find_row(key, self.row_pilots, self.rows.shape[0])
        fingerprints[i] = fingerprint_of(key)
        prefetch(rows[i])
    stored: uint16_t = 0
    for i in range(self.template_count):
        memcpy(cython.address(stored), rows[i], 2)
        rows[i] += (blank - rows[i]) & -cython.cast(Size, stored != fingerprints[i])
    first: Size = 0
    while first < width:
        # A fixed number of lanes lets the compiler add them in vectors.
        memset(sums, 0, cython.sizeof(sums))
        for i in range(self.template_count):
            weights: Row = rows[i] + first
            for k in range(LANES):
                sums[k] += weights[k]
        memcpy(scores + first, sums, cython.sizeof(sums))
        first += LANES
