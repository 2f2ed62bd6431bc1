"""The features of a region's words and pairs of words, for both training and use."""

import cython
import numpy as np
from cython.cimports.crfseg.crf.rows import Index, Row, belongs_to, fetch, pilot_of, row_number
from cython.cimports.crfseg.reranking.features import (
    CLUSTER,
    GOLD,
    GOLD_SPLIT,
    LISTS,
    NEIGHBOURS,
    OWN_FEATURES,
    RAW,
    Pair,
    Word,
)
from cython.cimports.crfseg.reranking.rivals import Region, next_region
from cython.cimports.crfseg.reranking.window import (
    ONE,
    Py_UNICODE_ISSPACE,
    describe_repeats,
    odds_at,
    odds_inside,
)
from cython.cimports.crfseg.support.kernels import Chars, Size, prefetch
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint32_t, uint64_t

from crfseg.reranking import lexicon
from crfseg.reranking.window import REPEAT_NAMES
from crfseg.text import grams
from crfseg.text.folding import Folding

WORD_FEATURES = (
    *(f"size {size}" for size in range(1, 5)),
    *("odds before", "odds after", "odds inside"),
    *("gold", "raw", "gold split", "raw split", "in gold", "in raw"),
    *(f"list {number}" for number in range(8)),
    *(f"{edge} {kind}" for edge in ("starts", "ends") for kind in ("words", "names", "foreign")),
    *("first alone", "last alone", "second ends names"),
    *REPEAT_NAMES,
)
PAIR_FEATURES = (
    *(f"{side} {it}" for side in ("left", "right") for it in ("size 1", "size 2", "gold", "raw")),
    *("opens", "closes", "odds", "affinity", "gold", "raw", "in gold", "in raw"),
)

_FIRST_HAN = cython.declare(uint32_t, lexicon.FIRST_HAN)
_OTHER_CHARACTER = cython.declare(uint32_t, lexicon.CHARACTERS - 1)
_SLOT_SHIFT = cython.declare(cython.int, 64 - lexicon.SLOT_BITS)
_FACTORS = cython.declare(uint64_t[8], grams.MULTIPLIERS.tolist())


