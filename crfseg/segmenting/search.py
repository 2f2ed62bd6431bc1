"""The terms of a text for a search index. See docs/guides/search.md.

The terms that start at one place are a bit for each of their sizes, so none comes out twice.
"""

# mypy: disable-error-code="union-attr"
from collections.abc import Set

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_GET_ITEM, PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.ref import Py_DECREF, Py_INCREF
from cython.cimports.crfseg.lattice.chain import UNITS_PER_NAT
from cython.cimports.crfseg.segmenting.compounds import Compounds
from cython.cimports.crfseg.segmenting.search import MAX_RIVAL_SIZE, RECENT_BITS, SHORT_WORD
from cython.cimports.crfseg.segmenting.stages import DecidedText
from cython.cimports.crfseg.segmenting.subwords import (
    LONGEST_SPAN,
    Subwords,
    add_span,
    has_clean_edges,
    smallest,
)
from cython.cimports.crfseg.support.kernels import Size, prefetch
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.marker_chain import MarkerChain, check
from cython.cimports.crfseg.text.offsets import new_token
from cython.cimports.crfseg.text.slicing import BLOCK, put_words, short_key, word_at
from cython.cimports.libc.stdint import uint16_t, uint64_t
from cython.cimports.libc.string import memcmp, memset

Places = cython.typedef(cython.pointer[Size])
Sizes = cython.typedef(cython.pointer[uint64_t])

# A span's cost is the sum of the log-odds that it goes against: of joins at its two edges, and of
# cuts inside it. Under this limit it is a rival word.
MAX_COST = cython.declare(cython.int, 3 * UNITS_PER_NAT)


