"""The decoder: for each character, a row from each table, summed into the chain's scores.

The rows of the character, bigram and trigram that start at a place are added to a window, which
then slides on by one character. It is four 64-bit words of 16-bit lanes, two for cuts and two for
singles, so a row takes a few integer steps on any little-endian CPU. Every other table is *loose*:
read a lane at a time, and only at places where its gate is open.
"""

from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg._chain import best_path
from cython.cimports.crfseg.crf._hashing import bucket_of, fingerprint_of, slot_of
from cython.cimports.crfseg.text._gaps import CUT, JOIN, Marker, prefetch
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy

from crfseg.crf import packing
from crfseg.features import grams
from crfseg.text import folding

Size = cython.typedef(cython.Py_ssize_t)
Row = cython.typedef(cython.pointer[cython.const[uint8_t]])
Chars = cython.typedef(cython.pointer[cython.const[cython.Py_UCS4]])
Symbols = cython.typedef(cython.pointer[uint32_t])

Window = cython.struct(cuts=uint64_t, far_cuts=uint64_t, singles=uint64_t, far_singles=uint64_t)
# `blank` is a row of zeros, and the slots follow it.
Index = cython.struct(
    pilots=cython.pointer[cython.const[uint16_t]],
    buckets=uint64_t,
    slots=uint64_t,
    blank=Row,
    stride=Size,
)
Candidate = cython.struct(offset=Size, fingerprint=uint16_t)
Probe = cython.struct(bigram=Candidate, trigram=Candidate)
Reader = cython.struct(
    index=Index,
    offsets=Size[8],
    size=Size,
    compares=cython.bint,
    classifies=cython.bint,
    start=Size,
    width=Size,
    following=Size,  # the next loose table behind the same gate
    window_at=Size,  # where in a row the window's first lane would be
    masks=Window,
)
# One entry for each place of a run, with padding on both sides.
Scratch = cython.struct(
    symbols=Symbols, unigrams=Symbols, scores=cython.p_short, gates=cython.pointer[uint8_t]
)


