"""The terms of a text for a search index. See docs/search.md.

The terms that start at one place are a bit for each of their sizes, so none comes out twice.
"""

from collections.abc import Sequence

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_Append, PyList_New
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT
from cython.cimports.crfseg.text.cutter import Cutter, check
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.offsets import new_token
from cython.cimports.crfseg.text.slicing import word_at
from cython.cimports.crfseg.text.trie import Trie
from cython.cimports.crfseg.words.compounds import Compounds
from cython.cimports.crfseg.words.search import RECENT_BITS, Py_SET_SIZE, PyVarObject
from cython.cimports.crfseg.words.subwords import (
    LONGEST_SPAN,
    Subwords,
    has_clean_edges,
    is_han,
    largest,
    unit_end,
)
from cython.cimports.libc.stdint import uint16_t, uint64_t
from cython.cimports.libc.string import memset

Size = cython.typedef(cython.Py_ssize_t)
Sizes = cython.typedef(cython.pointer[uint64_t])

ONE = cython.declare(uint64_t, 1)
# A span's cost is the sum of the log-odds that it goes against: of joins at its two edges, and of
# cuts inside it. It is a rival word under one limit, and under a higher one if it is a known word.
MAX_COST = cython.declare(cython.int, 3 * UNITS_PER_NAT)
MAX_KNOWN_COST = cython.declare(cython.int, 5 * UNITS_PER_NAT)
MAX_RIVAL_SIZE = cython.declare(Size, 6)


