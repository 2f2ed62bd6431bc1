"""The running counts of a collection's words, in a table that needs no string for a known word."""

from collections import Counter
from collections.abc import Iterable

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_Substring
from cython.cimports.crfseg.hashing.keys import extended, finished
from cython.cimports.crfseg.segmenting.decider import Decider
from cython.cimports.crfseg.segmenting.stages import DecidedText, undecided
from cython.cimports.crfseg.segmenting.terms import is_content
from cython.cimports.crfseg.support.kernels import Chars, Size, prefetch
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.slicing import BLOCK, BLOCK_BOUNDS, short_key
from cython.cimports.libc.stdint import uint32_t, uint64_t

from crfseg.text.folding import variant_folding

# `key` is of the folded word, and 0 if the slot is free. `spelling` is a hash of the word as it was
# first written, and `number` is that string's place.
Slot = cython.struct(
    key=uint64_t,
    uses=uint64_t,
    spelling=uint32_t,
    number=uint32_t,
    documents=uint32_t,
    last_document=uint32_t,
)
_CHANGES = cython.declare(cython.const[uint32_t][::1], variant_folding().changes)


@cython.final
@cython.cclass
class Tally:
    """The counts so far, in which a word's variants in case, width and script are one.

    Words belong to the current `document`, whose number the caller raises.
    """

    document = cython.declare(uint32_t, visibility="public")
    memory: uint64_t[::1]
    slots: cython.pointer[Slot]
    mask: Size
    words = cython.declare(list, visibility="readonly")
    respelled: dict[str, int]  # the uses of each spelling but a word's first

    def __init__(self) -> None:
        self.document, self.words, self.respelled = 1, [], {}
        self.resize(4 * BLOCK)

    def add_words(self, words: Iterable[str]) -> None:
        for word in words:
            text: DecidedText = _padded(undecided(word, False, False))
            self.reserve()
            self.add(text, 0, text.length, _key(text.chars, text.length, True))

    def add_texts(self, texts: Iterable[str], decider: Decider, are_documents: cython.bint) -> None:
        for text in texts:
            self.add_decided(_padded(decider.decide(text, False, False)))
            self.document += are_documents

    def drop(self, words: Iterable[str]) -> None:
        """Forget the uses of these words and their variants."""
        for word in words:
            self.slot_of(word).uses = 0

    def counts(self, min_length: Size, min_count: Size) -> tuple[list[str], np.ndarray]:
        """Each word but punctuation, the commonest first; and their uses and documents, as rows."""
        words = self.commonest_spellings()
        found = np.zeros((len(words), 2), np.int64)
        rows: cython.longlong[:, ::1] = found
        at: Size
        for at in range(self.mask + 1):
            slot: cython.pointer[Slot] = self.slots + at
            if slot.key:
                rows[slot.number, 0], rows[slot.number, 1] = slot.uses, slot.documents
        for at in range(len(words)):
            rows[at, 0] *= len(words[at]) >= min_length and is_content(words[at])
        kept = np.flatnonzero(found[:, 0] >= max(min_count, 1))
        # One sort orders by falling use, and then by first use.
        order = np.sort(kept - found[kept, 0] * len(words)) % max(len(words), 1)
        return [words[at] for at in order.tolist()], found.take(order, axis=0).T

    @cython.cfunc
    def commonest_spellings(self) -> list[str]:
        words, variants = self.words.copy(), dict[int, Counter[str]]()
        for word, uses in self.respelled.items():
            slot: cython.pointer[Slot] = self.slot_of(word)
            spellings = variants.setdefault(slot.number, Counter({words[slot.number]: slot.uses}))
            spellings[words[slot.number]] -= uses
            spellings[word] = uses
        for number, spellings in variants.items():
            words[number] = spellings.most_common(1)[0][0]
        return words

    @cython.cfunc
    def add_decided(self, text: DecidedText) -> cython.int:
        bounds = cython.declare(Size[BLOCK_BOUNDS])
        keys = cython.declare(uint64_t[BLOCK])
        bounds[0] = 0
        first: Size = 1
        at: Size
        while first <= text.length:
            self.reserve()
            count: Size = 0
            for at in range(first, min(first + BLOCK, text.length + 1)):
                bounds[count + 1] = at
                count += text.gaps[at] == CUT
            for at in range(count):
                keys[at] = _key(text.chars + bounds[at], bounds[at + 1] - bounds[at], True)
                prefetch(self.slots + (_mixed(keys[at]) & self.mask))
            for at in range(count):
                self.add(text, bounds[at], bounds[at + 1], keys[at])
            first, bounds[0] = first + BLOCK, bounds[count]
        return 0

    @cython.cfunc
    @cython.inline
    def add(self, text: DecidedText, start: Size, end: Size, key: uint64_t) -> cython.int:
        slot: cython.pointer[Slot] = self.find(key)
        spelling: uint32_t = _mixed(_key(text.chars + start, end - start, False))
        if not slot.key:
            slot.key, slot.spelling, slot.number = key, spelling, len(self.words)
            self.words.append(PyUnicode_Substring(text.text, start, end))
        elif slot.spelling != spelling:
            word = PyUnicode_Substring(text.text, start, end)
            self.respelled[word] = self.respelled.get(word, 0) + 1
        slot.uses += 1
        slot.documents += slot.last_document != self.document
        slot.last_document = self.document
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def find(self, key: uint64_t) -> cython.pointer[Slot]:
        """The key's slot, or the free one that it would take."""
        at: Size = _mixed(key) & self.mask
        while self.slots[at].key != key and self.slots[at].key:
            at = at + 1 & self.mask
        return self.slots + at

    @cython.cfunc
    def slot_of(self, word: str) -> cython.pointer[Slot]:
        text: DecidedText = _padded(undecided(word, False, False))
        return self.find(_key(text.chars, text.length, True))

    @cython.cfunc
    def reserve(self) -> cython.int:
        """Make room for a block of new words, with the table at most two thirds full."""
        if 3 * (len(self.words) + BLOCK) > 2 * self.mask:
            old, size = self.slots, self.mask + 1
            _held = self.memory  # until its slots have moved
            self.resize(2 * size)
            at: Size
            for at in range(size):
                if old[at].key:
                    self.find(old[at].key)[0] = old[at]
        return 0

    @cython.cfunc
    def resize(self, size: Size) -> cython.int:
        self.memory, self.mask = np.zeros(size * cython.sizeof(Slot) // 8, np.uint64), size - 1
        self.slots = cython.cast(cython.pointer[Slot], cython.address(self.memory[0]))
        return 0


@cython.cfunc
def _padded(text: DecidedText) -> DecidedText:
    """The text with real characters in its slack, which a short key reads."""
    text.chars[text.length] = text.chars[text.length + 1] = 0
    return text


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _key(chars: Chars, size: Size, folds: cython.bint) -> uint64_t:
    """A short word itself, or a hash with the top bit set."""
    short = cython.declare(cython.Py_UCS4[3])
    key: uint64_t = 0
    code: uint32_t
    at: Size
    if 0 < size <= 3:
        for at in range(3):
            code = chars[at]
            short[at] = code ^ _CHANGES[code] if folds else code
        return short_key(short, size)
    for at in range(size):
        code = chars[at]
        key = finished(extended(key, code ^ _CHANGES[code] if folds else code))
    return key | cython.cast(uint64_t, 1) << 63


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mixed(key: uint64_t) -> uint32_t:
    return key * cython.cast(uint64_t, 0x9E3779B97F4A7C15) >> 32
