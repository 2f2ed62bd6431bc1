"""The words within words, for search indexes."""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.cpython.list import PyList_Append, PyList_New
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4
from cython.cimports.crfseg.text._search import Py_SET_SIZE, PyVarObject
from cython.cimports.crfseg.text._tokens import new_token
from cython.cimports.crfseg.text._trie import Trie
from cython.cimports.crfseg.text._words import allocate, word_at
from cython.cimports.libc.stdint import uint64_t

from crfseg.text.characters import Kind, ascii_forms, kinds

Size = cython.typedef(cython.Py_ssize_t)
Chars = cython.typedef(cython.pointer[cython.Py_UCS4])

MAX_SUBWORD_LENGTH = 63
LONGEST_SUBWORD = cython.declare(Size, MAX_SUBWORD_LENGTH)

KINDS = cython.declare(cython.const[cython.uchar][::1], kinds())
ASCII_FORMS = cython.declare(cython.const[cython.uchar][::1], ascii_forms())
# Sets of kinds, a bit for each.
HAN = cython.declare(cython.int, 1 << Kind.HAN)
DIGIT = cython.declare(cython.int, 1 << Kind.DIGIT)
MARK = cython.declare(cython.int, 1 << Kind.MARK)
SPACE = cython.declare(cython.int, 1 << Kind.SPACE)
LETTER = cython.declare(cython.int, 1 << Kind.LETTER | 1 << Kind.SYLLABLE)
SPELT = cython.declare(cython.int, LETTER | DIGIT | 1 << Kind.INDEX)
CONTENT = cython.declare(cython.int, HAN | SPELT | 1 << Kind.PICTOGRAPH | 1 << Kind.FLAG_HALF)


@cython.final
@cython.no_gc
@cython.freelist(4)
@cython.cclass
class Found:
    """The results for one text, and the word that is being searched."""

    items: list  # type: ignore[type-arg]
    kind: type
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
        if self.kind is str:
            return PyList_Append(self.items, word)
        return PyList_Append(self.items, new_token(self.kind, word, start, start + len(word)))


@cython.final
@cython.cclass
class Subwords:
    """Finds the words of some word sets within other words."""

    tries: tuple  # type: ignore[type-arg]

    def __init__(self, tries: Sequence[Trie]) -> None:
        self.tries = tuple(tries)

    def expand(self, words: list[str], kind: type = str) -> list[Any]:
        """Each of a text's words, then its sub-words from left to right.

        A sub-word is a known word, a run of letters or a number, or a stretch of Chinese
        characters that those leave over. It has two characters or more. `kind` is `str`, or for
        offsets too, `Token` or `tuple`.
        """
        found: Found = begin(len(words), kind)
        word: str
        for word in words:
            found.add_whole(word)
            if len(word) > 2:
                self.add_inner(word, found)
        return found.items

    def overlapping(self, runs: list[str]) -> list[str]:
        """Every known word in each run, and singly the characters that lie in none."""
        found: Found = begin(len(runs), str)
        run: str
        for run in runs:
            if len(run) > 1 and has_kind(run, HAN):
                self.add_all(run, found)
            else:
                found.add_whole(run)
        return found.items

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_inner(self, word: str, found: Found) -> cython.int:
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
            kind: cython.int = kind_of(chars[at])
            if kind & SPELT and 1 < end - at <= LONGEST_SUBWORD:
                sizes |= cython.cast(uint64_t, 1) << (end - at)
            if sizes or kind != HAN:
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
    def add_all(self, word: str, found: Found) -> cython.int:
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
def begin(words: Size, kind: type) -> Found:
    found: Found = Found.__new__(Found)
    found.kind = kind
    # Empty, but with room: growing a list costs more than filling it.
    found.items = PyList_New(words + words // 2 + 2)
    Py_SET_SIZE(cython.cast(cython.pointer[PyVarObject], found.items), 0)
    return found


def terms(words: list[str], stop_words: frozenset[str]) -> list[str]:
    """The words worth indexing or counting."""
    if stop_words:
        return [word for word in words if has_kind(word, CONTENT) and word not in stop_words]
    return [word for word in words if has_kind(word, CONTENT)]


def is_content(word: str) -> bool:
    """False for whitespace, punctuation and symbols other than emoji."""
    return has_kind(word, CONTENT)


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
    kind: cython.int = kind_of(chars[at])
    before: cython.int = kind_of(chars[at - 1])
    if kind & MARK or (kind & SPELT and before & (SPELT | MARK)):
        return True
    if (kind | before) & HAN:
        return False
    return is_link(chars, at, length) or (at > 1 and is_link(chars, at - 1, length))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_link(chars: Chars, at: Size, length: Size) -> cython.bint:
    """A separator between digits, or an apostrophe between letters."""
    if at + 1 >= length or kind_of(chars[at]) & (HAN | SPACE):
        return False
    sides: cython.int = kind_of(chars[at - 1]) | kind_of(chars[at + 1])
    return sides == DIGIT or (not sides & ~LETTER and ASCII_FORMS[chars[at]] == ord("'"))


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def has_kind(word: str, wanted: cython.int) -> cython.bint:
    character: cython.Py_UCS4
    for character in word:  # noqa: SIM110
        if kind_of(character) & wanted:
            return True
    return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def kind_of(character: cython.Py_UCS4) -> cython.int:
    return 1 << KINDS[character]
