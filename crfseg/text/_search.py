"""The words within words, for search indexes."""

from collections.abc import Sequence

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy, PyUnicode_Substring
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
        length: Size = len(word)
        chars: Chars = PyUnicode_AsUCS4Copy(word)
        covered: Size = 0  # what lies before is in a sub-word, or is not to be
        at: Size = 0
        try:
            while at < length:
                step: Size = unit_end(chars, at, length) - at
                kind: cython.int = kind_of(chars[at])
                if step == length and not singly:
                    break
                sizes: uint64_t = self.sizes_at(chars + at, length - at)
                if singly and at >= covered and not sizes:
                    found.append(PyUnicode_Substring(word, at, at + step))
                elif not singly and kind & SPELT and 1 < step <= LONGEST_SUBWORD:
                    sizes |= cython.cast(uint64_t, 1) << step
                if not singly and at == 0 and length <= LONGEST_SUBWORD:
                    sizes &= ~(cython.cast(uint64_t, 1) << length)
                if sizes or kind != HAN:
                    if at - covered > 1 and not singly:
                        add(word, covered, at, found, inner)
                    covered = max(covered, at + step)
                size: Size = 0
                while sizes:
                    if sizes & 1:
                        add(word, at, at + size, found, inner)
                        covered = max(covered, at + size)
                    sizes >>= 1
                    size += 1
                at += step
            if 0 < covered < length - 1 and not singly:
                add(word, covered, length, found, inner)
        finally:
            PyMem_Free(chars)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def sizes_at(self, chars: Chars, length: Size) -> uint64_t:
        """A bit for the length of each known word that starts here and cuts into no unit."""
        matches = cython.declare(cython.int[64])
        sizes: uint64_t = 0
        trie: Trie
        index: cython.int
        for trie in self.tries:
            for index in range(trie.matches(chars, min(length, LONGEST_SUBWORD), matches)):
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