@cython.final
@cython.cclass
class Describer:
    """Makes each `Description` in three calls, between which a caller can let memory catch up."""

    def __init__(self, known: lexicon.Lexicon, folding: Folding) -> None:
        if not known.fits():
            raise ValueError("the lexicon's arrays have the wrong shapes")
        self.lexicon, self.changes = known, folding.changes
        self.words = _index(known.word_pilots, known.word_rows)
        self.pairs = _index(known.pair_pilots, known.pair_rows)
        self.characters, self.affinities = known.characters, known.affinities
        self.line_end = span_keys(folding.codes("\n"), np.array([0]), np.array([1]))[0]

    def find(self, window, found):  # type: ignore[no-untyped-def]
        """List the words and pairs of the window's next region. False if there is none."""
        region: cython.pointer[Region] = cython.address(found.region)
        if not next_region(window, region):
            return False
        start: Size = region.bounds[0]
        end: Size = region.bounds[region.size - 1]
        before: Size = max(start - 1, 0)
        while before and window.gaps[before] != CUT:
            before -= 1
        after: Size = min(end + 1, window.length)
        while after < window.length and window.gaps[after] != CUT:
            after += 1
        found.word_count = found.pair_count = 0
        self.add_word(window, found, before, start)
        self.add_word(window, found, end, after)
        rival: cython.int
        k: cython.int
        for rival in range(region.rivals):
            first: Size = start
            left: cython.int = 0
            size: cython.int = 0
            for k in range(1, region.size):
                if region.cuts[rival] >> k & 1:
                    right: cython.int = self.add_word(window, found, first, region.bounds[k])
                    found.paths[rival][size] = self.add_pair(found, left, right)
                    first, left, size = region.bounds[k], right, size + 1
            found.paths[rival][size] = self.add_pair(found, left, 1)
            found.sizes[rival] = size + 1
        return True

    def fetch_rows(self, found):  # type: ignore[no-untyped-def]
        """Ask memory for their rows."""
        k: cython.int
        for k in range(found.word_count):
            found.words[k].row = fetch(self.words, row_number(self.words, found.words[k].key))
        for k in range(found.pair_count):
            found.pairs[k].row = fetch(self.pairs, row_number(self.pairs, found.pairs[k].key))

    def describe(self, window, found):  # type: ignore[no-untyped-def]
        k: cython.int
        for k in range(found.word_count):
            word: cython.pointer[Word] = found.words + k
            word.row = word.row if belongs_to(word.row, word.key) else self.words.blank
            if k >= NEIGHBOURS:
                self.describe_word(window, word)
                is_new: cython.bint = not word.row[GOLD] | word.row[GOLD_SPLIT]
                rest: cython.p_short = word.features + OWN_FEATURES
                describe_repeats(window, word.start, word.end - word.start, is_new, rest)
        for k in range(found.pair_count):
            pair: cython.pointer[Pair] = found.pairs + k
            pair.row = pair.row if belongs_to(pair.row, pair.key) else self.pairs.blank
            self.describe_pair(window, found, pair)

    def add_word(self, window, found, start, end):  # type: ignore[no-untyped-def]
        """The word's number. Whitespace, and the nothing past a window's ends, are a line end."""
        number: cython.int
        for number in range(NEIGHBOURS, found.word_count):
            if found.words[number].start == start and found.words[number].end == end:
                return number
        word: cython.pointer[Word] = found.words + found.word_count
        if start == end or Py_UNICODE_ISSPACE(window.chars[start]):
            word.start, word.end, word.key = start, start + (start < end), self.line_end
        else:
            word.start, word.end = start, end
            word.key = _key(window.chars + start, end - start, cython.address(self.changes[0]))
        prefetch(pilot_of(self.words, word.key))
        found.word_count += 1
        return found.word_count - 1

    def add_pair(self, found, left, right):  # type: ignore[no-untyped-def]
        number: cython.int
        for number in range(found.pair_count):
            if found.pairs[number].left == left and found.pairs[number].right == right:
                return number
        pair: cython.pointer[Pair] = found.pairs + found.pair_count
        pair.left, pair.right = left, right
        pair.key = found.words[left].key * _FACTORS[0] + found.words[right].key * _FACTORS[1]
        prefetch(pilot_of(self.pairs, pair.key))
        found.pair_count += 1
        return found.pair_count - 1

    def describe_word(self, window, word):  # type: ignore[no-untyped-def]
        """Fill the WORD_FEATURES, up to those of the repeats."""
        features: cython.p_short = word.features
        row: Row = word.row
        size: Size = word.end - word.start
        first: Row = self.character(window.chars[word.start])
        second: Row = self.character(window.chars[word.start + (size > 1)])
        last: Row = self.character(window.chars[word.end - 1])
        k: cython.int
        for k in range(4):
            features[k] = ONE * (size == k + 1)
            features[7 + k] = row[GOLD + k]
        features[4], features[5] = odds_at(window, word.start), odds_at(window, word.end)
        features[6] = odds_inside(window, word.start, word.end)
        features[11], features[12] = ONE * (row[GOLD] > 0), ONE * (row[RAW] > 0)
        for k in range(8):
            features[13 + k] = ONE * (row[LISTS] >> k & 1)
        for k in range(3):
            features[21 + k], features[24 + k] = first[k], last[3 + k]
        features[27], features[28] = first[6], last[6]
        features[29] = second[4]

    def describe_pair(self, window, found, pair):  # type: ignore[no-untyped-def]
        """Fill the PAIR_FEATURES, and the slots: each word with the other, or with its cluster."""
        features: cython.p_short = pair.features
        left: cython.pointer[Word] = found.words + pair.left
        right: cython.pointer[Word] = found.words + pair.right
        k: cython.int
        for k in range(2):
            word: cython.pointer[Word] = right if k else left
            size: Size = word.end - word.start
            features[4 * k], features[4 * k + 1] = ONE * (size <= 1), ONE * (size == 2)
            features[4 * k + 2], features[4 * k + 3] = word.row[GOLD], word.row[RAW]
        features[8], features[9] = ONE * (pair.left < NEIGHBOURS), ONE * (pair.right < NEIGHBOURS)
        features[10] = odds_at(window, right.start)
        features[11] = self.affinities[left.row[CLUSTER], right.row[CLUSTER]]
        features[12], features[13] = pair.row[GOLD], pair.row[RAW]
        features[14], features[15] = ONE * (pair.row[GOLD] > 0), ONE * (pair.row[RAW] > 0)
        pair.slots[0] = pair.key >> _SLOT_SHIFT
        pair.slots[1] = (left.key + right.row[CLUSTER]) * _FACTORS[2] >> _SLOT_SHIFT
        pair.slots[2] = (right.key + left.row[CLUSTER]) * _FACTORS[3] >> _SLOT_SHIFT
        pair.slots[3] = right.key * _FACTORS[4] >> _SLOT_SHIFT

    def character(self, code):  # type: ignore[no-untyped-def]
        place: uint32_t = (code ^ self.changes[code]) - _FIRST_HAN
        return cython.address(self.characters[min(place, _OTHER_CHARACTER), 0])


def span_keys(
    codes: cython.const[uint32_t][::1],
    starts: cython.const[Size][::1],
    ends: cython.const[Size][::1],
) -> np.ndarray:
    """The key of each span of some folded characters, by which a lexicon finds it."""
    keys: uint64_t[::1] = np.empty(min(starts.shape[0], ends.shape[0]), np.uint64)
    k: Size
    for k in range(keys.shape[0]):
        if not 0 <= starts[k] < ends[k] <= codes.shape[0]:
            raise ValueError("a span is empty, or lies outside the text")
        chars: Chars = cython.cast(Chars, cython.address(codes[starts[k]]))
        keys[k] = _key(chars, ends[k] - starts[k], cython.NULL)
    return keys.base


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key(chars: Chars, size: Size, changes: cython.pointer[cython.const[uint32_t]]) -> uint64_t:
    key: uint64_t = 1 << 24
    at: Size
    for at in range(size):
        code: uint32_t = chars[at]
        key = (key ^ code ^ (changes[code] if changes else 0)) * _FACTORS[0]
        key ^= key >> 29
    return key * _FACTORS[1]


@cython.cfunc
def _index(pilots: cython.const[uint16_t][::1], rows: cython.const[uint8_t][:, ::1]) -> Index:
    first: Row = cython.address(rows[0, 0])
    slots: Size = rows.shape[0] - 1
    return Index(cython.address(pilots[0]), pilots.shape[0], first, slots, rows.shape[1])
