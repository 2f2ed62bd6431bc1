"""The words inside a word. The spans that start at one place are a bit for each of their sizes.

No known word cuts into a *unit*: a run of letters and digits, a number, or a marked character.
"""

from collections.abc import Sequence

import cython
from cython.cimports.crfseg.segmenting.compounds import Compounds
from cython.cimports.crfseg.segmenting.subwords import LONGEST_SPAN, add_span, smallest
from cython.cimports.crfseg.support.kernels import Chars, Size
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.marker_chain import check
from cython.cimports.crfseg.text.slicing import word_at
from cython.cimports.crfseg.text.trie import Trie
from cython.cimports.libc.stdint import uint16_t, uint64_t
from cython.cimports.libc.string import memchr, memset

from crfseg.text.characters import Category, ascii_forms, categories
from crfseg.text.rules import Rules

Sizes = cython.typedef(cython.pointer[uint64_t])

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
@cython.cclass
class Subwords:
    """A finder of the words of some word sets, the first of which is a model's vocabulary.

    `listed` holds more words. With it, no stretch is a sub-word merely for being left over.
    """

    def __init__(self, tries: Sequence[Trie], listed: Compounds | None = None) -> None:
        self.tries, self.rules, self.listed = tuple(tries), Rules(), listed

    def find(self, chars, length, sizes):  # type: ignore[no-untyped-def]
        """Add a word's sub-words to `sizes`.

        They are the known words, the runs of letters and digits, and the stretches of two Chinese
        characters or more that those leave over.
        """
        covered: Size = 0  # where the stretch that no sub-word covers begins
        at: Size = 0
        while at < length:
            end: Size = unit_end(chars, at, length)
            found: uint64_t = self.known(chars + at, length - at, length - max(at, 1))
            category: cython.int = category_of(chars[at])
            if category & SPELT and end - at > 1:
                add_span(sizes, at, end)
                add_runs(chars, at, end, sizes)
            if found or category != HAN:
                if at - covered > 1 and self.listed is None:
                    add_span(sizes, covered, at)
                sizes[at] |= found
                covered = max(covered, end, at + largest(found))
            at = end
        add_digit_runs(chars, length, sizes)
        if self.listed is not None:
            return self.add_listed(chars, min(length, LONGEST_SPAN), sizes) if length > 2 else 0
        if 0 < covered < length - 1:
            add_span(sizes, covered, length)
        return 0

    def add_listed(self, chars, length, sizes):  # type: ignore[no-untyped-def]
        """Add the words of `listed` that lie in a word of at most LONGEST_SPAN characters."""
        gaps = cython.declare(cython.schar[64])
        found = cython.declare(uint16_t[64])
        at: Size
        gaps[0] = gaps[length] = CUT
        for at in range(1, length):
            gaps[at] = CUT * (not continues(chars, at, length))
        check(self.listed.find(chars, length, gaps, found))  # type: ignore[union-attr]
        for at in range(length):
            sizes[at] |= found[at]
        return 0

    def overlapping(self, spans, forbidden):  # type: ignore[no-untyped-def]
        """Every known word between two cuts, and singly the characters that lie in none."""
        words: list[str] = []
        start: Size = 0
        found: cython.int = 0
        end: Size
        for end in range(1, spans.length + 1):
            found |= category_of(spans.chars[end - 1])
            if spans.gaps[end] != CUT:
                continue
            covered: Size = start
            while start < end:
                sizes: uint64_t = 0
                after: Size = end
                if found & HAN:
                    sizes = self.known(spans.chars + start, end - start, end - start)
                    after = unit_end(spans.chars, start, end)
                while sizes:
                    word = word_at(spans.text, spans.chars, start, start + smallest(sizes))
                    if not forbidden or word not in forbidden:
                        words.append(word)
                        covered = max(covered, start + smallest(sizes))
                    sizes &= sizes - 1
                if start >= covered:
                    words.append(word_at(spans.text, spans.chars, start, after))
                start = after
            found = 0
        return words

    def known(self, chars, length, longest):  # type: ignore[no-untyped-def]
        """The known words of two characters or more that `chars` starts with."""
        matches = cython.declare(cython.int[64])
        sizes: uint64_t = 0
        number: Size
        index: cython.int
        if longest < 2:
            return 0
        for number in range(len(self.tries)):
            trie: Trie = cython.cast(Trie, self.tries[number])
            for index in range(trie.matches(chars, min(longest, LONGEST_SPAN), matches)):
                size: cython.int = matches[index]
                if size < 2 or (size < length and continues(chars, size, length)):
                    continue
                if number or not self.is_fragment(chars, size):
                    sizes |= cython.cast(uint64_t, 1) << size
        return sizes

    def is_fragment(self, chars, length):  # type: ignore[no-untyped-def]
        """Whether the rules cut a symbol off its edge, as from `Wi-` and `.com` but not `C++`.

        Corpora have such words, and so vocabularies do.
        """
        gaps = cython.declare(cython.schar[64])
        if not (category_of(chars[0]) | category_of(chars[length - 1])) & ~(HAN | SPELT | MARK):
            return False
        memset(gaps, 0, length)
        gaps[0] = gaps[length] = CUT
        check(self.rules.mark(chars, length, gaps))
        return memchr(gaps + 1, CUT, length - 1) != cython.NULL


def has_clean_edges(chars, length, start, end):  # type: ignore[no-untyped-def]
    """Whether a span of a text starts and ends with whole units, and with no symbol."""
    if (category_of(chars[start]) | category_of(chars[end - 1])) & ~(HAN | SPELT):
        return False
    if start and continues(chars, start, length):
        return False
    return end == length or not continues(chars, end, length)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def unit_end(chars: Chars, at: Size, length: Size) -> Size:
    at += 1
    while at < length and continues(chars, at, length):
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def largest(sizes: uint64_t) -> Size:
    size: Size = 0
    while sizes >> size > 1:
        size += 1
    return size


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add_runs(chars: Chars, start: Size, end: Size, sizes: Sizes) -> cython.void:
    """Add a unit's runs of letters and of digits: `iPhone` and `15`."""
    kind: cython.int = category_of(chars[start]) & DIGIT
    at: Size
    for at in range(start + 1, end):
        category: cython.int = category_of(chars[at])
        if category & (LETTER | DIGIT) and category & DIGIT != kind:
            add_span(sizes, start, at)
            start, kind = at, category & DIGIT
    add_span(sizes, start, end)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add_digit_runs(chars: Chars, length: Size, sizes: Sizes) -> cython.void:
    """Add each run of digits, even within a number: `2024`, `03` and `15` of `2024-03-15`."""
    start: Size = 0
    end: Size
    for end in range(length + 1):
        if end == length or not category_of(chars[end]) & DIGIT:
            if start < end:
                add_span(sizes, start, end)
            start = end + 1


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
@cython.exceptval(check=False)
def category_of(character: cython.Py_UCS4) -> cython.int:
    return 1 << CATEGORIES[character]
