"""The running counts of a collection's words, in a table that needs no string for a known word."""

from collections import Counter
from collections.abc import Callable, Iterable

import cython
import numpy as np
from cython.cimports.cpython.dict import PyDict_SetItem
from cython.cimports.cpython.list import PyList_GET_ITEM
from cython.cimports.crfseg.hashing.keys import extended, finished
from cython.cimports.crfseg.segmenting.decider import Decider
from cython.cimports.crfseg.segmenting.stages import DecidedText, undecided
from cython.cimports.crfseg.segmenting.terms import is_content
from cython.cimports.crfseg.support.kernels import Size, prefetch
from cython.cimports.crfseg.text.marker import CUT, JOIN
from cython.cimports.crfseg.text.slicing import BLOCK, BLOCK_BOUNDS, new_word
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.string import memset

from crfseg.support.memory import aligned_zeros
from crfseg.text.folding import variant_folding

# `key` is a hash of the folded word, and 0 if the slot is free. `spelling` is a hash of what
# folding changed in the word as it was first written, and `number` is that string's place.
Slot = cython.struct(
    key=uint64_t,
    uses=uint64_t,
    spelling=uint32_t,
    number=uint32_t,
    documents=uint32_t,
    last_document=uint32_t,
)
Slots = cython.typedef(cython.pointer[Slot])
Use = cython.struct(key=uint64_t, spelling=uint64_t, end=Size)
_CHANGES = cython.declare(cython.const[uint32_t][::1], variant_folding().changes)
_AHEAD = cython.declare(Size, 8)