@cython.final
@cython.cclass
class Search:
    """Finds every word that a query may look for in a text.

    Args:
        tries: The known words, with the model's vocabulary first.
        compounds: The listed compounds.
        forbidden: Words that are left out.
        cutter: What cuts a query, if the model is a marker.
    """

    def __init__(
        self,
        tries: Sequence[Trie],
        compounds: Compounds,
        forbidden: frozenset[str],
        cutter: Cutter | None,
    ) -> None:
        self.subwords, self.compounds = Subwords(tries), compounds
        self.forbidden, self.cutter = forbidden, cutter
        self.recent = np.zeros((1 << RECENT_BITS, 2), np.uint64)

    def terms(self, text, token_type, alone):  # type: ignore[no-untyped-def]
        """Each word of a text that has its odds, then the other terms that start within that word.

        `token_type` is `str`, or for offsets too, `Token` or `tuple`. With no cutter, `alone` has a
        flag for each gap that is a cut when each word is a text by itself.
        """
        length: Size = text.length
        sizes: Sizes = cython.cast(Sizes, PyMem_Malloc(11 * (length + 1)))
        if not sizes:
            raise MemoryError
        # Empty, but with room: growing a list costs more than filling it.
        terms: list[object] = PyList_New(length + 2)
        Py_SET_SIZE(cython.cast(cython.pointer[PyVarObject], terms), 0)
        start: Size = 0
        end: Size
        at: Size
        try:
            memset(sizes, 0, length * cython.sizeof(uint64_t))
            self.add_rivals(text, sizes)
            self.add_compounds(text, sizes, cython.cast(cython.pointer[uint16_t], sizes + length))
            self.add_fine_words(text, sizes)
            while start < length:
                end = next_cut(text.gaps, start)
                append_one(
                    terms, token_type, word_at(text.text, text.chars, start, end), start, end
                )
                if end - start <= LONGEST_SPAN:
                    if alone is not None:
                        add_pieces(sizes + start, flagged(alone, start, end))
                    elif end - start > 1:
                        add_pieces(sizes + start, self.cuts_alone(text.chars + start, end - start))
                    sizes[start] &= ~(ONE << (end - start))
                for at in range(start, end):
                    if sizes[at]:
                        self.append(terms, token_type, text, at, sizes[at])
                start = end
        finally:
            PyMem_Free(sizes)
        return terms

    def overlapping(self, spans):  # type: ignore[no-untyped-def]
        """Every known word between two fixed cuts, and singly the characters that lie in none."""
        terms: list[str] = []
        start: Size = 0
        while start < spans.length:
            end: Size = next_cut(spans.gaps, start)
            covered: Size = start
            at: Size = start
            while at < end and not is_han(spans.chars[at]):
                at += 1
            if at == end:
                terms.append(word_at(spans.text, spans.chars, start, end))
                start = end
            while start < end:
                sizes: uint64_t = self.subwords.known(spans.chars + start, end - start, end - start)
                covered = max(covered, self.append(terms, str, spans, start, sizes))
                at = unit_end(spans.chars, start, end)
                if start >= covered:
                    terms.append(word_at(spans.text, spans.chars, start, at))
                start = at
        return terms

    def add_rivals(self, text, sizes):  # type: ignore[no-untyped-def]
        """Add the spans that the model nearly made words of."""
        odds: cython.p_short = text.odds
        start: Size
        size: Size
        for start in range(text.length):
            cost: cython.int = max(-odds[start], 0)
            if cost >= MAX_KNOWN_COST:
                continue
            rivals: uint64_t = 0
            if_known: uint64_t = 0
            for size in range(1, min(MAX_RIVAL_SIZE, text.length - start) + 1):
                total: cython.int = cost + max(-odds[start + size], 0)
                rivals |= cython.cast(uint64_t, total < MAX_COST) << size
                if_known |= cython.cast(uint64_t, total < MAX_KNOWN_COST) << size
                cost += max(odds[start + size], 0)
                if cost >= MAX_KNOWN_COST:
                    break
            if text.fine[start] == CUT:  # the word itself needs no more thought
                size = min(next_cut(text.fine, start) - start, LONGEST_SPAN)
                if_known &= ~(ONE << size)
            if not if_known:
                continue
            if if_known & ~rivals > 3:
                rest: Size = text.length - start
                rivals |= self.subwords.known(text.chars + start, rest, largest(if_known))
            rivals &= if_known
            for size in range(1, largest(rivals) + 1):
                if rivals >> size & 1 and has_clean_edges(
                    text.chars, text.length, start, start + size
                ):
                    sizes[start] |= ONE << size
        return 0

    def add_compounds(self, text, sizes, found):  # type: ignore[no-untyped-def]
        """Add the compounds whose edges are cuts, or nearly were. `found` is scratch memory."""
        plausible: cython.p_schar = cython.cast(cython.p_schar, found + text.length)
        at: Size
        for at in range(text.length + 1):
            plausible[at] = CUT if text.odds[at] > -MAX_COST // 2 else text.fine[at]
        check(self.compounds.find(text.chars, text.length, plausible, found))
        for at in range(text.length):
            sizes[at] |= found[at]
        return 0

    def add_fine_words(self, text, sizes):  # type: ignore[no-untyped-def]
        """Add the fine words, which compounds may have swallowed, and their sub-words."""
        start: Size = 0
        while start < text.length:
            size: Size = next_cut(text.fine, start) - start
            if size <= LONGEST_SPAN:
                sizes[start] |= ONE << size
            if size > 2 or (size == 2 and not is_han(text.chars[start])):
                self.subwords.find(text.chars + start, size, sizes + start)
            start += size
        return 0

    def cuts_alone(self, chars, length):  # type: ignore[no-untyped-def]
        """A bit for each of a word's gaps that is a cut when the word is a query."""
        gaps = cython.declare(cython.schar[64])
        key: uint64_t = length
        at: Size
        for at in range(length):
            key ^= key >> 29 ^ cython.cast(uint64_t, chars[at])
            key *= cython.cast(uint64_t, 0x9E3779B97F4A7C15)
        entry: Sizes = cython.address(self.recent[key >> (64 - RECENT_BITS), 0])
        if entry[0] != key or not entry[1]:
            self.cutter.mark(chars, cython.address(length), 1, length, gaps)  # type: ignore[union-attr]
            entry[0], entry[1] = key, 0
            for at in range(1, length + 1):
                entry[1] |= cython.cast(uint64_t, gaps[at] == CUT) << at
        return entry[1]

    def append(self, terms, token_type, text, start, sizes):  # type: ignore[no-untyped-def]
        """Append the terms that start at one place. Returns where the longest ends."""
        reach: Size = start
        end: Size = start
        while sizes > 1:
            sizes >>= 1
            end += 1
            if sizes & 1:
                term: object = word_at(text.text, text.chars, start, end)
                if not self.forbidden or term not in self.forbidden:
                    append_one(terms, token_type, term, start, end)
                    reach = end
        return reach


@cython.cfunc
@cython.inline
@cython.exceptval(-1)
def append_one(terms: object, token_type: type, term: object, start: Size, end: Size) -> cython.int:
    if token_type is str:
        return PyList_Append(terms, term)
    return PyList_Append(terms, new_token(token_type, term, start, end))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def next_cut(gaps: cython.p_schar, gap: Size) -> Size:
    gap += 1
    while gaps[gap] != CUT:
        gap += 1
    return gap


@cython.cfunc
@cython.exceptval(check=False)
def flagged(flags: cython.p_char, start: Size, end: Size) -> uint64_t:
    cuts: uint64_t = 0
    at: Size
    for at in range(start + 1, end + 1):
        cuts |= cython.cast(uint64_t, flags[at]) << (at - start)
    return cuts


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add_pieces(sizes: Sizes, cuts: uint64_t) -> cython.void:
    """Add the spans between the cuts of a word, of which the last is its end."""
    while cuts & (cuts - 1):
        first: uint64_t = cuts & -cuts
        size: Size = largest(first)
        sizes[0] |= first
        sizes += size
        cuts = (cuts ^ first) >> size
    sizes[0] |= cuts
