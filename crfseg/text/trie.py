"""A set of words that is searched for in running text.

Every prefix of two or more characters has a slot in one open-addressed table. A slot names its
last character and the slot of the prefix before, so matching is exact. Where it lies depends on
the characters alone, so it can be fetched before the walk needs it. In front stands a filter of
the words' first two characters.

A word is *firm* if it is longer than MAX_IN_CONTEXT, or not all Chinese. A large dictionary has few
of those, and the filter marks them, so that they are found without the rest.
"""

from collections.abc import Iterable, Sequence

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy, PyUnicode_GET_LENGTH
from cython.cimports.crfseg.support.kernels import Chars, Size, prefetch
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.slicing import CLAUSE
from cython.cimports.crfseg.text.trie import (
    ALL,
    BLOCK,
    BLOCK_CODES,
    FIRM,
    LONGEST,
    MAX_IN_CONTEXT,
    SHORT,
    Wanted,
)
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.string import memset
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.support.memory import aligned_zeros
from crfseg.text.characters import Category, categories

MAX_WORD_LENGTH: int = LONGEST
MAX_CHARACTERS = 40_000_000

# A slot, from its lowest bit: 16 bits that hint which characters follow, 1 bit for "a word ends
# here", 21 bits of character and 26 of parent. A parent of one character is its code point plus
# one; any other is its slot's number plus FIRST_SLOT.
IS_WORD = cython.declare(uint64_t, 1 << 16)
FIRST_SLOT = cython.declare(uint64_t, 0x110001)
_CACHED_SLOTS = cython.declare(cython.int, 1 << 16)
_CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
_HAN = cython.declare(cython.int, Category.HAN)

Codes = cython.typedef(cython.pointer[uint32_t])
Walk = cython.struct(state=uint64_t, key=uint64_t, start=cython.int)