@cython.final
@cython.cclass
class Tally:
    """The counts so far, in which a word's variants in case, width and script are one.

    Words belong to the current `document`, whose number the caller raises. Punctuation, and words
    below `min_length`, are left out of the result.
    """

    document = cython.declare(uint32_t, visibility="public")
    min_length: Size
    memory: uint64_t[::1]
    slots: Slots
    mask: Size
    words: list[str | None]
    respelled: dict[str, int]  # the uses of each spelling but a word's first

    def __init__(self, min_length: int) -> None:
        self.document, self.min_length, self.words, self.respelled = 1, min_length, [], {}
        self.resize(16 * BLOCK)

    def add_words(self, words: Iterable[str]) -> None:
        for word in words:
            text: DecidedText = undecided(word, False, False)
            memset(text.gaps, JOIN, text.length)
            text.gaps[text.length] = CUT
            self.add_decided(text)

    def add_texts(self, texts: Iterable[str], decider: Decider, are_documents: cython.bint) -> None:
        for text in texts:
            self.add_decided(decider.decide(text, False, False))
            self.document += are_documents

    def drop(self, words: Iterable[str]) -> None:
        """Leave these words and their variants out of the result."""
        for word in words:
            slot: Slots = self.slot_of(word)
            if slot.key:
                self.words[slot.number] = None

    def drop_if(self, is_dropped: Callable[[str], object]) -> None:
        self.words = [None if word is None or is_dropped(word) else word for word in self.words]

    def write(self, counts: Counter[str], min_count: int) -> tuple[list[str], list[int]]:
        """Put each word's uses into `counts`, the commonest first. Returns words and documents."""
        self.take_commonest_spellings()
        size: Size = len(self.words)
        found = np.zeros((2, size + 1), np.int64)
        uses: cython.longlong[::1] = found[0]
        documents: cython.longlong[::1] = found[1]
        at: Size
        for at in range(self.mask + 1):
            slot: Slots = self.slots + at
            number: Size = slot.number + size * (slot.key == 0)  # a branch would be unpredictable
            uses[number], documents[number] = slot.uses, slot.documents
        kept = np.flatnonzero(found[0] >= max(min_count, 1))
        # One sort orders by falling use, and then by first use.
        order: cython.longlong[::1] = np.sort(kept - found[0, kept] * size) % max(size, 1)
        words, with_word = [], []
        for at in range(order.shape[0]):
            prefetch(PyList_GET_ITEM(self.words, order[min(at + _AHEAD, order.shape[0] - 1)]))
            word = self.words[order[at]]
            if word is not None:
                PyDict_SetItem(counts, word, uses[order[at]])
                words.append(word)
                with_word.append(documents[order[at]])
        return words, with_word

    @cython.cfunc
    def take_commonest_spellings(self) -> None:
        variants = dict[int, Counter[str]]()
        for word, uses in self.respelled.items():
            slot: Slots = self.slot_of(word)
            if (first := self.words[slot.number]) is not None:
                spellings = variants.setdefault(slot.number, Counter({first: slot.uses}))
                spellings[first] -= uses
                spellings[word] = uses
        for number, spellings in variants.items():
            self.words[number] = max(spellings, key=spellings.__getitem__)

    @cython.cfunc
    def add_decided(self, text: DecidedText) -> cython.int:
        uses = cython.declare(Use[BLOCK_BOUNDS])
        changes: cython.pointer[cython.const[uint32_t]] = cython.address(_CHANGES[0])
        key: uint64_t = 0
        spelling: uint64_t = 0
        start: Size = 0
        first: Size = 0
        at: Size
        while first < text.length:
            self.reserve()
            count: Size = 0
            for at in range(first, min(first + BLOCK, text.length)):
                code: uint32_t = text.chars[at]
                key = _hashed(key, code ^ changes[code])
                spelling = extended(spelling, changes[code])
                uses[count] = Use(key, spelling, at + 1)
                ends: uint64_t = text.gaps[at + 1] == CUT
                count += ends
                key &= ends - 1
                spelling &= ends - 1
            for at in range(count):
                prefetch(self.slots + (uses[at].key >> 32 & self.mask))
            for at in range(count):
                self.add(text, start, uses[at])
                start = uses[at].end
            first += BLOCK
        return 0

    @cython.cfunc
    @cython.inline
    def add(self, text: DecidedText, start: Size, use: Use) -> cython.int:
        slot: Slots = self.find(use.key)
        spelling: uint32_t = use.spelling >> 32
        if not slot.key:
            slot.key, slot.spelling, slot.number = use.key, spelling, len(self.words)
            word = new_word(text.text, text.chars, start, use.end)
            is_kept: cython.bint = use.end - start >= self.min_length and is_content(word)
            self.words.append(word if is_kept else None)
        elif slot.spelling != spelling and self.words[slot.number] is not None:
            word = new_word(text.text, text.chars, start, use.end)
            self.respelled[word] = self.respelled.get(word, 0) + 1
        slot.uses += 1
        slot.documents += slot.last_document != self.document
        slot.last_document = self.document
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def find(self, key: uint64_t) -> Slots:
        """The key's slot, or the free one that it would take."""
        at: Size = key >> 32 & self.mask
        while self.slots[at].key != key and self.slots[at].key:
            at = at + 1 & self.mask
        return self.slots + at

    @cython.cfunc
    def slot_of(self, word: str) -> Slots:
        key: uint64_t = 0
        character: cython.Py_UCS4
        for character in word:
            code: uint32_t = cython.cast(uint32_t, character)
            key = _hashed(key, code ^ _CHANGES[code])
        return self.find(key)

    @cython.cfunc
    def reserve(self) -> cython.int:
        """Make room for a block of new words, with the table at most two thirds full."""
        if 3 * (len(self.words) + BLOCK) > 2 * self.mask:
            old, size = self.slots, self.mask + 1
            _held = self.memory  # until its slots have moved
            self.resize(size * (4 if size < 1 << 16 else 2))  # a small table wastes little
            at: Size
            for at in range(size):
                if old[at].key:
                    self.find(old[at].key)[0] = old[at]
        return 0

    @cython.cfunc
    def resize(self, size: Size) -> cython.int:
        self.memory = aligned_zeros(size * cython.sizeof(Slot)).view(np.uint64)
        self.slots, self.mask = cython.cast(Slots, cython.address(self.memory[0])), size - 1
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _hashed(key: uint64_t, code: uint32_t) -> uint64_t:
    """A word's key after one more character. Under `extended` alone, long words can collide."""
    return extended(finished(key), code)