@cython.final
@cython.cclass
class Decoder(Marker):
    """Decides every open gap. Each run of text between whitespace is a sentence of its own."""

    readers: Reader[MAX_TABLES]  # the window's three, then the loose ones
    count: Size
    first_behind: Size[8]  # for each gate
    lowest_bit: uint8_t[256]
    trigram_gates: uint8_t
    always: uint8_t
    before: Size  # how far into the padding n-grams start that reach the text
    after: Size
    step: cython.int
    pad: uint32_t
    pad_unigram: uint32_t
    factors: uint64_t[8]
    transitions: cython.int[8]
    letters: uint32_t[:, ::1]  # by code point: what folding changes, and a row of `unigrams`
    unigrams: uint64_t[:, ::1]
    classes: cython.const[uint8_t][::1]
    owners: list[object]

    def __init__(
        self,
        tables: Sequence[packing.PackedTable],
        step: int,
        transitions: Sequence[int],
        changes: np.ndarray,
        classes: np.ndarray | None,
    ) -> None:
        """`changes` and `classes` have an entry for every code point."""
        if len(tables) + 3 > MAX_TABLES:
            raise ValueError("too many tables")
        self.owners, self.step, self.transitions = [], step, list(transitions)
        self.pad, self.factors = ord(folding.PAD), grams.MULTIPLIERS.tolist()
        if any([table.channel is grams.Channel.CLASSES for table in tables]):  # noqa: C419
            if classes is None:
                raise ValueError("the character classes are missing")
            self.classes = classes
        loose = list(tables)
        for size in (1, 2, 3):
            fitting = [k for k, table in enumerate(loose) if _fits_window(table, size)]
            self.add_reader(loose.pop(fitting[0]) if fitting else packing.blank_table(size))
        for table in loose:
            gate: cython.int = _gate(table, self.owners[2].has_gates)
            self.readers[self.count].following = self.first_behind[gate]
            self.first_behind[gate] = self.count
            self.add_reader(table)
        self.lowest_bit = [max((gates & -gates).bit_length() - 1, 0) for gates in range(256)]
        self.trigram_gates = 0xFF if self.owners[2].has_gates else 0
        self.always = 1 << ALWAYS if self.first_behind[ALWAYS] else 0
        self.after = max(self.after, BEHIND)
        self.spread_unigrams(changes)

    @cython.cfunc
    def add_reader(self, table: object) -> object:
        reader: cython.pointer[Reader] = cython.address(self.readers[self.count])
        self.count += 1
        self.owners.append(table)
        pilots: cython.const[uint16_t][::1] = table.pilots
        rows: cython.const[uint8_t][:, ::1] = table.rows
        guard: Size = packing.GUARD_ROWS
        reader.index = Index(
            cython.address(pilots[0]),
            pilots.shape[0],
            rows.shape[0] - 2 * guard,
            cython.address(rows[guard - 1, 0]),
            rows.shape[1],
        )
        reader.size, reader.start, reader.width = len(table.shape), table.start, table.width
        reader.compares = table.channel is grams.Channel.SAME
        reader.classifies = table.channel is grams.Channel.CLASSES
        for k, offset in enumerate(table.shape):
            reader.offsets[k] = offset
        first_lane: Size = reader.start + 2 * BEHIND
        reader.window_at = reader.index.stride - reader.width - first_lane
        owned: bytes = bytes(
            [0xFF * (0 <= k - first_lane < reader.width) for k in range(WINDOW_LANES)]
        )
        every_other: uint64_t = 0x00FF00FF00FF00FF
        reader.masks = _spread(owned, Window(every_other, every_other, every_other, every_other))
        if table.reads_padding:
            self.before = max(self.before, (reader.start + reader.width - 3) // 2)
            self.after = max(self.after, -reader.start // 2)

    @cython.cfunc
    def spread_unigrams(self, changes: cython.const[uint32_t][::1]) -> object:
        """Look up every character now, and lay its row out as a window.

        Each also takes out the three rows' zero points, and biases the lanes that just slid in.
        """
        reader: Reader = self.readers[0]
        offset: Window = Window(0, 0, 0, 0)
        offset.far_cuts = offset.far_singles = cython.cast(uint64_t, LANE_BIAS) << 48
        zeros: bytes = bytes([ZERO]) * WINDOW_LANES
        k: Size
        for k in range(3):
            offset = _sum(offset, _spread(zeros, self.readers[k].masks), -1)
        self.unigrams = np.empty((reader.index.slots + 1, 4), np.uint64)
        for k in range(self.unigrams.shape[0]):
            row: Row = reader.index.blank + k * reader.index.stride + reader.window_at
            window: Window = _sum(offset, _spread(row, reader.masks), 1)
            memcpy(
                cython.address(self.unigrams[k, 0]), cython.address(window), cython.sizeof(Window)
            )

        self.pad_unigram = _unigram_slot(reader.index, self.pad * self.factors[0])
        self.letters = np.zeros((CODE_POINTS, 2), np.uint32)
        for k in range(CODE_POINTS):
            slot: uint32_t = _unigram_slot(reader.index, (k ^ changes[k]) * self.factors[0])
            change: uint32_t = changes[k] | IS_SPACE * Py_UNICODE_ISSPACE(k)
            if slot or change:  # pages that stay zero take no memory
                self.letters[k, 0], self.letters[k, 1] = change, slot

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(self, chars: Chars, length: Size, gaps: cython.p_schar) -> cython.int:
        small = cython.declare(uint32_t[SMALL_WORDS])
        memory: cython.p_void = small
        if length > SMALL:
            memory = malloc((length + 2 * PADDING) * PLACE_BYTES)
            if not memory:
                return -1
        scratch: Scratch = _lay_out(memory, length)
        start: Size = 0
        while start < length:
            size: Size = self.fold_run(chars + start, length - start, scratch)
            if _any_open(gaps + start + 1, size - 1):
                self.add_up(size, scratch)
                best_path(scratch.scores, self.transitions, size, gaps + start)
            start += size + 1
        if length > SMALL:
            free(memory)
        return 0

    def scores(self, run: str) -> np.ndarray:
        """The chain's scores for a run, up to its first whitespace."""
        memory: uint32_t[::1] = np.empty((len(run) + 2 * PADDING) * PLACE_BYTES // 4 + 1, np.uint32)
        scratch: Scratch = _lay_out(cython.address(memory[0]), len(run))
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(run)
        size: Size = self.fold_run(chars, len(run), scratch)
        PyMem_Free(chars)
        self.add_up(size, scratch)
        return np.frombuffer(cython.cast(cython.p_char, scratch.scores)[: 4 * size], np.int16)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fold_run(self, chars: Chars, length: Size, scratch: Scratch) -> Size:
        """Fold up to the first whitespace, and return how far that is."""
        letters: Symbols = cython.address(self.letters[0, 0])
        i: Size
        for i in range(length):
            code: Size = chars[i]
            if letters[2 * code] & IS_SPACE:
                return i
            scratch.symbols[i], scratch.unigrams[i] = (
                code ^ letters[2 * code],
                letters[2 * code + 1],
            )
        return length

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_up(self, size: Size, scratch: Scratch) -> cython.void:
        i: Size
        for i in range(PADDING // 4):
            scratch.symbols[i - PADDING // 4] = self.pad
            scratch.unigrams[i - PADDING // 4] = scratch.unigrams[size + i] = self.pad_unigram
        for i in range(PADDING):
            scratch.symbols[size + i] = self.pad
        self.slide(size, scratch)
        for i in range(-self.before, size + self.after):
            if scratch.gates[i]:
                self.add_loose(scratch.gates[i], scratch.symbols + i, scratch.scores + 2 * i)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slide(self, size: Size, scratch: Scratch) -> cython.void:
        """Set the scores from the window's three tables, and the gates."""
        probes = cython.declare(Probe[BLOCK])
        unigrams: cython.pointer[Window] = cython.cast(
            cython.pointer[Window], cython.address(self.unigrams[0, 0])
        )
        bigrams: cython.pointer[Reader] = cython.address(self.readers[1])
        trigrams: cython.pointer[Reader] = cython.address(self.readers[2])
        bias: uint64_t = LANE_BIAS * cython.cast(uint64_t, 0x0001000100010001)
        window: Window = Window(bias, bias >> 16, bias, bias >> 16)
        added: Window = window
        i: Size
        first: Size = -self.before
        while first <= size:
            count: Size = min(BLOCK, size + 1 - first)
            # Ask memory for every row of the block before reading any.
            for i in range(count):
                at: Symbols = scratch.symbols + first + i
                key: uint64_t = at[0] * self.factors[0] + at[1] * self.factors[1]
                prefetch(unigrams + scratch.unigrams[first + i])
                probes[i].bigram = _probe(bigrams.index, key)
                probes[i].trigram = _probe(trigrams.index, key + at[2] * self.factors[2])
            for i in range(count):
                bigram: Row = _confirmed(bigrams.index, probes[i].bigram)
                trigram: Row = _confirmed(trigrams.index, probes[i].trigram)
                added = unigrams[scratch.unigrams[first + i]]
                added = _sum(added, _spread(bigram + bigrams.window_at, bigrams.masks), 1)
                added = _sum(added, _spread(trigram + trigrams.window_at, trigrams.masks), 1)
                window = _emit(_sum(window, added, 1), self.step, scratch.scores + 2 * (first + i))
                scratch.gates[first + i] = trigram[2] & self.trigram_gates | self.always
            first += count
        # From the end of the run on, all n-grams are padding, and all rows the same.
        for i in range(size + 1, size + self.after):
            window = _emit(_sum(window, added, 1), self.step, scratch.scores + 2 * i)
            scratch.gates[i] = scratch.gates[size]
        if self.first_behind[NEXT_IS_SAME] or self.first_behind[SECOND_IS_SAME]:
            _gate_repeats(scratch.symbols, size, scratch.gates)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_loose(self, gates: cython.int, at: Symbols, scores: cython.p_short) -> cython.void:
        lane: Size
        while gates:
            gate: cython.int = self.lowest_bit[gates]
            gates ^= 1 << gate
            number: Size = self.first_behind[gate]
            while number:
                reader: cython.pointer[Reader] = cython.address(self.readers[number])
                row: Row = _confirmed(reader.index, _probe(reader.index, self.key(reader, at)))
                if row != reader.index.blank:
                    row += reader.index.stride - reader.width
                    for lane in range(reader.width):
                        scores[reader.start + lane] += (row[lane] - ZERO) * self.step
                number = reader.following

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self, reader: cython.pointer[Reader], at: Symbols) -> uint64_t:
        key: uint64_t = 0
        same: cython.bint = at[0] != self.pad
        k: Size
        for k in range(reader.size):
            symbol: uint32_t = at[reader.offsets[k]]
            key += (self.classes[symbol] if reader.classifies else symbol) * self.factors[k]
            same &= symbol == at[0]
        return same * self.factors[0] if reader.compares else key


def _fits_window(table: packing.PackedTable, size: int) -> bool:
    return (
        (table.channel, table.shape) == (grams.Channel.CHARS, tuple(range(size)))
        and 0 <= table.start + 2 * BEHIND <= WINDOW_LANES - table.width
    )  # fmt: skip


def _gate(table: packing.PackedTable, trigrams_have_gates: bool) -> int:
    if table.channel is grams.Channel.SAME and table.shape in ((0, 1), (0, 2)):
        return NEXT_IS_SAME if table.shape[1] == 1 else SECOND_IS_SAME
    gate = packing.trigram_gate(table)
    return gate if trigrams_have_gates and gate is not None else ALWAYS


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lay_out(memory: cython.p_void, length: Size) -> Scratch:
    places: Size = length + 2 * PADDING
    words: Symbols = cython.cast(Symbols, memory) + PADDING
    return Scratch(
        words,
        words + places,
        cython.cast(cython.p_short, words + 2 * places),
        cython.cast(cython.pointer[uint8_t], words + 3 * places - PADDING) + PADDING,
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _any_open(gaps: cython.p_schar, count: Size) -> cython.bint:
    i: Size
    for i in range(count):  # noqa: SIM110
        if JOIN < gaps[i] < CUT:
            return True
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gate_repeats(symbols: Symbols, size: Size, gates: cython.pointer[uint8_t]) -> cython.void:
    i: Size
    for i in range(size - 1):
        if symbols[i] == symbols[i + 1]:
            gates[i] |= 1 << NEXT_IS_SAME
        if symbols[i] == symbols[i + 2]:
            gates[i] |= 1 << SECOND_IS_SAME


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _probe(index: Index, key: uint64_t) -> Candidate:
    """The only row that can be the key's, on its way from memory."""
    pilot: uint16_t = index.pilots[bucket_of(key, index.buckets)]
    offset: Size = (1 + slot_of(key, pilot, index.slots)) * index.stride
    prefetch(index.blank + offset)
    return Candidate(offset, fingerprint_of(key))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _confirmed(index: Index, candidate: Candidate) -> Row:
    """The row if it is the key's, else the blank one. A branch here would be a coin toss."""
    stored: uint16_t = 0
    memcpy(cython.address(stored), index.blank + candidate.offset, 2)
    return index.blank + (candidate.offset & -cython.cast(Size, stored == candidate.fingerprint))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _unigram_slot(index: Index, key: uint64_t) -> uint32_t:
    row: Row = _confirmed(index, _probe(index, key))
    return 0 if row == index.blank else (row - index.blank) // index.stride


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spread(lanes: Row, masks: Window) -> Window:
    """Sixteen bytes, a cut and a single in turn, widened to a window and masked."""
    near: uint64_t = 0
    far: uint64_t = 0
    memcpy(cython.address(near), lanes, 8)
    memcpy(cython.address(far), lanes + 8, 8)
    return Window(
        near & masks.cuts,
        far & masks.far_cuts,
        near >> 8 & masks.singles,
        far >> 8 & masks.far_singles,
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _sum(a: Window, b: Window, sign: cython.longlong) -> Window:
    return Window(
        a.cuts + sign * b.cuts,
        a.far_cuts + sign * b.far_cuts,
        a.singles + sign * b.singles,
        a.far_singles + sign * b.far_singles,
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _emit(window: Window, step: cython.int, scores: cython.p_short) -> Window:
    """Store the two lanes that no later n-gram reaches, and slide past them."""
    scores[-2 * BEHIND] = (window.cuts - LANE_BIAS) * step
    scores[-2 * BEHIND + 1] = (window.singles - LANE_BIAS) * step
    return Window(
        window.cuts >> 16 | window.far_cuts << 48,
        window.far_cuts >> 16,
        window.singles >> 16 | window.far_singles << 48,
        window.far_singles >> 16,
    )
