"""The decoder: for each character, a row from each table, summed into the chain's scores.

The rows of the character, bigram and trigram that start at a place are added to a window, which
then slides on by one character. The window is two 64-bit words of 16-bit lanes, one for cuts and
one for singles, so a row takes a few integer steps on any little-endian CPU. Every other table is
*loose*: read a lane at a time, and only at the places where its gate is open.
"""

from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.crf._decoder import (
    ALWAYS,
    BIAS,
    BLOCK,
    CODE_POINTS,
    FOURGRAM_LANES,
    IS_SPACE,
    LAST_SPACE,
    MAX_TABLES,
    NEXT_IS_SAME,
    PADDING,
    ROW_GATES,
    SECOND_IS_SAME,
    SMALL,
    SMALL_WORDS,
    Py_UNICODE_ISSPACE,
)
from cython.cimports.crfseg.crf.rows import (
    FIRST_LANE,
    GATES,
    ZERO,
    Index,
    Row,
    belongs_to,
    cuts_of,
    fetch,
    last_lanes,
    pilot_of,
    row_number,
    singles_of,
)
from cython.cimports.crfseg.lattice.chain import CERTAIN, best_path, cut_odds, word_factors
from cython.cimports.crfseg.lattice.markers import Grounds, LatticeMarker, ModelMarker
from cython.cimports.crfseg.support.kernels import Chars, Size, prefetch
from cython.cimports.crfseg.text.marker import CUT, JOIN
from cython.cimports.crfseg.text.slicing import CLAUSE
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset

from crfseg.crf import packing
from crfseg.text import folding, grams

# A folded character, and where its `Unigram` is.
Letter = cython.struct(code=uint32_t, unigram=uint32_t)
Letters = cython.typedef(cython.pointer[Letter])
# `cuts` are the four from the character on, and `singles` the four from the one before it.
Unigram = cython.struct(
    cuts=uint64_t,
    singles=uint64_t,
    cut_one_back=uint16_t,
    cut_two_back=uint16_t,
    single_two_back=uint16_t,
)
# The bigram and the trigram that start at a character.
Place = cython.struct(pair=uint64_t, triple=uint64_t, bigram=Row, trigram=Row)
Places = cython.typedef(cython.pointer[Place])
Loose = cython.struct(
    index=Index,
    offsets=Size[8],
    size=Size,
    compares=cython.bint,
    classifies=cython.bint,
    start=Size,
    width=Size,
    following=Size,  # the next table behind the same gate, or 0
)
# For one sentence. `gated` lists the places whose trigram opened gates, with those in the low bits.
Scratch = cython.struct(letters=Letters, scores=cython.p_short, gated=cython.pointer[Size])


