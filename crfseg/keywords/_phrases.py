"""Finds a text's phrases, which are its compounds and its short runs of content words."""

from typing import Any

import cython
from cython.cimports.cpython.mem import PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.keywords._phrases import Phrase, Word
from cython.cimports.crfseg.keywords._statistics import WordStatistics, with_characters
from cython.cimports.crfseg.segmenting.compounds import LONGEST, Compounds
from cython.cimports.crfseg.segmenting.decider import Decider
from cython.cimports.crfseg.support.kernels import Size, check_gaps, prefetch
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.libc.stdint import uint16_t, uint64_t
from cython.cimports.libc.string import memset

from crfseg.keywords.word_classes import WordClass

Words = cython.typedef(cython.pointer[Word])

MAX_WORDS = cython.declare(Size, 4)
MAX_CHARACTERS = cython.declare(Size, 40)

BREAK = cython.declare(cython.int, WordClass.BREAK)
NAME = cython.declare(cython.int, WordClass.NAME)
LATIN = cython.declare(cython.int, WordClass.LATIN)
VERB = cython.declare(cython.int, WordClass.VERB)
ADJECTIVE = cython.declare(cython.int, WordClass.ADJECTIVE)
MODIFIER = cython.declare(cython.int, WordClass.MODIFIER)
SUFFIX = cython.declare(cython.int, WordClass.SUFFIX)


