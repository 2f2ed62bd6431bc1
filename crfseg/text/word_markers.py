"""Marks the gaps in and around a dictionary's words. See docs/guides/dictionaries.md."""

import cython
from cython.cimports.crfseg.support.kernels import Chars, Size
from cython.cimports.crfseg.text.marker import CUT, FREE, JOIN, Marker, guarded
from cython.cimports.crfseg.text.trie import BLOCK, LONGEST, MAX_IN_CONTEXT, Trie
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import free

from crfseg.text.characters import Category, categories

# In eighths of a nat. Chosen on the dev sets; docs/guides/dictionaries.md has the figures.
SOFT_PUSH = 14

Word = cython.struct(start=Size, end=Size)

CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
_WRITING = ("HAN", "LETTER", "SYLLABLE", "DIGIT", "INDEX", "MARK")
WRITING = cython.declare(cython.int, sum(1 << Category[name] for name in _WRITING))


@cython.cclass
class HardWords(Marker):
    """A marker that keeps the leftmost word whole, then the longest, if it cuts nothing joined.

    `guard` says what else counts as joined. Unless `strict`, a word that may be there by chance is
    left to `segmenting.context`, and `mark` returns 1 if there may be any.
    """

    words: Trie
    guard: Marker
    strict: cython.bint
    only_firm: cython.bint  # so many words match that the others are not even looked for

    def __init__(self, words: Trie, guard: Marker | None = None, strict: bool = True) -> None:
        self.words = words
        self.guard = guard
        self.strict = strict
        self.only_firm = words.is_large and not strict

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: Chars,
        length: Size,
        gaps: cython.p_schar,
    ) -> cython.int:
        joined: cython.p_schar = guarded(self.guard, chars, length, gaps)
        if not joined:
            return -1
        words = cython.declare(Word[BLOCK])
        left: cython.bint = self.only_firm
        first: Size = 0
        index: Size
        at: Size
        while first < length:
            count: Size = leftmost_longest(
                self, chars, first, length, gaps, joined, words, cython.address(left)
            )
            first += BLOCK
            for index in range(count):
                start: Size = words[index].start
                end: Size = words[index].end
                # Overshooting a short word spares a loop of unpredictable length.
                gaps[start + 1] = gaps[min(start + 2, end)] = gaps[min(start + 3, end)] = JOIN
                for at in range(start + 4, end):
                    gaps[at] = JOIN
                gaps[start] = gaps[end] = CUT
                first = max(first, end)
        if joined != gaps:
            free(joined)
        return left


@cython.cclass
class SoftWords(Marker):
    """A marker that pushes the free gaps in a word towards a join, and its edges towards a cut.

    A word within a longer one does not count. Where two words cross, their pushes cancel.
    """

    words: Trie
    push: cython.int

    def __init__(self, words: Trie) -> None:
        self.words = words
        self.push = SOFT_PUSH

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: Chars,
        length: Size,
        gaps: cython.p_schar,
    ) -> cython.int:
        sizes = cython.declare(cython.int[BLOCK])
        push: cython.int = self.push
        reach: Size = 0  # where the last word ends
        ends: uint64_t = 0  # a bit for each of the next gaps, set where a word ends
        first: Size = 0
        at: Size
        while first < length:
            count: cython.int = min(BLOCK, length - first)
            if (
                self.words.longest(chars + first, count, length - first, sizes)
                or ends
                or reach > first
            ):
                for at in range(first, first + count):
                    size: Size = sizes[at - first]
                    starts: uint64_t = (size > 1) & (at + size > reach)
                    edge: cython.int = (starts | ends) & 1
                    gaps[at] += push * (edge - (at < reach)) * (gaps[at] == FREE)
                    ends = (ends | (starts & (size < 64)) << (size & 63)) >> 1
                    reach = max(reach, at + size)
            first += count
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def leftmost_longest(
    marker: HardWords,
    chars: Chars,
    first: Size,
    length: Size,
    gaps: cython.p_schar,
    joined: cython.p_schar,
    words: cython.pointer[Word],
    left: cython.pointer[cython.bint],
) -> Size:
    """Lists the words that win among those that start in one block. Returns how many."""
    sizes = cython.declare(cython.int[BLOCK])
    starts = cython.declare(Size[BLOCK])
    positions: Size = min(BLOCK, length - first)
    if not (
        marker.words.firm_words(chars + first, positions, length - first, gaps + first, sizes)
        if marker.only_firm
        else marker.words.longest(chars + first, positions, length - first, sizes)
    ):
        return 0
    candidates: Size = 0
    index: Size
    for index in range(positions):
        starts[candidates] = first + index
        candidates += (sizes[index] > 0) & (joined[first + index] != JOIN)
    count: Size = 0
    taken: Size = 0
    for index in range(candidates):
        start: Size = starts[index]
        end: Size = start + sizes[start - first]
        if joined[end] == JOIN:
            end = start + shorter(marker.words, chars + start, end - start, joined + start)
        if not marker.strict and needs_context(chars + start, end - start, gaps + start):
            left[0] = True
            continue
        words[count].start, words[count].end = start, end
        wins: Size = (start >= taken) & (end > start)
        count += wins
        taken ^= (taken ^ end) & -wins  # `end if wins else taken`, with no branch to mispredict
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def needs_context(chars: Chars, size: Size, gaps: cython.p_schar) -> cython.bint:
    """A word may be there by chance if it is short, has no space or symbol, and no fixed edges.

    Any word that fails the first two must be *firm* to the trie, or a large one would miss it.
    """
    if size > MAX_IN_CONTEXT or (gaps[0] == CUT) & (gaps[size] == CUT):
        return False
    found: cython.int = 0
    at: Size
    for at in range(MAX_IN_CONTEXT):  # a loop of fixed length is not mispredicted
        found |= 1 << CATEGORIES[cython.cast(cython.uint, chars[at * (at < size)])]
    return not found & ~WRITING


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def shorter(
    words: Trie,
    chars: Chars,
    size: Size,
    joined: cython.p_schar,
) -> Size:
    """The longest word of up to `size` characters that does not end at a joined gap, or zero."""
    sizes = cython.declare(cython.int[LONGEST])
    count: cython.int = words.matches(chars, size, sizes)
    while count and joined[sizes[count - 1]] == JOIN:
        count -= 1
    return sizes[count - 1] if count else 0
