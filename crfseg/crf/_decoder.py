"""The decoder: for each character, a row from each table, summed into the chain's scores."""

from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg._chain import best_path
from cython.cimports.crfseg.crf._hashing import bucket_of, fingerprint_of, slot_of
from cython.cimports.crfseg.text._gaps import CUT, JOIN, Marker, prefetch
from cython.cimports.libc.stdint import int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memset

from crfseg.crf import tables
from crfseg.features import grams
from crfseg.text import folding

Bytes = cython.typedef(cython.pointer[cython.const[int8_t]])
Chars = cython.typedef(cython.pointer[cython.const[cython.Py_UCS4]])
Symbols = cython.typedef(cython.pointer[uint32_t])  # a folded character, then its class
Size = cython.typedef(cython.Py_ssize_t)

Reader = cython.struct(
    offsets=Size[8],
    factors=uint64_t[8],
    size=Size,
    compares=cython.bint,
    pilots=cython.pointer[cython.const[uint16_t]],
    buckets=uint64_t,
    slots=uint64_t,
    rows=Bytes,
    stride=Size,
    lanes_at=Size,  # in a row: its first lane, or for a framed table the frame's
    start=Size,
    width=Size,
    multipliers=cython.short[36],
    gate=cython.int,
    gives_gates=cython.int,
)