@cython.final
@cython.cclass
class Phrases:
    """The distinct phrases of one text, with a tally of their uses. Script and case do not count.

    `cuts` are the text's. At each word's first character, `kinds` has its class, and `kept` whether
    it is a term. `decider` has the user's words.
    """

    def __init__(
        self,
        text: Any,
        cuts: Any,
        kinds: Any,
        kept: Any,
        decider: Decider,
        compounds: Compounds,
        statistics: WordStatistics,
    ) -> None:
        for each in (cuts, kinds, kept):
            check_gaps(len(each), len(text))
        self.text, self.statistics = text, statistics
        self.phrases, self.slots, self.capacity = cython.NULL, cython.NULL, 0
        self.chars = PyUnicode_AsUCS4Copy(text)
        self.read_words(cuts, compounds)
        self.classify(kinds, kept, decider.stages.user_words)
        first: Size
        for first in range(self.word_count):
            self.add_from(first)

    def __dealloc__(self) -> None:
        PyMem_Free(self.chars)
        PyMem_Free(self.compounds)
        PyMem_Free(self.words)
        PyMem_Free(self.phrases)
        PyMem_Free(self.slots)

    def read_words(self, cuts, compounds):  # type: ignore[no-untyped-def]
        """Fill `words`, which ends in a break, and `compounds`."""
        length: Size = cuts.shape[0] - 1
        self.compounds = cython.cast(cython.pointer[uint16_t], _allocate(length + 1, 3))
        gaps: cython.p_schar = cython.cast(cython.p_schar, self.compounds + length + 1)
        at: Size
        for at in range(length):
            gaps[at] = CUT * (cuts[at] != 0)
            self.word_count += cuts[at] != 0
        gaps[length] = CUT
        compounds.find(self.chars, length, gaps, self.compounds)

        self.words = cython.cast(Words, _allocate(self.word_count + 1, cython.sizeof(Word)))
        word: Words = self.words
        for at in range(length):
            word.start = at
            word += gaps[at] == CUT
        word.start = length
        reach: Size = 0
        for at in range(self.word_count):
            word = self.words + at
            word.key = _with_word(self, 0, at)
            prefetch(self.statistics.probe(word.key))
            word.inside, word.alone = word.start < reach, -1
            if not word.inside:  # as for coarse words, the leftmost and then the longest
                sizes: cython.int = self.compounds[word.start]
                reach = word.start
                while sizes > 1:
                    sizes, reach = sizes >> 1, reach + 1
        return 0

    def classify(self, kinds, kept, user_words):  # type: ignore[no-untyped-def]
        word: Words
        at: Size
        for at in range(self.word_count):
            word = self.words + at
            word.kind = kinds[word.start] if kept[word.start] else BREAK
            word.entry = self.statistics.find(word.key)
            if user_words is not None and kept[word.start]:
                word.is_users = user_words.holds(self.chars + word.start, self.size(at, at + 1))
                if word.is_users and not word.entry.fingerprint:
                    word.kind = NAME  # the tagger could only guess
        for at in range(1, self.word_count - 1):
            word = self.words + at
            if self.is_latin_space(at) and "A" <= self.chars[word[1].start] <= "Z":
                word.inside = word[1].inside = True  # of a name, such as Visual Studio
        return 0

    def add_from(self, first):  # type: ignore[no-untyped-def]
        """Tally the phrases that start with this word."""
        sizes: cython.int = self.compounds[self.words[first].start]
        if self.words[first].kind == BREAK and not sizes:
            return 0
        is_run: cython.bint = True
        key: uint64_t = 0
        end: Size
        for end in range(first + 1, self.word_count + 1):
            last: Words = self.words + end - 1
            size: Size = self.size(first, end)
            if size > MAX_CHARACTERS:
                break
            key = _with_word(self, key, end - 1)
            if end > first + 1 and self.is_latin_space(end - 1):
                continue
            is_run &= last.kind != BREAK and end - first <= MAX_WORDS + 3 * (last.kind == LATIN)
            ahead: cython.int = sizes >> size if size <= LONGEST else 0
            if not (is_run or ahead):
                break
            if is_run or ahead & 1:
                phrase: cython.pointer[Phrase] = self.phrase_for(key)
                self.add_use(phrase, first, end, ahead & 1 or (end == first + 1 and last.is_users))
                if end == first + 1:
                    last.alone = phrase - self.phrases
        return 0

    def phrase_for(self, key):  # type: ignore[no-untyped-def]
        """The key's phrase, added if it is new. A slot holds a phrase's number plus one."""
        index: Size
        if self.count == self.capacity:
            capacity: Size = max(2 * self.capacity, 256)
            grown: cython.p_void = PyMem_Realloc(self.phrases, capacity * cython.sizeof(Phrase))
            if not grown:
                raise MemoryError
            self.phrases = cython.cast(cython.pointer[Phrase], grown)
            slots: cython.p_void = _allocate(2 * capacity, cython.sizeof(Size))
            PyMem_Free(self.slots)
            self.slots, self.capacity = cython.cast(cython.pointer[Size], slots), capacity
            for index in range(self.count):
                _slot(self, self.phrases[index].key)[0] = index + 1
        slot: cython.pointer[Size] = _slot(self, key)
        if not slot[0]:
            memset(self.phrases + self.count, 0, cython.sizeof(Phrase))
            self.phrases[self.count].key = key
            self.count += 1
            slot[0] = self.count
        return self.phrases + slot[0] - 1

    def add_use(self, phrase, first, end, listed):  # type: ignore[no-untyped-def]
        after: Words = self.words + end
        before: Words = self.words + (first - 1 if first else self.word_count)
        left: uint64_t = before.key if before.kind not in (BREAK, VERB) else 0
        right: uint64_t = after.key if after.kind not in (BREAK, VERB, ADJECTIVE) else 0
        if not phrase.count:
            phrase.first, phrase.end, phrase.left, phrase.right = first, end, left, right
        phrase.left *= phrase.left == left
        phrase.right *= phrase.right == right
        phrase.last_use = first
        phrase.listed |= listed
        phrase.count += 1
        phrase.well_formed += listed or self.is_well_formed(first, end)
        word: Words = self.words + first
        while word < after and word.kind != VERB:
            word += 1
        phrase.verbal += word < after
        phrase.inside += self.words[first].inside or after.inside
        phrase.open_left += before.kind != BREAK
        phrase.open_right += after.kind != BREAK
        if first and self.chars[self.words[first].start - 1] in '《“「『"#【':
            phrase.quoted += self.chars[after.start] in '》”」』"#】'  # the text ends in a NUL
        return 0

    def is_well_formed(self, first, end):  # type: ignore[no-untyped-def]
        """Whether a run has the shape of a term here, and is no fragment of one."""
        head: Words = self.words + end - 1
        is_cut_short: cython.bint = (first and self.is_bound(first - 1)) or self.is_bound(end)
        if end == first + 1:
            return head.entry.fingerprint != 0 or not is_cut_short
        if is_cut_short or self.words[first].inside or head[1].inside:
            return False
        start: cython.int = self.words[first].kind
        return start != SUFFIX and head.kind not in (ADJECTIVE, MODIFIER)

    def is_bound(self, at):  # type: ignore[no-untyped-def]
        """Whether this word is one character that most likely belongs with its neighbour."""
        return self.words[at].kind not in (BREAK, VERB, ADJECTIVE) and self.size(at, at + 1) == 1

    def is_latin_space(self, at):  # type: ignore[no-untyped-def]
        """Whether this word, which is not the first, is one space between two Latin words."""
        word: Words = self.words + at
        is_space: cython.bint = self.chars[word.start] == " " and self.size(at, at + 1) == 1
        return is_space and (word - 1).kind == word[1].kind == LATIN

    def size(self, first, end):  # type: ignore[no-untyped-def]
        return self.words[end].start - self.words[first].start

    def string(self, phrase):  # type: ignore[no-untyped-def]
        return self.text[self.words[phrase.first].start : self.words[phrase.end].start]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _with_word(text: Phrases, key: uint64_t, at: Size) -> uint64_t:
    """The key of a phrase after one more word."""
    changes = cython.address(text.statistics.changes[0])
    return with_characters(key, text.chars + text.words[at].start, text.size(at, at + 1), changes)


@cython.cfunc
@cython.exceptval(check=False)
def _slot(table: Phrases, key: uint64_t) -> cython.pointer[Size]:
    mask: uint64_t = 2 * table.capacity - 1
    at: uint64_t = key >> 32 & mask
    while table.slots[at] and table.phrases[table.slots[at] - 1].key != key:
        at = at + 1 & mask
    return table.slots + at


@cython.cfunc
def _allocate(count: Size, size: Size) -> cython.p_void:
    memory: cython.p_void = PyMem_Calloc(count, size)
    if not memory:
        raise MemoryError
    return memory