@cython.final
@cython.cclass
class Trie:
    """A set of words to find in text.

    `changes` folds the words and the text alike: a character reads as `code ^ changes[code]`.
    `add` and `discard` move nothing, so other threads may go on reading meanwhile.
    """

    def __init__(self, words: Sequence[str], changes: NDArray[np.uint32], spare: int = 0) -> None:
        """`spare` is the number of characters that `add` must have room for."""
        size = sum(map(len, words))
        if size > MAX_CHARACTERS:
            raise CrfsegError(f"a dictionary may hold {MAX_CHARACTERS:,} characters, not {size:,}")
        self.changes = changes
        self.room = min(size + spare, MAX_CHARACTERS)
        self.slots = aligned_zeros(8 * (self.room * 3 // 2 + 64)).view(np.uint64)
        bits = min(max((32 * (size + spare)).bit_length(), 14), 22)
        self.is_large = self.slots.shape[0] > _CACHED_SLOTS
        self.pairs = np.zeros(1 << (bits - 6), np.uint64)
        self.pair_shift = 64 - bits
        self.singles = np.zeros(0x110000 // 8, np.uint8)
        self.add(words)

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str):
            return False
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(word)
        found: cython.bint = self.holds(chars, PyUnicode_GET_LENGTH(word))
        PyMem_Free(chars)
        return found

    def add(self, words: Iterable[str]) -> None:
        """The words' lengths must not add up to more than `room`."""
        for word in words:
            slot: cython.Py_ssize_t = self.insert(word)
            if slot >= 0:
                self.slots[slot] |= IS_WORD
                mark_start(self, word)
            elif word:
                code: uint32_t = fold(self, word[0])
                self.singles[code >> 3] |= 1 << (code & 7)
                self.has_singles = True
                self.has_firm_singles |= _CATEGORIES[code] != _HAN

    def discard(self, word: str) -> None:
        """Remove a word, which needs as much room as adding it."""
        slot: cython.Py_ssize_t = self.insert(word)
        if slot >= 0:
            self.slots[slot] &= ~IS_WORD
        elif word:
            code: uint32_t = fold(self, word[0])
            self.singles[code >> 3] &= ~(1 << (code & 7))

    @cython.cfunc
    @cython.exceptval(-2, check=True)
    def insert(self, word: str) -> cython.Py_ssize_t:
        """The word's slot, made if need be. -1 for a word too short to have one."""
        length: cython.Py_ssize_t = len(word)
        if length > LONGEST:
            raise CrfsegError(
                f"the entry {word[:20]!r}... is longer than the limit of {LONGEST} characters"
            )
        if length < 2:
            return -1
        if length > self.room:
            raise ValueError("the trie is full")
        code: uint32_t = fold(self, word[0])
        state: uint64_t = mix(0, code)
        parent: uint64_t = code + 1
        slot: cython.Py_ssize_t = -1
        at: cython.Py_ssize_t
        for at in range(1, length):
            code = fold(self, word[at])
            state = mix(state, code)
            if slot >= 0:
                self.slots[slot] |= hint(code)
            key: uint64_t = parent << 21 | code
            slot = probe(self, state, key)
            if not self.slots[slot]:
                self.slots[slot] = key << 17
                self.room -= 1
            parent = FIRST_SLOT + slot
        return slot

    def longest(self, chars, count, length, sizes):  # type: ignore[no-untyped-def]
        """The length of the longest word at each of the first `count` positions, or zero.

        False means that no word was found.
        """
        return search(self, chars, count, length, sizes, ALL, cython.NULL)

    def firm_words(self, chars, count, length, gaps, sizes):  # type: ignore[no-untyped-def]
        """As `longest`, but it may pass over a word that is not firm, nor between two cuts."""
        return search(self, chars, count, length, sizes, FIRM, gaps)

    def short_words(self, chars, count, length, sizes):  # type: ignore[no-untyped-def]
        """As `longest`, but with the bit `n - 1` set for each word of `n` <= MAX_IN_CONTEXT."""
        return search(self, chars, count, length, sizes, SHORT, cython.NULL)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def matches(
        self,
        chars: cython.pointer[cython.const[cython.Py_UCS4]],
        length: cython.Py_ssize_t,
        found: cython.p_int,
    ) -> cython.int:
        """Lists the lengths of the words that `chars` starts with, rising. Returns how many.

        `found` has room for LONGEST.
        """
        code: uint32_t = fold(self, chars[0])
        found[0] = 1
        count: cython.int = self.has_singles and is_single(self, code)
        if length < 2:
            return count
        parent: uint64_t = code + 1
        state: uint64_t = mix(0, code)
        code = fold(self, chars[1])
        state = mix(state, code)
        bit: uint64_t = state >> self.pair_shift
        if not self.pairs[bit >> 6] >> (bit & 63) & 1:
            return count
        size: cython.int = 2
        while True:
            slot: cython.Py_ssize_t = probe(self, state, parent << 21 | code)
            entry: uint64_t = self.slots[slot]
            found[count] = size
            count += entry >> 16 & 1
            if size == length:
                return count
            code = fold(self, chars[size])
            if not entry & hint(code):
                return count
            state = mix(state, code)
            parent = FIRST_SLOT + slot
            size += 1

    def holds(self, chars, length):  # type: ignore[no-untyped-def]
        """Whether `chars` are just one of the words."""
        sizes = cython.declare(cython.int[LONGEST])
        count: cython.int = self.matches(chars, length, sizes) if length else 0
        return count and sizes[count - 1] == length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def search(
    trie: Trie,
    chars: Chars,
    count: cython.int,
    length: Size,
    sizes: cython.p_int,
    wanted: Wanted,
    gaps: cython.p_schar,
) -> cython.bint:
    """Walk from all the positions together, a character at a time.

    That gives memory time to answer, and leaves no branch that depends on the text.
    """
    walks = cython.declare(Walk[BLOCK])
    walk: cython.pointer[Walk]
    pairs: cython.pointer[uint64_t] = cython.address(trie.pairs[0])
    slots: cython.pointer[uint64_t] = cython.address(trie.slots[0])
    shift: cython.int = trie.pair_shift
    alive: cython.int = 0
    found: cython.int = 0
    at: cython.int
    codes = cython.declare(uint32_t[BLOCK_CODES])
    starts = cython.declare(cython.int[BLOCK])
    changes: cython.pointer[cython.const[uint32_t]] = cython.address(trie.changes[0])
    readable: cython.int = min(count + MAX_IN_CONTEXT, length)
    code: uint32_t
    for at in range(readable):
        code = chars[at]
        codes[at] = code ^ changes[code]
    memset(codes + readable, 0, MAX_IN_CONTEXT * cython.sizeof(uint32_t))
    if trie.has_firm_singles if wanted == FIRM else trie.has_singles:
        for at in range(count):
            sizes[at] = is_single(trie, codes[at])
            found |= sizes[at]
    else:
        memset(sizes, 0, count * cython.sizeof(cython.int))
    for at in range(min(count, readable - 1)):
        bit: uint64_t = mix(mix(0, codes[at]), codes[at + 1]) >> shift
        starts[alive] = at
        alive += pairs[bit >> 6] >> (bit & 63) & 1
    # A clause has too few walks to hide the wait for a large table, so guess that each goes on.
    guesses: cython.bint = length <= CLAUSE and trie.is_large and wanted != SHORT
    count, alive = alive, 0
    for at in range(count):
        start: cython.int = starts[at]
        state: uint64_t = mix(mix(0, codes[start]), codes[start + 1])
        key: uint64_t = cython.cast(uint64_t, codes[start] + 1) << 21 | codes[start + 1]
        walks[alive] = Walk(state, key, start)
        if wanted == FIRM:
            lacks: uint64_t = ~pairs[state >> shift >> 6]
            alive += (
                (lacks & marks(state) == 0)
                | (lacks & long_marks(state, codes + start) == 0)
                | is_between_cuts(gaps + start, length - start)
            )
            prefetch(slots + home(trie, state))  # for `short_words`, after the model has run
        else:
            alive += 1
        if guesses:
            prefetch(slots + home(trie, mix(state, codes[start + 2])))
    as_bits: cython.bint = wanted == SHORT
    size: cython.int = 2
    while alive and not (as_bits and size > MAX_IN_CONTEXT):
        for at in range(alive):
            prefetch(slots + home(trie, walks[at].state))
        count, alive = alive, 0
        for at in range(count):
            state = walks[at].state
            start = walks[at].start
            slot: cython.Py_ssize_t = probe(trie, state, walks[at].key)
            is_word: cython.int = slots[slot] >> 16 & 1
            sizes[start] += (1 << size - 1 if as_bits else size - sizes[start]) * is_word
            found |= is_word
            if start + size < length:
                code = fold(trie, chars[start + size])
                walk = cython.address(walks[alive])
                walk.state, walk.key = mix(state, code), (FIRST_SLOT + slot) << 21 | code
                walk.start = start
                alive += slots[slot] & hint(code) != 0
        size += 1
    return found


@cython.cfunc
def mark_start(trie: Trie, word: str) -> None:
    """Let a word of two characters or more through the filter."""
    codes = cython.declare(uint32_t[BLOCK_CODES])
    is_chinese: cython.bint = True
    at: Size
    for at in range(min(len(word), MAX_IN_CONTEXT + 1)):
        codes[at] = fold(trie, word[at])
        is_chinese &= _CATEGORIES[codes[at]] == _HAN
    state: uint64_t = mix(mix(0, codes[0]), codes[1])
    bit: uint64_t = state >> trie.pair_shift
    bits: uint64_t = cython.cast(uint64_t, 1) << (bit & 63)
    if len(word) > MAX_IN_CONTEXT:
        bits |= long_marks(state, codes)
    elif not is_chinese:
        bits |= marks(state)
    trie.pairs[bit >> 6] |= bits


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def marks(state: uint64_t) -> uint64_t:
    """The two bits that mark a firm word in its part of the filter."""
    one: uint64_t = 1
    return one << (state >> 30 & 63) | one << (state >> 36 & 63)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def long_marks(pair_state: uint64_t, codes: Codes) -> uint64_t:
    """`marks` for a word that is known by its first MAX_IN_CONTEXT + 1 characters."""
    return marks(mix(pair_state, codes[2] ^ codes[3] << 5 ^ codes[4] << 10))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_between_cuts(gaps: cython.p_schar, length: Size) -> cython.bint:
    """Whether a short word that starts here may have a cut at both edges."""
    ends: cython.bint = False
    size: Size
    for size in range(2, MAX_IN_CONTEXT + 1):
        ends |= gaps[min(size, length)] == CUT
    return ends & (gaps[0] == CUT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def probe(trie: Trie, state: uint64_t, key: uint64_t) -> cython.Py_ssize_t:
    """The slot that holds `key`, or the empty one where it would go."""
    slot: cython.Py_ssize_t = home(trie, state)
    # One step is often needed and a second seldom, so only the second is worth a branch.
    slot += (trie.slots[slot] >> 17 != key) & (trie.slots[slot] != 0)
    while min(trie.slots[slot] >> 17 ^ key, trie.slots[slot]):  # neither the key nor empty
        slot = slot + 1 if slot + 1 < trie.slots.shape[0] else 0
    return slot


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def home(trie: Trie, state: uint64_t) -> cython.Py_ssize_t:
    return (state >> 32) * (trie.slots.shape[0] - 1) >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def fold(trie: Trie, character: cython.Py_UCS4) -> uint32_t:
    code: uint32_t = cython.cast(uint32_t, character)
    return code ^ trie.changes[code]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_single(trie: Trie, code: uint32_t) -> cython.int:
    return trie.singles[code >> 3] >> (code & 7) & 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mix(state: uint64_t, code: uint32_t) -> uint64_t:
    return ((state << 26 | state >> 38) + code + 1) * cython.cast(uint64_t, 0x9E3779B97F4A7C15)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hint(code: uint32_t) -> uint64_t:
    return 1 << (code & 15)
