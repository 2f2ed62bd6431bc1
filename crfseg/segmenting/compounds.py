"""Joins whole words into compounds: a list's entries, a noun and its suffix, and a 《title》.

The list is a perfect hash of folded entries, so it knows nothing of any model's words. In front of
it stand the gates: a Bloom filter of the entries and of their prefixes. Each two neighbouring words
are asked for there, and only the few that pass go on to a third word, and to the list.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.crfseg.hashing.keys import extended, finished
from cython.cimports.crfseg.hashing.slots import bucket_of, find_slot
from cython.cimports.crfseg.segmenting.compounds import (
    BLOCK,
    BLOCK_BOUNDS,
    BLOCK_RUNS,
    LONGEST,
    LONGEST_STEM,
    OPENS_TITLE,
    SUFFIX,
    Bound,
)
from cython.cimports.crfseg.support.kernels import Chars, Size, check_gaps, prefetch
from cython.cimports.crfseg.text.marker import CUT, JOIN, Marker
from cython.cimports.crfseg.text.slicing import CLAUSE
from cython.cimports.crfseg.text.trie import Trie
from cython.cimports.libc.stdint import uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

from crfseg.text.characters import Category, categories
from crfseg.text.folding import code_points

__all__ = ["LONGEST", "OPENS_TITLE", "SUFFIX", "Compounds", "fingerprints_of", "index_entries"]

Codes = cython.typedef(cython.pointer[cython.const[uint32_t]])
Gates = cython.typedef(cython.pointer[cython.const[uint64_t]])
Bounds = cython.typedef(cython.pointer[Bound])
# Two words or more that may be a compound. `span` is `start << 4 | size`, within its block.
Run = cython.struct(key=uint64_t, slot=uint32_t, span=uint16_t, is_ruled=uint16_t)

# What each further character multiplies a hash by, so that a span's comes from those at its ends.
_POWERS = cython.declare(uint64_t[BLOCK_BOUNDS])
_POWERS[0] = 1
for _size in range(1, BLOCK_BOUNDS):
    _POWERS[_size] = _POWERS[_size - 1] * extended(0, 0)
_CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
_HAN = cython.declare(cython.int, Category.HAN)
_PUNCTUATION = cython.declare(cython.int, Category.PUNCTUATION)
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
        self.gates, self.pilots = listed.gates, listed.pilots
        self.fingerprints, self.forbidden = listed.fingerprints, forbidden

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
        gates: Gates = cython.address(self.gates[0])
        one: uint64_t = 0
        two: uint64_t = 0
        three: uint64_t = 0
        at: Size
        for at in range(length if length <= CLAUSE else 0):
            # Unfolded, since few characters change and a wrong guess does no harm.
            code: uint32_t = chars[at]
            four: uint64_t = extended(three, code)
            one, two, three = extended(0, code), extended(one, code), extended(two, code)
            prefetch(gates + bucket_of(three, self.gates.shape[0]))
            prefetch(gates + bucket_of(four, self.gates.shape[0]))
        return 0

    def join(self, chars, length, gaps, firm, kept):  # type: ignore[no-untyped-def]
        """Join the leftmost compound, then the longest.

        None takes in a gap that is CUT in `firm`, or a word of `kept`. Both are optional.
        """
        found = cython.declare(uint16_t[BLOCK_RUNS])
        taken: Size = 0
        first: Size = 0
        index: Size
        at: Size
        while first < length:
            for index in range(self.find_in_block(chars, length, gaps, first, found)):
                start: Size = first + (found[index] >> 4)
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
        found = cython.declare(uint16_t[BLOCK_RUNS])
        first: Size = 0
        index: Size
        memset(sizes, 0, length * cython.sizeof(uint16_t))
        while first < length:
            for index in range(self.find_in_block(chars, length, gaps, first, found)):
                sizes[first + (found[index] >> 4)] |= 1 << (found[index] & 15)
            first += BLOCK
        return 0

    def find_in_block(self, chars, length, gaps, first, found):  # type: ignore[no-untyped-def]
        """List the spans of the compounds that start in a block, in order and longer ones first."""
        bounds = cython.declare(Bound[BLOCK_BOUNDS])
        starts = cython.declare(cython.int[BLOCK_BOUNDS])
        runs = cython.declare(Run[BLOCK_RUNS])
        gates: Gates = cython.address(self.gates[0])
        gate_count: uint64_t = self.gates.shape[0]
        last: Bounds = bounds + self.list_bounds(chars, length, gaps, first, bounds) - 1
        pairs: Size = last - bounds - 1
        while pairs > 0 and bounds[pairs - 1].at >= BLOCK:
            pairs -= 1

        # No branch waits for a gate.
        passed: Size = 0
        index: Size
        for index in range(pairs):
            start: Bounds = bounds + index
            key: uint64_t = _key_between(start, start + 2)
            starts[passed] = index
            passed += _is_prefix(gates[bucket_of(key, gate_count)], key) | _may_be_ruled(start)

        count: Size = 0
        for index in range(passed - 1, -1, -1):
            start = bounds + starts[index]
            ruled: uint32_t = 0  # a bit for each size that needs no entry
            if _may_be_ruled(start):
                ruled = self.ruled_sizes(chars + first, length - first, start)
            end: Bounds = start + 2
            while end <= last and end.at - start.at <= LONGEST:
                size: cython.int = end.at - start.at
                key = _key_between(start, end)
                gate: uint64_t = gates[bucket_of(key, gate_count)]
                if not (_is_prefix(gate, key) | ruled >> size):
                    break
                runs[count] = Run(key, 0, start.at << 4 | size, ruled >> size & 1)
                count += _is_entry(gate, key) | ruled >> size & 1
                end += 1

        for index in range(count):
            runs[index].slot = find_slot(runs[index].key, self.pilots, self.fingerprints.shape[0])
            prefetch(cython.address(self.fingerprints[runs[index].slot]))
        passed = 0
        for index in range(count - 1, -1, -1):
            run: Run = runs[index]
            holds: cython.bint = run.is_ruled | (
                self.fingerprints[run.slot] == _fingerprint(run.key)
            )
            found[passed] = run.span
            passed += holds & (not _holds(self.forbidden, run.key))
        return passed

    def list_bounds(self, chars, length, gaps, first, bounds):  # type: ignore[no-untyped-def]
        """List the cuts of a block, and those that its compounds may reach. Returns how many."""
        changes: Codes = cython.address(self.changes[0])
        roles: cython.pointer[cython.const[cython.uchar]] = cython.address(self.roles[0])
        bounds[0] = Bound(0, 0, roles[cython.cast(uint32_t, chars[first - 1])] if first else 0)
        bound: Bounds = bounds + (gaps[first] == CUT)
        state: uint64_t = 0
        at: Size
        for at in range(1, min(BLOCK + LONGEST, length - first) + 1):
            code: uint32_t = chars[first + at - 1]
            state = extended(state, code ^ changes[code])
            bound[0] = Bound(state, at, roles[code])
            bound += gaps[first + at] == CUT
        return bound - bounds

    def ruled_sizes(self, chars, length, start):  # type: ignore[no-untyped-def]
        """A bit for the size of a title that starts at a cut, and one for a noun and its suffix."""
        sizes: uint32_t = 0
        if start.role & OPENS_TITLE:
            sizes = 1 << _title_size(chars, start.at, length)
        stem: cython.int = start[1].at - start.at
        if not (_has_suffix(start) and 1 < stem <= LONGEST_STEM):
            return sizes
        at: Size
        for at in range(start.at, start[1].at):
            if _CATEGORIES[cython.cast(uint32_t, chars[at])] != _HAN:
                return sizes
        key: uint64_t = ~_key_between(start, start + 1)
        slot: uint64_t = find_slot(key, self.pilots, self.fingerprints.shape[0])
        return sizes | (self.fingerprints[slot] != _fingerprint(key)) << stem + 1


def index_entries(
    codes: cython.const[uint32_t][::1], ends: cython.const[Size][::1], gates: uint64_t[::1]
) -> np.ndarray:
    """The keys of folded entries that follow one another. Opens their gates.

    An entry with a punctuation mark must never match, so its gates stay shut and its key is 0.
    """
    keys: uint64_t[::1] = np.empty(ends.shape[0], np.uint64)
    start: Size = 0
    index: Size
    at: Size
    for index in range(ends.shape[0]):
        end: Size = ends[index]
        if not (2 <= end - start <= LONGEST and end <= codes.shape[0] and gates.shape[0]):
            raise ValueError(f"an entry has 2 to {LONGEST} characters")
        state: uint64_t = 0
        is_open: uint64_t = 1
        for at in range(start, end):
            state = extended(state, codes[at])
            key: uint64_t = finished(state)
            is_open &= _CATEGORIES[codes[at]] != _PUNCTUATION
            bits: uint64_t = _prefix_bits(key) * (at > start) | _entry_bits(key) * (at == end - 1)
            gates[bucket_of(key, gates.shape[0])] |= bits * is_open
        keys[index], start = finished(state) * is_open, end
    return np.asarray(keys)


def fingerprints_of(keys: cython.const[uint64_t][::1]) -> np.ndarray:
    return np.array([_fingerprint(key) for key in keys], np.uint32)


def _chars(text: str, gaps: np.ndarray) -> np.ndarray:
    check_gaps(len(gaps), len(text))
    return code_points(text or " ")  # an empty array has no address


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key_between(start: Bounds, end: Bounds) -> uint64_t:
    return finished(end.state - start.state * _POWERS[end.at - start.at])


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
def _prefix_bits(key: uint64_t) -> uint64_t:
    """What an entry and each of its prefixes set in their gates. Stored lists depend on this."""
    one: uint64_t = 1
    return one << (key & 63) | one << (key >> 6 & 63) | one << (key >> 12 & 63)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _entry_bits(key: uint64_t) -> uint64_t:
    """What only a whole entry sets."""
    one: uint64_t = 1
    return one << (key >> 18 & 63) | one << (key >> 24 & 63)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_prefix(gate: uint64_t, key: uint64_t) -> cython.bint:
    return not _prefix_bits(key) & ~gate


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_entry(gate: uint64_t, key: uint64_t) -> cython.bint:
    return not _entry_bits(key) & ~gate


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _has_suffix(start: Bounds) -> cython.bint:
    """Whether the second word from a cut is a suffix."""
    return start[2].role & SUFFIX & (start[2].at - start[1].at == 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _may_be_ruled(start: Bounds) -> cython.bint:
    return (start.role & OPENS_TITLE != 0) | _has_suffix(start)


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