@cython.final
@cython.cclass
class Decoder(Marker):
    """Decides every open gap. Each run of text between whitespace is a sentence of its own.

    Most tables are *framed*: short n-grams whose rows fit in the 16 lanes around their start.
    Those rows are fetched a block ahead and summed as vectors. The rest are *loose*, and are read
    a lane at a time, only where their gate is open.
    """

    readers: Reader[MAX_TABLES]
    framed: Size
    count: Size
    ungated: cython.bint
    before: Size  # how far into the padding n-grams start that reach the text
    after: Size
    pad: uint32_t
    repeat_gate: cython.int
    transitions: cython.int[8]
    changes: cython.const[uint32_t][::1]
    classes: cython.const[uint8_t][::1]
    has_classes: cython.bint
    owners: object

    def __init__(
        self,
        packed: Sequence[tables.PackedTable],
        transitions: Sequence[int],
        changes: np.ndarray,
        classes: np.ndarray | None,
    ) -> None:
        """`changes` and `classes` have an entry for every code point."""
        if len(packed) > MAX_TABLES:
            raise ValueError(f"more than {MAX_TABLES} tables")
        self.owners = list(packed)
        self.transitions = list(transitions)
        self.changes = changes
        self.has_classes = classes is not None
        if self.has_classes:
            self.classes = classes
        self.pad, self.repeat_gate = ord(folding.PAD), tables.REPEAT_GATE
        loose = []
        for table in packed:
            if _fits_frame(table) and self.framed < MAX_FRAMED:
                self.add_reader(table, True)
                self.framed += 1
            else:
                loose.append(table)
        for table in loose:
            self.add_reader(table, False)
        # Only framed tables open gates.
        self.ungated = any([table.has_gates or not table.gate for table in loose])  # noqa: C419

    @cython.cfunc
    def add_reader(self, table: object, framed: cython.bint) -> object:
        reader: cython.pointer[Reader] = cython.address(self.readers[self.count])
        self.count += 1
        pilots: cython.const[uint16_t][::1] = table.pilots
        rows: cython.const[int8_t][:, ::1] = table.rows
        guard: Size = tables.GUARD_ROWS
        reader.pilots, reader.buckets = cython.address(pilots[0]), pilots.shape[0]
        reader.rows = cython.address(rows[guard - 1, 0])
        reader.slots, reader.stride = rows.shape[0] - 2 * guard, rows.shape[1]
        reader.size, reader.compares = len(table.shape), table.channel is grams.Channel.SAME
        for k, offset in enumerate(table.shape):
            reader.offsets[k] = 2 * offset + (table.channel is grams.Channel.CLASSES)
            reader.factors[k] = grams.MULTIPLIERS[k]
        reader.start, reader.width = table.start, len(table.multipliers)
        lead: Size = reader.start - FRAME_START if framed else 0
        reader.lanes_at = reader.stride - reader.width - lead
        for k, multiplier in enumerate(table.multipliers):
            reader.multipliers[lead + k] = multiplier
        reader.gate, reader.gives_gates = table.gate, 0xFF if table.has_gates else 0
        if table.reads_padding:
            self.before = max(self.before, (reader.start + reader.width - 3) // 2)
            self.after = max(self.after, -reader.start // 2)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(self, chars: Chars, length: Size, gaps: cython.p_schar) -> cython.int:
        small = cython.declare(cython.short[BLOCK_LANES])
        scores: cython.p_short = small
        if length > BLOCK:
            scores = cython.cast(cython.p_short, malloc(4 * (length + 2 * PADDING)))
            if not scores:
                return -1
        start: Size = 0
        while start < length:
            end: Size = start + 1
            is_open: cython.bint = False
            if not _is_space(chars[start]):
                while end < length and not _is_space(chars[end]):
                    is_open |= (gaps[end] != CUT) & (gaps[end] != JOIN)
                    end += 1
            if is_open:
                self.add_up(chars + start, end - start, scores + 2 * PADDING)
                best_path(scores + 2 * PADDING, self.transitions, end - start, gaps + start)
            start = end
        if length > BLOCK:
            free(scores)
        return 0

    def scores(self, run: str) -> np.ndarray:
        """The chain's scores for a run without whitespace."""
        padded = np.empty(2 * (len(run) + 2 * PADDING), np.int16)
        view: cython.short[::1] = padded
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(run)
        self.add_up(chars, len(run), cython.address(view[2 * PADDING]))
        PyMem_Free(chars)
        return padded[2 * PADDING : 2 * (PADDING + len(run))]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_up(self, chars: Chars, length: Size, scores: cython.p_short) -> cython.void:
        symbols = cython.declare(uint32_t[BLOCK_SYMBOLS])
        memset(scores - 2 * PADDING, 0, 4 * (length + 2 * PADDING))
        first: Size = -self.before
        while first < length + self.after:
            count: Size = min(BLOCK, length + self.after - first)
            self.fold(chars, length, first, count + REACH, symbols)
            self.add_block(symbols, count, scores + 2 * first)
            first += count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fold(
        self, chars: Chars, length: Size, first: Size, count: Size, out: Symbols
    ) -> cython.void:
        i: Size
        for i in range(2 * count):
            out[i] = self.pad
        for i in range(max(first, 0), min(first + count, length)):
            code: uint32_t = chars[i]
            code ^= self.changes[code]
            out[2 * (i - first)] = code
            if self.has_classes:
                out[2 * (i - first) + 1] = self.classes[code]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_block(self, symbols: Symbols, count: Size, scores: cython.p_short) -> cython.void:
        rows = cython.declare(Bytes[BLOCK_ROWS])
        keys = cython.declare(uint64_t[BLOCK_ROWS])
        frame = cython.declare(cython.short[FRAME_LANES])
        reader: cython.pointer[Reader]
        at: Symbols
        i: Size
        t: Size
        lane: Size

        # Ask memory for every row of the block before reading any.
        pending: Size = 0
        for i in range(count):
            at = symbols + 2 * i
            for t in range(self.framed):
                reader = cython.address(self.readers[t])
                keys[pending] = _short_key(reader, at)
                rows[pending] = _row(reader, keys[pending])
                prefetch(rows[pending])
                prefetch(rows[pending] + 15)
                pending += 1

        pending = 0
        for i in range(count):
            at = symbols + 2 * i
            gates: cython.int = self.repeat_gate * (
                ((at[0] == at[2]) | (at[0] == at[4])) & (at[0] != self.pad)
            )
            for lane in range(FRAME_LANES):
                frame[lane] = 0
            for t in range(self.framed):
                reader = cython.address(self.readers[t])
                row: Bytes = _confirmed(reader, rows[pending], keys[pending])
                pending += 1
                gates |= row[2] & reader.gives_gates
                row += reader.lanes_at
                for lane in range(FRAME_LANES):
                    frame[lane] += row[lane] * reader.multipliers[lane]
            for lane in range(FRAME_LANES):
                scores[2 * i + FRAME_START + lane] += frame[lane]
            if gates | self.ungated:
                self.add_loose(at, gates, scores + 2 * i)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_loose(self, at: Symbols, gates: cython.int, scores: cython.p_short) -> cython.void:
        t: Size
        lane: Size
        for t in range(self.framed, self.count):
            reader: cython.pointer[Reader] = cython.address(self.readers[t])
            if reader.gate & gates or self.ungated:
                key: uint64_t = (
                    _same_key(reader, at, self.pad) if reader.compares else _key(reader, at)
                )
                row: Bytes = _confirmed(reader, _row(reader, key), key) + reader.lanes_at
                for lane in range(reader.width):
                    scores[reader.start + lane] += row[lane] * reader.multipliers[lane]


def _fits_frame(table: tables.PackedTable) -> bool:
    return (
        len(table.shape) <= 3
        and table.channel is not grams.Channel.SAME
        and FRAME_START <= table.start <= FRAME_START + FRAME_LANES - len(table.multipliers)
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_space(char: cython.Py_UCS4) -> cython.bint:
    return char <= 0x3000 and Py_UNICODE_ISSPACE(char)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _short_key(reader: cython.pointer[Reader], at: Symbols) -> uint64_t:
    """The key of up to three symbols. The factors past an n-gram's size are zero."""
    return (
        at[reader.offsets[0]] * reader.factors[0]
        + at[reader.offsets[1]] * reader.factors[1]
        + at[reader.offsets[2]] * reader.factors[2]
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key(reader: cython.pointer[Reader], at: Symbols) -> uint64_t:
    key: uint64_t = _short_key(reader, at)
    k: Size
    for k in range(3, reader.size):
        key += at[reader.offsets[k]] * reader.factors[k]
    return key


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _same_key(reader: cython.pointer[Reader], at: Symbols, pad: uint32_t) -> uint64_t:
    same: cython.bint = at[0] != pad
    k: Size
    for k in range(1, reader.size):
        same &= at[reader.offsets[k]] == at[0]
    return same * reader.factors[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _row(reader: cython.pointer[Reader], key: uint64_t) -> Bytes:
    """The only row that can be the key's. Slots count from the row after `reader.rows`."""
    pilot: uint16_t = reader.pilots[bucket_of(key, reader.buckets)]
    return reader.rows + (1 + slot_of(key, pilot, reader.slots)) * reader.stride


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _confirmed(reader: cython.pointer[Reader], row: Bytes, key: uint64_t) -> Bytes:
    """The row if it is the key's, else a row of zeros. A branch here would be a coin toss."""
    fingerprint: uint16_t = cython.cast(uint8_t, row[0]) | cython.cast(uint8_t, row[1]) << 8
    return reader.rows + (
        (row - reader.rows) & -cython.cast(Size, fingerprint == fingerprint_of(key))
    )