@cython.final
@cython.cclass
class CrfDecoder(ModelMarker):
    """A marker that decides every open gap. Text between whitespace is a sentence of its own."""

    factors: uint64_t[8]
    bigrams: Index
    trigrams: Index
    fourgrams: Index  # without slots, unless they have just the usual lanes
    row_gates: uint8_t
    step: cython.int
    transitions: cython.int[8]
    pad: Letter
    tail: uint16_t[4]  # what the padding after a text adds to its last four scores
    before: Size  # how far into the padding n-grams start that reach the text
    after: Size
    reach: Size
    lead: Size  # how far before a gap, and after it, rows of the window or its gates start
    lag: Size
    letters: Letters  # by code point, with the code as its difference from that
    unigrams: cython.pointer[Unigram]
    classes: cython.const[uint8_t][::1]
    first_behind: Size[8]  # for each gate, a table of `loose`, or 0
    last_gap: Size[8]  # for each gate, how far on its rows reach
    first_gap: Size  # how far back those of any gate reach
    loose: Loose[MAX_TABLES]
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
        if len(tables) >= MAX_TABLES:
            raise ValueError("too many tables")
        self.owners, self.step, self.transitions = [], step, list(transitions)
        self.factors = grams.MULTIPLIERS.tolist()
        self.before, self.after, self.reach = 2, 2, 3
        windowed = {len(table.shape): table for table in tables if table.is_windowed}
        unigrams, bigrams, trigrams = [windowed.get(n) or packing.blank_table(n) for n in (1, 2, 3)]
        self.bigrams, self.trigrams = self.index(bigrams), self.index(trigrams)
        self.row_gates = (1 << ROW_GATES) - 1 if trigrams.has_gates else 0
        self.spread_unigrams(self.index(unigrams), changes)
        for number, table in enumerate(tables, 1):
            if not self.fourgrams.slots and self.suits_fourgrams(table):
                self.fourgrams = self.index(table)
            elif not table.is_windowed:
                self.add_loose(number, table, classes)
        self.lead = max([FOURGRAM_LANES // 2] + [self.last_gap[gate] for gate in range(ROW_GATES)])
        self.lag = max(2, -self.first_gap)

    @cython.cfunc
    def suits_fourgrams(self, table: packing.PackedTable) -> cython.bint:
        lanes = table.start, table.width, table.has_gates
        return _gate(table, self.row_gates) == 0 and lanes == (0, FOURGRAM_LANES, False)

    @cython.cfunc
    def index(self, table: object) -> Index:
        self.owners.append(table)
        pilots: cython.const[uint16_t][::1] = table.pilots
        rows: cython.const[uint8_t][:, ::1] = table.rows
        return Index(
            cython.address(pilots[0]),
            pilots.shape[0],
            cython.address(rows[0, 0]),
            rows.shape[0] - 1,
            rows.shape[1],
        )

    @cython.cfunc
    def add_loose(self, number: Size, table: packing.PackedTable, classes: object) -> None:
        loose: cython.pointer[Loose] = cython.address(self.loose[number])
        loose.index = self.index(table)
        loose.size, loose.start, loose.width = len(table.shape), table.start, table.width
        for k, offset in enumerate(table.shape):
            loose.offsets[k] = offset
        loose.compares = table.channel is grams.Channel.SAME
        loose.classifies = table.channel is grams.Channel.CLASSES
        if loose.classifies:
            if classes is None:
                raise ValueError("the character classes are missing")
            self.classes = classes
        gate: Size = _gate(table, self.row_gates)
        loose.following, self.first_behind[gate] = self.first_behind[gate], number
        self.first_gap = min(self.first_gap, loose.start >> 1)
        self.last_gap[gate] = max(self.last_gap[gate], (loose.start + loose.width) >> 1)
        self.reach = max(self.reach, max(table.shape))
        if table.reads_padding:
            self.before = max(self.before, (loose.start + loose.width - 3) // 2)
            self.after = max(self.after, -loose.start // 2)

    @cython.cfunc
    def spread_unigrams(self, index: Index, changes: cython.const[uint32_t][::1]) -> None:
        """Look up every character now, and lay its row out for the window.

        Each also takes out the zero points of all three rows, puts BIAS into the lanes that have
        just slid in, and takes it from those that slide out.
        """
        memory: uint8_t[::1] = np.empty((index.slots + 1) * cython.sizeof(Unigram), np.uint8)
        self.unigrams = cython.cast(cython.pointer[Unigram], cython.address(memory[0]))
        zeros: uint64_t = ZERO * cython.cast(uint64_t, 0x0001000100010001)
        incoming: uint64_t = cython.cast(uint64_t, BIAS) << 48
        k: Size
        for k in range(cython.cast(Size, index.slots) + 1):
            row: Row = index.blank + k * index.stride
            rest: uint64_t = last_lanes(row + index.stride)
            self.unigrams[k] = Unigram(
                cuts_of(rest) - 3 * zeros + incoming,
                singles_of(rest) - 3 * zeros + ZERO + incoming,
                row[FIRST_LANE + 2] - 2 * ZERO - BIAS,
                row[FIRST_LANE] - ZERO,
                row[FIRST_LANE + 1] - ZERO - BIAS,
            )

        letters: uint32_t[:, ::1] = np.zeros((CODE_POINTS, 2), np.uint32)
        self.letters = cython.cast(Letters, cython.address(letters[0, 0]))
        for k in range(CODE_POINTS):
            unigram: uint32_t = _found_number(index, (k ^ changes[k]) * self.factors[0])
            change: uint32_t = changes[k] | IS_SPACE * (k <= LAST_SPACE and Py_UNICODE_ISSPACE(k))
            if unigram or change:  # pages that stay zero take no memory
                self.letters[k] = Letter(change, unigram)
        self.pad.code = ord(folding.PAD)
        self.pad.unigram = _found_number(index, self.pad.code * self.factors[0])
        self.owners += [memory, letters]

        pad: Unigram = self.unigrams[self.pad.unigram]
        row = _row(self.bigrams, self.pad.code * (self.factors[0] + self.factors[1]))
        self.tail[0], self.tail[1] = pad.cut_two_back, pad.single_two_back
        self.tail[2] = pad.cut_one_back + row[FIRST_LANE] + pad.cut_two_back
        self.tail[3] = pad.singles + row[FIRST_LANE + 1] + pad.single_two_back

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def decide(
        self,
        chars: Chars,
        length: Size,
        gaps: cython.p_schar,
        marker: LatticeMarker,
        odds: cython.p_short,
        confidences: cython.p_float,
        grounds: cython.pointer[Grounds],
    ) -> cython.int:
        small = cython.declare(uint64_t[SMALL_WORDS])
        memory: cython.pointer[uint64_t] = small
        if length > SMALL:
            memory = cython.cast(cython.pointer[uint64_t], malloc(8 * _scratch_words(length)))
            if not memory:
                return -1
        scratch: Scratch = _lay_out(memory, length)
        scores: cython.p_short = scratch.scores
        failed: cython.int = 0
        i: Size
        for i in range(length + 1 if odds else 0):
            odds[i] = CERTAIN if gaps[i] == CUT else -CERTAIN
        for i in range(length if confidences else 0):
            confidences[i] = 1
        gap: Size = _next_open(gaps, 1, length)
        while gap < length:
            start: Size = gap
            while start and not self.letters[chars[start - 1]].code & IS_SPACE:
                start -= 1
            size: Size = self.fold_sentence(chars + start, length - start, scratch.letters)
            own: cython.p_schar = gaps + start
            # A sentence often starts or ends with a Latin word or a number, which needs no scores.
            first: Size = gap - start
            last: Size = size - 1
            while last > first and not JOIN < own[last] < CUT:
                last -= 1
            if size > 1:
                self.add_up(size, scratch, own, first, last)
                if odds:
                    failed |= cut_odds(scores, self.transitions, size, own, odds + start)
                if marker is not None:
                    failed |= marker.mark(chars + start, size, scores, self.transitions, own)
                if grounds:
                    memcpy(grounds.scores + 2 * start, scores, 4 * size)
                    memcpy(grounds.constraints + start, own, size)
                # The letters have been read, so their memory can keep the constraints.
                kept: cython.p_schar = cython.cast(cython.p_schar, scratch.letters)
                if confidences:
                    memcpy(kept, own, size)
                # A transition spans three gaps.
                first, last = max(first - 3, 0), min(last + 3, size)
                best_path(scores + 2 * first, self.transitions, last - first, own + first)
                if confidences:
                    failed |= word_factors(
                        scores, self.transitions, size, kept, own, confidences + start
                    )
            gap = _next_open(gaps, start + size + 1, length)
        if length > SMALL:
            free(memory)
        return failed

    def scores(self, sentence: str) -> np.ndarray:
        """The chain's scores for a sentence, up to its first whitespace."""
        memory: uint64_t[::1] = np.empty(_scratch_words(len(sentence)), np.uint64)
        scratch: Scratch = _lay_out(cython.address(memory[0]), len(sentence))
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(sentence)
        size: Size = self.fold_sentence(chars, len(sentence), scratch.letters)
        PyMem_Free(chars)
        all_open: bytes = bytes(size + 1)
        self.add_up(size, scratch, cython.cast(cython.p_schar, all_open), 0, size)
        return np.frombuffer(cython.cast(cython.p_char, scratch.scores)[: 4 * size], np.int16)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fold_sentence(self, chars: Chars, length: Size, folded: Letters) -> Size:
        """Fold up to the first whitespace, and return how far that is."""
        letters: Letters = self.letters
        i: Size
        for i in range(length):
            code: uint32_t = chars[i]
            letter: Letter = letters[code]
            if letter.code & IS_SPACE:
                return i
            folded[i] = Letter(letter.code ^ code, letter.unigram)
        return length

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_up(
        self, size: Size, scratch: Scratch, gaps: cython.p_schar, first: Size, last: Size
    ) -> cython.void:
        """Score the open gaps, which lie from `first` to `last`. Other scores may be wrong."""
        letters: Letters = scratch.letters
        i: Size
        k: Size
        gate: Size
        for i in range(self.before):
            letters[-1 - i] = self.pad
        for i in range(self.after + self.reach):
            letters[size + i] = self.pad
        start: Size = max(first - self.lead, -2)
        end: Size = min(last + self.lag + 1, size)
        if start > 2:
            memset(scratch.scores, 0, 4 * start)
        if end < size:
            memset(scratch.scores + 2 * end, 0, 4 * (size - end))
        gap: Size = max(first, 1)
        opened: Size = self.slide(start, end, scratch)
        if self.fourgrams.slots:
            opened = self.add_fourgrams(opened, scratch)
        for k in range(opened):
            i = scratch.gated[k] >> ROW_GATES
            gap = _next_open(gaps, max(gap, i + self.first_gap), size)
            if gap >= size:
                break
            for gate in range(ROW_GATES):
                if scratch.gated[k] >> gate & 1 and gap <= i + self.last_gap[gate]:
                    self.open_gate(gate, letters + i, scratch.scores + 2 * i)
        for gate in range(NEXT_IS_SAME, SECOND_IS_SAME + 1):
            gap = 1
            distance: Size = 1 if gate == NEXT_IS_SAME else 2
            for i in range(size - 1 if self.first_behind[gate] else 0):
                if letters[i].code == letters[i + distance].code:
                    gap = _next_open(gaps, max(gap, i + self.first_gap), size)
                    if gap < size and gap <= i + self.last_gap[gate]:
                        self.open_gate(gate, letters + i, scratch.scores + 2 * i)
        if self.first_behind[ALWAYS]:
            for i in range(-self.before, size + self.after):
                self.open_gate(ALWAYS, letters + i, scratch.scores + 2 * i)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def slide(self, first: Size, end: Size, scratch: Scratch) -> Size:
        """Set scores from the window's rows at some places. Returns how many opened gates."""
        places = cython.declare(Place[BLOCK])
        cuts: uint64_t = BIAS * cython.cast(uint64_t, 0x000100010001)
        singles: uint64_t = cuts
        # The lanes that have slid out, and that the rows of the next two characters still reach.
        cut_one_back: uint16_t = 0
        cut_two_back: uint16_t = 0
        single_two_back: uint16_t = 0
        gated: cython.pointer[Size] = scratch.gated
        scores: cython.p_short = scratch.scores + 2 * (first - 2)
        letters: Letters = scratch.letters + first
        # Locals, since the compiler must fear that a store changes the decoder.
        bigrams: Index = self.bigrams
        trigrams: Index = self.trigrams
        unigrams: cython.pointer[Unigram] = self.unigrams
        step: cython.int = self.step
        row_gates: Size = self.row_gates
        i: Size
        while first < end:
            count: Size = min(BLOCK, end - first)
            self.look_up(letters, count, places)
            for i in range(count):
                place: Places = places + i
                unigram: cython.pointer[Unigram] = unigrams + letters[i].unigram
                bigram: Row = _checked(bigrams, place.bigram, place.pair)
                trigram: Row = _checked(trigrams, place.trigram, place.triple)
                pair: uint64_t = last_lanes(bigram + bigrams.stride)
                # A trigram has no lane for the single before it.
                triple: uint64_t = last_lanes(trigram + trigrams.stride) >> 8 << 8
                cuts += unigram.cuts + cuts_of(pair) + cuts_of(triple)
                singles += unigram.singles + singles_of(pair) + singles_of(triple)
                scores[2 * i] = (cut_two_back + unigram.cut_two_back) * step
                scores[2 * i + 1] = (single_two_back + unigram.single_two_back) * step
                cut_two_back = cut_one_back + unigram.cut_one_back + bigram[FIRST_LANE]
                cut_one_back, single_two_back = cuts, singles
                cuts >>= 16
                singles >>= 16
                gates: Size = trigram[GATES] & row_gates
                gated[0] = (first + i) * (1 << ROW_GATES) + gates
                gated += gates != 0
            first += count
            letters += count
            scores += 2 * count
        scores[0] = (cut_two_back + self.tail[0]) * step
        scores[1] = (single_two_back + self.tail[1]) * step
        scores[2] = (cut_one_back + self.tail[2]) * step
        scores[3] = (singles + self.tail[3]) * step
        return gated - scratch.gated

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def look_up(self, letters: Letters, count: Size, places: Places) -> cython.void:
        """Ask memory for every pilot of a block, then for every row, before any is read."""
        bigrams: Index = self.bigrams
        trigrams: Index = self.trigrams
        i: Size
        for i in range(count):
            pair: uint64_t = letters[i].code * self.factors[0]
            pair += letters[i + 1].code * self.factors[1]
            triple: uint64_t = pair + letters[i + 2].code * self.factors[2]
            places[i].pair, places[i].triple = pair, triple
            prefetch(self.unigrams + letters[i].unigram)
            prefetch(pilot_of(bigrams, pair))
            prefetch(pilot_of(trigrams, triple))
        for i in range(count):
            places[i].bigram = fetch(bigrams, row_number(bigrams, places[i].pair))
            places[i].trigram = fetch(trigrams, row_number(trigrams, places[i].triple))
        # A clause has nothing to do while a 4-gram's row comes, so it does not wait for the gates.
        if count <= CLAUSE and self.fourgrams.slots:
            for i in range(2, count - 3):  # the others read padding
                key: uint64_t = places[i].triple + letters[i + 3].code * self.factors[3]
                fetch(self.fourgrams, row_number(self.fourgrams, key))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_fourgrams(self, opened: Size, scratch: Scratch) -> Size:
        """Add the 4-grams' rows, with no branch on their gate. Returns how many places remain."""
        keys = cython.declare(uint64_t[BLOCK])
        rows = cython.declare(Row[BLOCK])
        lanes = cython.declare(uint8_t[FOURGRAM_LANES])
        index: Index = self.fourgrams
        has_loose: Size = self.first_behind[0] != 0
        kept: Size = 0
        k: Size
        lane: Size
        first: Size = 0
        while first < opened:
            count: Size = min(BLOCK, opened - first)
            for k in range(count):
                at: Letters = scratch.letters + (scratch.gated[first + k] >> ROW_GATES)
                keys[k] = at[0].code * self.factors[0] + at[1].code * self.factors[1]
                keys[k] += at[2].code * self.factors[2] + at[3].code * self.factors[3]
                rows[k] = fetch(index, row_number(index, keys[k]))
            for k in range(count):
                gates: Size = scratch.gated[first + k]
                step: cython.short = self.step * (belongs_to(rows[k], keys[k]) & gates)
                scores: cython.p_short = scratch.scores + 2 * (gates >> ROW_GATES)
                memcpy(lanes, rows[k] + FIRST_LANE, FOURGRAM_LANES)
                for lane in range(FOURGRAM_LANES):
                    scores[lane] += (lanes[lane] - ZERO) * step
                scratch.gated[kept] = gates
                kept += (gates & ((1 << ROW_GATES) - 2 + has_loose)) != 0
            first += count
        return kept

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def open_gate(self, gate: Size, at: Letters, scores: cython.p_short) -> cython.void:
        """Add the rows of the loose tables behind a gate."""
        lane: Size
        number: Size = self.first_behind[gate]
        while number:
            table: cython.pointer[Loose] = cython.address(self.loose[number])
            row: Row = _row(table.index, self.key(table, at))
            if row != table.index.blank:
                row += table.index.stride - table.width
                for lane in range(table.width):
                    scores[table.start + lane] += (row[lane] - ZERO) * self.step
            number = table.following

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def key(self, table: cython.pointer[Loose], at: Letters) -> uint64_t:
        key: uint64_t = 0
        same: cython.bint = at[0].code != self.pad.code
        k: Size
        for k in range(table.size):
            code: uint32_t = at[table.offsets[k]].code
            key += (self.classes[code] if table.classifies else code) * self.factors[k]
            same &= code == at[0].code
        return same * self.factors[0] if table.compares else key


def _gate(table: packing.PackedTable, rows_have_gates: int) -> int:
    if table.channel is grams.Channel.SAME and table.shape in ((0, 1), (0, 2)):
        return NEXT_IS_SAME if table.shape[1] == 1 else SECOND_IS_SAME
    gate = packing.trigram_gate(table)
    return ALWAYS if gate is None or table.reads_padding or not rows_have_gates else gate


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _scratch_words(length: Size) -> Size:
    return 3 * (length + 2 * PADDING)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _lay_out(memory: cython.pointer[uint64_t], length: Size) -> Scratch:
    places: Size = length + 2 * PADDING
    return Scratch(
        cython.cast(Letters, memory + PADDING),
        cython.cast(cython.p_short, memory + places + PADDING),
        cython.cast(cython.pointer[Size], memory + 2 * places),
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _next_open(gaps: cython.p_schar, gap: Size, length: Size) -> Size:
    while gap < length and not JOIN < gaps[gap] < CUT:
        gap += 1
    return gap


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _checked(index: Index, row: Row, key: uint64_t) -> Row:
    return row if belongs_to(row, key) else index.blank


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _row(index: Index, key: uint64_t) -> Row:
    """The key's row, or else the blank one."""
    return _checked(index, index.blank + row_number(index, key) * index.stride, key)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _found_number(index: Index, key: uint64_t) -> uint32_t:
    number: uint64_t = row_number(index, key)
    return number * belongs_to(index.blank + number * index.stride, key)
