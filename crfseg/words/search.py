"""The words within words, for search indexes."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.list import PyList_Append, PyList_New
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4
from cython.cimports.crfseg.text.offsets import new_token
from cython.cimports.crfseg.text.slicing import allocate, word_at
from cython.cimports.crfseg.text.trie import Trie
from cython.cimports.crfseg.words.search import Py_SET_SIZE, PyVarObject
from cython.cimports.libc.stdint import uint64_t

from crfseg.text.characters import Category, ascii_forms, categories

Size = cython.typedef(cython.Py_ssize_t)
Chars = cython.typedef(cython.pointer[cython.Py_UCS4])

MAX_SUBWORD_LENGTH = 63
LONGEST_SUBWORD = cython.declare(Size, MAX_SUBWORD_LENGTH)

CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
ASCII_FORMS = cython.declare(cython.const[cython.uchar][::1], ascii_forms())
# Sets of categories, a bit for each.
HAN = cython.declare(cython.int, 1 << Category.HAN)
DIGIT = cython.declare(cython.int, 1 << Category.DIGIT)
MARK = cython.declare(cython.int, 1 << Category.MARK)
SPACE = cython.declare(cython.int, 1 << Category.SPACE)
LETTER = cython.declare(cython.int, 1 << Category.LETTER | 1 << Category.SYLLABLE)
SPELT = cython.declare(cython.int, LETTER | DIGIT | 1 << Category.INDEX)


@cython.final
@cython.no_gc
@cython.freelist(4)
@cython.cclass
class Results:
    """The results for one text, and the word that is being searched."""

    items: list  # type: ignore[type-arg]
    token_type: type
    start: Size
    end: Size
    word: str
    chars: Chars

    def __dealloc__(self) -> None:
        PyMem_Free(self.chars)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_whole(self, word: str) -> cython.int:
        self.start, self.end = self.end, self.end + len(word)
        return self.add(word, self.start)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def read(self, word: str) -> cython.int:
        """Make this the word that parts are taken from."""
        chars: Chars = allocate(len(word))
        PyMem_Free(self.chars)
        self.word, self.chars = word, chars
        PyUnicode_AsUCS4(word, chars, len(word), False)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_part(self, start: Size, end: Size) -> cython.int:
        return self.add(word_at(self.word, self.chars, start, end), self.start + start)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_parts(self, start: Size, sizes: uint64_t) -> Size:
        """Adds a part for each bit of `sizes`. Returns where the longest ends."""
        end: Size = start
        while sizes > 1:
            sizes >>= 1
            end += 1
            if sizes & 1:
                self.add_part(start, end)
        return end

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add(self, word: str, start: Size) -> cython.int:
        if self.token_type is str:
            return PyList_Append(self.items, word)
        return PyList_Append(self.items, new_token(self.token_type, word, start, start + len(word)))


@cython.final
@cython.cclass
class Subwords:
    """Finds the words of some word sets within other words."""

    tries: tuple  # type: ignore[type-arg]

    def __init__(self, tries: Sequence[Trie]) -> None:
        self.tries = tuple(tries)

    def expand(self, words: list[str], token_type: type = str) -> list[Any]:
        """Each of a text's words, then its sub-words from left to right.

        A sub-word is a known word, a run of letters or a number, or a stretch of Chinese
        characters that those leave over. It has two characters or more. `token_type` is `str`,
        or for offsets too, `Token` or `tuple`.
        """
        found: Results = begin(len(words), token_type)
        word: str
        for word in words:
            found.add_whole(word)
            if len(word) > 2:
                self.add_inner(word, found)
        return found.items

    def overlapping(self, spans: list[str]) -> list[str]:
        """Every known word in each span, and singly the characters that lie in none."""
        found: Results = begin(len(spans), str)
        span: str
        for span in spans:
            if len(span) > 1 and has_category(span, HAN):
                self.add_all(span, found)
            else:
                found.add_whole(span)
        return found.items

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_inner(self, word: str, found: Results) -> cython.int:
        found.read(word)
        chars: Chars = found.chars
        length: Size = len(word)
        covered: Size = 0  # where the stretch that no sub-word covers begins
        at: Size = 0
        while at < length:
            end: Size = unit_end(chars, at, length)
            if end - at == length:
                return 0
            sizes: uint64_t = self.sizes_at(chars + at, length - at, length - max(at, 1))
            category: cython.int = category_of(chars[at])
            if category & SPELT and 1 < end - at <= LONGEST_SUBWORD:
                sizes |= cython.cast(uint64_t, 1) << (end - at)
            if sizes or category != HAN:
                if at - covered > 1:
                    found.add_part(covered, at)
                covered = max(covered, end, found.add_parts(at, sizes))
            at = end
        if 0 < covered < length - 1:
            found.add_part(covered, length)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_all(self, word: str, found: Results) -> cython.int:
        found.read(word)
        chars: Chars = found.chars
        length: Size = len(word)
        covered: Size = 0
        at: Size = 0
        while at < length:
            end: Size = unit_end(chars, at, length)
            sizes: uint64_t = self.sizes_at(chars + at, length - at, length - at)
            if sizes:
                covered = max(covered, found.add_parts(at, sizes))
            elif at >= covered:
                found.add_part(at, end)
            at = end
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def sizes_at(self, chars: Chars, length: Size, longest: Size) -> uint64_t:
        """A bit for the length of each known word that starts here and cuts into no unit."""
        matches = cython.declare(cython.int[64])
        sizes: uint64_t = 0
        trie: Trie
        index: cython.int
        if longest < 2:
            return 0
        for trie in self.tries:
            for index in range(trie.matches(chars, min(longest, LONGEST_SUBWORD), matches)):
                size: cython.int = matches[index]
                if size > 1 and (size == length or not continues(chars, size, length)):
                    sizes |= cython.cast(uint64_t, 1) << size
        return sizes


@cython.cfunc
def begin(words: Size, token_type: type) -> Results:
    found: Results = Results.__new__(Results)
    found.token_type = token_type
    # Empty, but with room: growing a list costs more than filling it.
    found.items = PyList_New(words + words // 2 + 2)
    Py_SET_SIZE(cython.cast(cython.pointer[PyVarObject], found.items), 0)
    return found


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def unit_end(chars: Chars, at: Size, length: Size) -> Size:
    """A unit is a run of letters and digits or a number, or else one character with its marks."""
    at += 1
    while at < length and continues(chars, at, length):
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def continues(chars: Chars, at: Size, length: Size) -> cython.bint:
    category: cython.int = category_of(chars[at])
    before: cython.int = category_of(chars[at - 1])
    if category & MARK or (category & SPELT and before & (SPELT | MARK)):
        return True
    if (category | before) & HAN:
        return False
    return is_link(chars, at, length) or (at > 1 and is_link(chars, at - 1, length))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_link(chars: Chars, at: Size, length: Size) -> cython.bint:
    """A separator between digits, or an apostrophe between letters."""
    if at + 1 >= length or category_of(chars[at]) & (HAN | SPACE):
        return False
    sides: cython.int = category_of(chars[at - 1]) | category_of(chars[at + 1])
    return sides == DIGIT or (not sides & ~LETTER and ASCII_FORMS[chars[at]] == ord("'"))


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def has_category(word: str, wanted: cython.int) -> cython.bint:
    character: cython.Py_UCS4
    for character in word:  # noqa: SIM110
        if category_of(character) & wanted:
            return True
    return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def category_of(character: cython.Py_UCS4) -> cython.int:
    return 1 << CATEGORIES[character]
