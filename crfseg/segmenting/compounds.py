"""Joins whole words into compounds: a list's entries, a noun and its suffix, and a 《title》.

The list is a perfect hash of folded entries, so it knows nothing of any model's words. In front of
it stand the gates: a byte for the hash of an entry's first three characters, with a bit for each
size of entry that starts so. Only a size that also ends at a cut is looked up.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.crfseg.hashing.slots import bucket_of, find_slot
from cython.cimports.crfseg.segmenting.compounds import (
    BLOCK,
    BLOCK_PROBES,
    BLOCK_REACH,
    CHANGES,
    LONGEST,
    LONGEST_STEM,
    OPENS_TITLE,
    OUTSIDE,
    SUFFIX,
)
from cython.cimports.crfseg.support.kernels import Chars, Size, check_gaps, prefetch
from cython.cimports.crfseg.text.marker import CUT, JOIN, Marker
from cython.cimports.crfseg.text.slicing import CLAUSE
from cython.cimports.crfseg.text.trie import Trie
from cython.cimports.libc.stdint import uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

from crfseg.text.characters import Category, categories
from crfseg.text.folding import code_points

__all__ = ["CHANGES", "LONGEST", "OPENS_TITLE", "OUTSIDE", "SUFFIX", "Compounds", "index_entries"]

Codes = cython.typedef(cython.pointer[cython.const[uint32_t]])

# The stored list depends on this.
_MULTIPLIER = cython.declare(uint64_t, 0x9E3779B97F4A7C15)
_CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
_HAN = cython.declare(cython.int, Category.HAN)
_IN_TITLE = cython.declare(
    cython.int, sum(1 << Category[name] for name in ("HAN", "LETTER", "DIGIT", "MIDDLE_DOT"))
)


@cython.final
@cython.cclass
class Compounds(Marker):
    """A marker that runs after the model, and only turns cuts into joins.

    `listed` is a `CompoundList`, and `forbidden` holds the sorted keys of words not to be made.
    """

    def __init__(self, listed: Any, forbidden: np.ndarray) -> None:
        sizes = len(listed.gates), len(listed.pilots), len(listed.fingerprints)
        if not all(0 < size < 1 << 32 for size in sizes):
            raise ValueError("a list's dimensions do not fit together")
        self.changes, self.roles = listed.folding.changes, listed.roles
        self.gates, self.pilots, self.fingerprints = (
            listed.gates,
            listed.pilots,
            listed.fingerprints,
        )
        self.not_stems, self.forbidden = listed.not_stems, forbidden

    def join_gaps(self, text: str, gaps: np.ndarray, firm: np.ndarray | None = None) -> None:
        """`join`, for callers in Python."""
        chars: cython.const[uint32_t][::1] = _chars(text, gaps)
        decided: cython.schar[::1] = gaps
        kept: cython.const[cython.schar][::1] = np.zeros_like(gaps) if firm is None else firm
        check_gaps(kept.shape[0], decided.shape[0] - 1)
        first: Chars = cython.cast(Chars, cython.address(chars[0]))
        self.join(first, len(text), cython.address(decided[0]), cython.address(kept[0]), None)

    def spans(self, text: str, gaps: np.ndarray) -> np.ndarray:
        """The start and end of every compound, nested and overlapping ones too, in order."""
        chars: cython.const[uint32_t][::1] = _chars(text, gaps)
        decided: cython.const[cython.schar][::1] = gaps
        bits = np.zeros(len(gaps), np.uint16)
        sizes: uint16_t[::1] = bits
        first: Chars = cython.cast(Chars, cython.address(chars[0]))
        self.find(first, len(text), cython.address(decided[0]), cython.address(sizes[0]))
        starts = np.flatnonzero(bits)
        rows, size = np.nonzero(bits[starts, None] & 1 << np.arange(LONGEST + 1, dtype=np.uint16))
        return np.stack([starts[rows], starts[rows] + size], axis=1)

    def mark(self, chars, length, gaps):  # type: ignore[no-untyped-def]
        return self.join(chars, length, gaps, cython.NULL, None)

    def expect(self, chars, length):  # type: ignore[no-untyped-def]
        """Prefetch a clause's gates, which then arrive while the model runs."""
        codes = cython.declare(uint32_t[3], [0, 0, 0])
        at: Size
        for at in range(length if length <= CLAUSE else 0):
            # Unfolded, since few characters change and a wrong guess does no harm.
            codes[0], codes[1], codes[2] = codes[1], codes[2], chars[at]
            prefetch(cython.address(self.roles[codes[2]]))
            prefetch(cython.address(self.gates[_gate(codes, 3, self.gates.shape[0])]))
        return 0

    def join(self, chars, length, gaps, firm, kept):  # type: ignore[no-untyped-def]
        """Join the leftmost compound, then the longest.

        None takes in a gap that is CUT in `firm`, or a word of `kept`. Both are optional.
        """
        found = cython.declare(Size[BLOCK_PROBES])
        taken: Size = 0
        first: Size = 0
        index: Size
        at: Size
        while first < length:
            for index in range(self.find_in_block(chars, length, gaps, first, found)):
                start: Size = found[index] >> 4
                end: Size = start + (found[index] & 15)
                if start < taken or (firm and _has_cut(firm, start, end)):
                    continue
                if kept is not None and _has_word(kept, chars, gaps, start, end):
                    continue
                for at in range(start + 1, end):
                    gaps[at] = JOIN
                taken = end
            first = max(first + BLOCK, taken)
        return 0

    def find(self, chars, length, gaps, sizes):  # type: ignore[no-untyped-def]
        """Set bit `n` of `sizes[i]` where a compound of `n` characters starts at `i`."""
        found = cython.declare(Size[BLOCK_PROBES])
        first: Size = 0
        index: Size
        memset(sizes, 0, length * cython.sizeof(uint16_t))
        while first < length:
            for index in range(self.find_in_block(chars, length, gaps, first, found)):
                sizes[found[index] >> 4] |= 1 << (found[index] & 15)
            first += BLOCK
        return 0

    def find_in_block(self, chars, length, gaps, first, found):  # type: ignore[no-untyped-def]
        """List `start << 4 | size` of the compounds that start in a block, longer ones first."""
        codes = cython.declare(uint32_t[BLOCK_REACH])
        starts = cython.declare(cython.int[BLOCK_REACH])
        sizes = cython.declare(uint32_t[BLOCK_REACH])
        ruled = cython.declare(uint16_t[BLOCK_REACH])  # the sizes that need no entry
        keys = cython.declare(uint64_t[BLOCK_PROBES])
        slots = cython.declare(uint32_t[BLOCK_PROBES])
        reach: cython.int = min(BLOCK + LONGEST, length - first)
        at: cython.int
        index: cython.int
        size: cython.int
        fitting: uint32_t
        memset(ruled, 0, (reach + 1) * cython.sizeof(uint16_t))

        # From the end, each word with the distances to the cuts after it, up to any punctuation.
        changes: Codes = cython.address(self.changes[0])
        roles: cython.pointer[cython.const[cython.uchar]] = cython.address(self.roles[0])
        gates: cython.pointer[cython.const[cython.schar]] = cython.address(self.gates[0])
        gate_count: uint64_t = self.gates.shape[0]
        words: cython.int = 0
        ahead: uint32_t = gaps[first + reach] == CUT
        codes[reach] = codes[reach + 1] = 0
        for at in range(reach - 1, -1, -1):
            code: uint32_t = chars[first + at]
            role: uint32_t = roles[code]
            is_cut: uint32_t = gaps[first + at] == CUT
            # Few characters change, and the others leave the large table out of the cache.
            folds: uint32_t = -(role // CHANGES)
            codes[at] = code ^ changes[code & folds] & folds
            ahead = (ahead << 1 & 0xFFFF) * (role & OUTSIDE == 0)
            starts[words], sizes[words] = at, ahead & (ahead - 1)  # a word alone is no compound
            words += is_cut & (at < BLOCK) & (sizes[words] != 0)
            ahead |= is_cut
            if role & OPENS_TITLE:
                ruled[at + 1] |= 1 << _title_size(chars, first + at + 1, length)
            # A suffix between two cuts, in one comparison: a branch on the cuts is unpredictable.
            elif role & SUFFIX | ahead & 3 == SUFFIX | 3:
                size = self.stem_size(chars, gaps, first + at)
                if 0 < size <= at:
                    ruled[at - size] |= 2 << size
        if first and roles[cython.cast(uint32_t, chars[first - 1])] & OPENS_TITLE:
            ruled[0] |= 1 << _title_size(chars, first, length)

        # No branch waits for a gate, and each step fetches what the next one reads.
        gated: cython.int = 0
        for index in range(words):
            at, fitting = starts[index], sizes[index]
            # A gate that no size needs is not fetched: the first one stands in.
            slots[2 * index] = _gate(codes + at, 3, gate_count) * (fitting > 7)
            slots[2 * index + 1] = _gate(codes + at, 2, gate_count) * (fitting >> 2 & 1)
            prefetch(gates + slots[2 * index])
            prefetch(gates + slots[2 * index + 1])
        for index in range(words):
            allowed: uint32_t = gates[slots[2 * index]] & ~1 | gates[slots[2 * index + 1]] & 1
            fitting = sizes[index] & (allowed << 2 | ruled[starts[index]])
            starts[gated], sizes[gated] = starts[index], fitting
            gated += fitting != 0
        probes: cython.int = 0
        for index in range(gated - 1, -1, -1):
            at, fitting = starts[index], sizes[index]
            while fitting:
                size = _highest_bit(fitting)
                fitting ^= 1 << size
                found[probes], keys[probes] = (first + at) << 4 | size, _key(codes + at, size)
                prefetch(cython.address(self.pilots[bucket_of(keys[probes], self.pilots.shape[0])]))
                probes += 1
        for index in range(probes):
            slots[index] = find_slot(keys[index], self.pilots, self.fingerprints.shape[0])
            prefetch(cython.address(self.fingerprints[slots[index]]))
        count: cython.int = 0
        for index in range(probes):
            holds: cython.bint = self.fingerprints[slots[index]] == _fingerprint(keys[index])
            holds |= ruled[(found[index] >> 4) - first] >> (found[index] & 15) & 1
            found[count] = found[index]
            count += holds & (not _holds(self.forbidden, keys[index]))
        return count

    def stem_size(self, chars, gaps, end):  # type: ignore[no-untyped-def]
        """The size of the word that ends at `end` if it can take a suffix, or else 0."""
        codes = cython.declare(uint32_t[LONGEST_STEM])
        size: cython.int
        for size in range(1, min(end, LONGEST_STEM) + 1):
            code: uint32_t = chars[end - size]
            if _CATEGORIES[code] != _HAN:
                break
            codes[LONGEST_STEM - size] = code ^ self.changes[code]
            if gaps[end - size] == CUT:
                key: uint64_t = _key(codes + LONGEST_STEM - size, size)
                return 0 if size == 1 or _holds(self.not_stems, key) else size
        return 0


def index_entries(
    codes: cython.const[uint32_t][::1], ends: cython.const[Size][::1], gates: cython.schar[::1]
) -> tuple[np.ndarray, np.ndarray]:
    """The keys and fingerprints of folded entries that follow one another. Opens their gates."""
    keys: uint64_t[::1] = np.empty(ends.shape[0], np.uint64)
    fingerprints: uint32_t[::1] = np.empty(ends.shape[0], np.uint32)
    start: Size = 0
    index: Size
    for index in range(ends.shape[0]):
        size: Size = ends[index] - start
        if not (2 <= size <= LONGEST and ends[index] <= codes.shape[0] and gates.shape[0]):
            raise ValueError(f"an entry has 2 to {LONGEST} characters")
        entry: Codes = cython.address(codes[start])
        keys[index] = _key(entry, size)
        fingerprints[index] = _fingerprint(keys[index])
        # The last bit is the sign, and so stands for all the sizes from there on.
        gates[_gate(entry, min(size, 3), gates.shape[0])] |= 1 << min(size - 2, 7)
        start += size
    return np.asarray(keys), np.asarray(fingerprints)


def _chars(text: str, gaps: np.ndarray) -> np.ndarray:
    check_gaps(len(gaps), len(text))
    return code_points(text or " ")  # an empty array has no address


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key(codes: Codes, size: Size) -> uint64_t:
    key: uint64_t = size
    at: Size
    for at in range(size):
        key = (key ^ key >> 29 ^ codes[at]) * _MULTIPLIER
    return key ^ key >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fingerprint(key: uint64_t) -> uint32_t:
    """A fingerprint that is wider than a model's, since a false match here is a wrong word."""
    return cython.cast(uint32_t, key >> 14)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gate(codes: Codes, size: Size, gates: uint64_t) -> uint64_t:
    third: uint64_t = codes[2] if size > 2 else 0
    packed: uint64_t = codes[0] | cython.cast(uint64_t, codes[1]) << 21 | third << 42
    return (packed * _MULTIPLIER >> 32) * gates >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _holds(sorted_keys: cython.const[uint64_t][::1], key: uint64_t) -> cython.bint:
    low: Size = 0
    high: Size = sorted_keys.shape[0]
    while high - low > 1:
        middle: Size = (low + high) >> 1
        if sorted_keys[middle] <= key:
            low = middle
        else:
            high = middle
    return high > 0 and sorted_keys[low] == key


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _highest_bit(bits: uint32_t) -> cython.int:
    """The place of the highest of sixteen bits that is set."""
    bit: cython.int = (bits > 0xFF) << 3
    bit |= (bits >> bit > 0xF) << 2
    bit |= (bits >> bit > 0x3) << 1
    return bit | bits >> bit >> 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _title_size(chars: Chars, start: Size, length: Size) -> cython.int:
    """The distance to the closing 》, or 0 if that is far or a space or punctuation comes first."""
    size: cython.int
    for size in range(min(LONGEST + 1, length - start)):
        if not _IN_TITLE >> _CATEGORIES[cython.cast(uint32_t, chars[start + size])] & 1:
            return size if chars[start + size] == "》" else 0
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _has_cut(
    gaps: cython.pointer[cython.const[cython.schar]], start: Size, end: Size
) -> cython.bint:
    at: Size
    for at in range(start + 1, end):  # noqa: SIM110
        if gaps[at] == CUT:
            return True
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _has_word(
    words: Trie, chars: Chars, gaps: cython.p_schar, start: Size, end: Size
) -> cython.bint:
    """Whether one of the words between two cuts is in the set."""
    at: Size
    for at in range(start + 1, end + 1):
        if gaps[at] == CUT:
            if words.holds(chars + start, at - start):
                return True
            start = at
    return False
