"""The words within words, for search indexes."""

from collections.abc import Sequence

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUCS4,
    PyUnicode_AsUCS4Copy,
    PyUnicode_Substring,
)
from cython.cimports.crfseg.text._trie import Trie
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
@cython.cclass
class Subwords:
    """Finds the words of some word sets within other words."""

    tries: tuple  # type: ignore[type-arg]

    def __init__(self, tries: Sequence[Trie]) -> None:
        self.tries = tuple(tries)

    def expand(self, words: list[str], inner: list[int] | None = None) -> list[str]:
        """Each word, then its sub-words from left to right.

        A sub-word is a known word, a run of letters or a number, or a stretch of Chinese
        characters that those leave over. It has two characters or more. For each, `inner` gets
        two numbers: its index in the result, and its start within its word.
        """
        found: list[str] = []
        word: str
        for word in words:
            found.append(word)
            if len(word) > 2:
                self.search(word, False, found, inner)
        return found

    def overlapping(self, runs: list[str]) -> list[str]:
        """Every known word in each run, and singly the characters that lie in none."""
        found: list[str] = []
        run: str
        for run in runs:
            if len(run) > 1 and has_kind(run, HAN):
                self.search(run, True, found, None)
            else:
                found.append(run)
        return found

    @cython.cfunc
    @cython.exceptval(-1)
    def search(
        self, word: str, singly: cython.bint, found: list[str], inner: list[int] | None
    ) -> cython.int:
        small = cython.declare(cython.Py_UCS4[64])
        length: Size = len(word)
        chars: Chars = (
            PyUnicode_AsUCS4(word, small, 64, False) if length <= 64 else PyUnicode_AsUCS4Copy(word)
        )
        try:
            if singly:
                self.add_all(word, chars, found)
            else:
                self.add_inner(word, chars, found, inner)
        finally:
            if length > 64:
                PyMem_Free(chars)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_inner(
        self, word: str, chars: Chars, found: list[str], inner: list[int] | None
    ) -> cython.int:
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
                    add(word, covered, at, found, inner)
                covered = max(covered, end, add_sizes(word, at, sizes, found, inner))
            at = end
        if 0 < covered < length - 1:
            add(word, covered, length, found, inner)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def add_all(self, run: str, chars: Chars, found: list[str]) -> cython.int:
        length: Size = len(run)
        covered: Size = 0
        at: Size = 0
        while at < length:
            end: Size = unit_end(chars, at, length)
            sizes: uint64_t = self.sizes_at(chars + at, length - at, length - at)
            if sizes:
                covered = max(covered, add_sizes(run, at, sizes, found, None))
            elif at >= covered:
                add(run, at, end, found, None)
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
@cython.exceptval(-1)
def add_sizes(
    word: str, start: Size, sizes: uint64_t, found: list[str], inner: list[int] | None
) -> Size:
    """Adds a sub-word for each bit of `sizes`. Returns where the longest ends."""
    end: Size = start
    while sizes > 1:
        sizes >>= 1
        end += 1
        if sizes & 1:
            add(word, start, end, found, inner)
    return end


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def add(word: str, start: Size, end: Size, found: list[str], inner: list[int] | None) -> cython.int:
    if inner is not None:
        inner.append(len(found))
        inner.append(start)
    found.append(PyUnicode_Substring(word, start, end))
    return 0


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