@cython.final
@cython.cclass
class Search:
    """A finder of every word that a query may look for in a text.

    Args:
        subwords: Finds the words inside a word.
        compounds: The listed compounds. With None, neither they nor the model's rivals are terms.
        forbidden: Words that are left out.
        marker_chain: What cuts a query, if the model is a marker.
        reranks: Whether a reranker chose the words. Then those of the first stage are terms too.
    """

    def __init__(
        self,
        subwords: Subwords,
        compounds: Compounds | None,
        forbidden: Set[str],
        marker_chain: MarkerChain | None,
        reranks: bool,
    ) -> None:
        self.subwords, self.compounds, self.reranks = subwords, compounds, reranks
        self.forbidden, self.marker_chain = forbidden, marker_chain
        self.recent = np.zeros((1 << RECENT_BITS, 2), np.uint64)

    def terms(self, text, token_type, queries):  # type: ignore[no-untyped-def]
        """Each word of a text that has its odds, then the other terms that start within that word.

        `token_type` is `str`, or for offsets too, `Token` or `tuple`. With no chain, `queries`
        has the gaps of each of the text's words and fine words, when it is a text by itself.
        """
        places: Size = text.length + 1
        sizes: Sizes = cython.cast(Sizes, PyMem_Malloc(16 * places))
        if not sizes:
            raise MemoryError
        bounds: Places = cython.cast(Places, sizes + places)
        index: Size
        try:
            memset(sizes, 0, text.length * cython.sizeof(uint64_t))
            if self.compounds is not None:
                # A reranker may choose a costlier word for a query than the first stage would.
                find_rivals(text, sizes, MAX_COST + self.reranks * UNITS_PER_NAT // 2)
                self.add_compounds(text, sizes, bounds)
            count: Size
            if self.reranks:
                count = 0
                for index in range(places):
                    bounds[count] = index
                    count += text.odds[index] > 0
                self.add_words(text, bounds, count - 1, sizes, queries)
            if self.compounds is not None and memcmp(text.fine, text.gaps, places):
                count = list_cuts(text.fine, text.length, bounds)
                self.add_words(text, bounds, count, sizes, queries)
            count = list_cuts(text.gaps, text.length, bounds)
            self.add_insides(text, bounds, count, sizes, queries)
            return listed(text, bounds, count, sizes, token_type, self.forbidden)
        finally:
            PyMem_Free(sizes)

    def add_compounds(self, text, sizes, scratch):  # type: ignore[no-untyped-def]
        """Add the compounds whose edges are cuts, or nearly were."""
        found: cython.pointer[uint16_t] = cython.cast(cython.pointer[uint16_t], scratch)
        plausible: cython.p_schar = cython.cast(cython.p_schar, found + text.length)
        odds: cython.p_short = text.odds
        fine: cython.p_schar = text.fine
        least: cython.short = -MAX_COST // 2
        length: Size = text.length
        at: Size
        for at in range(length + 1):
            plausible[at] = CUT * ((odds[at] > least) | (fine[at] == CUT))
        check(self.compounds.find(text.chars, length, plausible, found))
        for at in range(length):
            sizes[at] |= found[at]
        return 0

    def add_words(self, text, bounds, count, sizes, queries):  # type: ignore[no-untyped-def]
        """Add some words, and what is inside them."""
        index: Size
        for index in range(count):
            add_span(sizes, bounds[index], bounds[index + 1])
        return self.add_insides(text, bounds, count, sizes, queries)

    def add_insides(self, text, bounds, count, sizes, queries):  # type: ignore[no-untyped-def]
        """`add_inside` for some words, from memory where a short one was seen before."""
        wanted = cython.declare(Size[BLOCK])
        keys = cython.declare(uint64_t[BLOCK])
        inside = cython.declare(uint64_t[SHORT_WORD])
        recent: Sizes = cython.address(self.recent[0, 0])
        first: Size = 0
        index: Size
        at: Size
        while first < count:
            longer: Size = 0
            for index in range(first, min(first + BLOCK, count)):
                wanted[longer] = index
                longer += bounds[index + 1] - bounds[index] > 1
            for index in range(longer):
                at = wanted[index]
                keys[index] = key_of(text.chars + bounds[at], bounds[at + 1] - bounds[at])
                prefetch(recent + 2 * (keys[index] >> (64 - RECENT_BITS)))
            for index in range(longer):
                start: Size = bounds[wanted[index]]
                end: Size = bounds[wanted[index] + 1]
                if end - start > SHORT_WORD:
                    self.add_inside(text, start, end, sizes + start, queries)
                    continue
                entry: Sizes = recent + 2 * (keys[index] >> (64 - RECENT_BITS))
                if entry[0] != keys[index]:
                    memset(inside, 0, SHORT_WORD * cython.sizeof(uint64_t))
                    self.add_inside(text, start, end, inside, queries)
                    inside[0] &= ~(1 << (end - start))
                    entry[0], entry[1] = keys[index], 0
                    for at in range(end - start):
                        entry[1] |= inside[at] << 8 * at
                packed: uint64_t = entry[1]
                while packed:
                    sizes[start] |= packed & 0xFF
                    packed >>= 8
                    start += 1
            first += BLOCK
        return 0

    def add_inside(self, text, start, end, sizes, queries):  # type: ignore[no-untyped-def]
        """Add a word's sub-words, and its words as a query, to the `sizes` of its own places."""
        cut = cython.declare(cython.schar[64])
        gaps: cython.p_schar = cut
        length: Size = end - start
        self.subwords.find(text.chars + start, length, sizes)
        if length > LONGEST_SPAN:
            return 0
        if self.marker_chain is not None:
            self.marker_chain.mark(text.chars + start, cython.address(length), 1, length, gaps)
        else:
            known: bytes = queries[word_at(text.text, text.chars, start, end)]
            gaps = cython.cast(cython.p_schar, known)
        start = 0
        for end in range(1, length + 1):
            if gaps[end] == CUT:
                add_span(sizes, start, end)
                start = end
        return 0


@cython.cfunc
@cython.exceptval(check=False)
def find_rivals(text: DecidedText, sizes: Sizes, limit: cython.int) -> cython.void:
    """Add to `sizes` the spans that the model made words of, or nearly did."""
    odds: cython.p_short = text.odds
    # Where the model is sure of every gap there is no rival, so only doubts are looked into.
    done: Size = 0
    gap: Size
    start: Size
    end: Size
    length: Size = text.length
    for gap in range(1, length):
        if abs(cython.cast(cython.int, odds[gap])) < limit:
            first: Size = gap - 1
            while first > max(done, gap - MAX_RIVAL_SIZE) and odds[first] < limit:
                first -= 1
            for start in range(max(first, done), gap + 1):
                cost: cython.int = max(-odds[start], 0)
                end = start
                while cost < limit and end < min(start + MAX_RIVAL_SIZE, text.length):
                    end += 1
                    if cost - min(odds[end], 0) < limit and has_clean_edges(
                        text.chars, text.length, start, end
                    ):
                        add_span(sizes, start, end)
                    cost += max(odds[end], 0)
            done = gap + 1


@cython.cfunc
def listed(
    text: DecidedText,
    bounds: Places,
    words: Size,
    sizes: Sizes,
    token_type: type,
    forbidden: Set[str],
) -> list[object]:
    """The terms in order, as Python's objects."""
    others: Size = 0
    index: Size
    at: Size
    left: uint64_t
    for index in range(words):
        size: Size = bounds[index + 1] - bounds[index]
        sizes[bounds[index]] &= ~(cython.cast(uint64_t, size <= LONGEST_SPAN) << (size & 63))
    length: Size = text.length
    for at in range(length):
        left = sizes[at]
        for _ in range(2):  # few places have more, so these take no branch
            others += left != 0
            left &= left - 1
        while left:
            others += 1
            left &= left - 1
    count: Size = words + others
    starts: Places = cython.cast(Places, PyMem_Malloc(2 * (count + 1) * cython.sizeof(Size)))
    if not starts:
        raise MemoryError
    ends: Places = starts + count + 1
    try:
        count = index = 0
        usual_sizes: uint64_t = 0 if forbidden else 0b1110
        for at in range(length):
            is_first: Size = at == bounds[index]
            index += is_first
            starts[count], ends[count] = at, bounds[index]
            count += is_first
            left = sizes[at]
            # Most places start one short term or none, so the first takes no branch.
            usual: uint64_t = left & -left & usual_sizes
            starts[count], ends[count] = at, at + smallest(usual | 0b1000)
            count += usual != 0
            left ^= usual
            while left:
                end: Size = at + smallest(left)
                starts[count], ends[count] = at, end
                count += not (forbidden and word_at(text.text, text.chars, at, end) in forbidden)
                left &= left - 1
        terms: list[object] = PyList_New(count)
        at = 0
        while at < count:
            put_words(
                text.text, text.chars, starts + at, ends + at, min(BLOCK, count - at), terms, at
            )
            at += BLOCK
        if token_type is not str:
            for at in range(count):
                term: object = cython.cast(object, PyList_GET_ITEM(terms, at))
                token: object = new_token(token_type, term, starts[at], ends[at])
                Py_INCREF(token)
                PyList_SET_ITEM(terms, at, token)
                Py_DECREF(term)
        return terms
    finally:
        PyMem_Free(starts)


@cython.cfunc
@cython.exceptval(check=False)
def list_cuts(gaps: cython.p_schar, length: Size, bounds: Places) -> Size:
    """List the cuts in `bounds`. Returns the number of words, which is one less."""
    count: Size = 0
    at: Size
    for at in range(length + 1):
        bounds[count] = at
        count += gaps[at] == CUT
    return count - 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def key_of(chars: cython.pointer[cython.Py_UCS4], size: Size) -> uint64_t:
    """A hash of a word's first SHORT_WORD characters. It is exact for three."""
    key: uint64_t = short_key(chars, min(size, 3))
    at: Size
    for at in range(3, min(size, SHORT_WORD)):
        key *= cython.cast(uint64_t, 0x9E3779B97F4A7C15)
        key ^= key >> 29 ^ cython.cast(uint64_t, chars[at])
    return key * cython.cast(uint64_t, 0x9E3779B97F4A7C15)
