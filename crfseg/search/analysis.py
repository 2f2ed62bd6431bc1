"""From a text to its units, bigrams and words, all folded.

A *unit* is a run of letters, a run of digits, or one other character that is no punctuation.
"""

import cython
from cython.cimports.cpython.list import PyList_New
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Malloc
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.crfseg.segmenting.decider import Decider
from cython.cimports.crfseg.segmenting.stages import DecidedText, undecided
from cython.cimports.crfseg.support.kernels import Chars, Size
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.offsets import new_token
from cython.cimports.crfseg.text.slicing import BLOCK, put_words

from crfseg.text.characters import CONTENT_CATEGORIES, Category, categories
from crfseg.text.folding import variant_folding

Spans = cython.struct(starts=cython.pointer[Size], ends=cython.pointer[Size], count=Size)

# A longer term is cut short, since engines refuse or drop very long ones.
LONGEST_TERM = cython.declare(Size, 255)
CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
CHANGES = cython.declare(cython.const[cython.uint][::1], variant_folding().changes)
# Sets of categories, a bit for each.
CONTENT = cython.declare(cython.int, CONTENT_CATEGORIES)
DIGIT = cython.declare(cython.int, 1 << Category.DIGIT)
LETTER = cython.declare(cython.int, 1 << Category.LETTER)
MARK = cython.declare(cython.int, 1 << Category.MARK)
SPACE = cython.declare(cython.int, 1 << Category.SPACE)
SYLLABLE = cython.declare(cython.int, 1 << Category.SYLLABLE)


def analyse(text: object, decider: Decider | None, bigrams: cython.bint, token_type: type) -> list:  # type: ignore[type-arg]
    """The units, with any bigrams and any words of a `decider`, in the order of their starts.

    `token_type` is `str`, or for offsets too, `Token` or `tuple`.
    """
    decided: DecidedText = (
        undecided(text, False, False) if decider is None else decider.decide(text, False, False)
    )
    # A unit, a bigram, a fine word and a compound may start at each place.
    room: Size = 4 * decided.length + 1
    spans = cython.declare(Spans)
    spans.starts = cython.cast(cython.pointer[Size], PyMem_Malloc(2 * room * cython.sizeof(Size)))
    if not spans.starts:
        raise MemoryError
    spans.ends, spans.count = spans.starts + room, 0
    try:
        find_spans(decided, decider is not None, bigrams, cython.address(spans))
        return listed(fold(decided), decided, cython.address(spans), token_type)
    finally:
        PyMem_Free(spans.starts)


@cython.cfunc
@cython.exceptval(check=False)
def find_spans(
    text: DecidedText, words: cython.bint, bigrams: cython.bint, spans: cython.pointer[Spans]
) -> cython.void:
    chars: Chars = text.chars
    length: Size = text.length
    end: Size = 0  # of the last unit
    at: Size
    for at in range(length):
        if at >= end and category_of(chars[at]) & CONTENT:
            end = unit_end(chars, at, length)
            add(spans, at, end)
            if bigrams and end < length and category_of(chars[end]) & CONTENT:
                add(spans, at, unit_end(chars, end, length))
        if words and text.fine[at] == CUT:
            word_end: Size = add_word(spans, chars, text.fine, at)
            if text.gaps[at] == CUT and text.gaps[word_end] != CUT:
                add_word(spans, chars, text.gaps, at)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add_word(spans: cython.pointer[Spans], chars: Chars, gaps: cython.p_schar, start: Size) -> Size:
    """Add the word that starts here, if it has a unit and no space. Returns its end."""
    seen: cython.int = category_of(chars[start])
    end: Size = start + 1
    while gaps[end] != CUT:
        seen |= category_of(chars[end])
        end += 1
    if seen & CONTENT and not seen & SPACE:
        add(spans, start, end)
    return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add(spans: cython.pointer[Spans], start: Size, end: Size) -> cython.void:
    spans.starts[spans.count], spans.ends[spans.count] = start, min(end, start + LONGEST_TERM)
    spans.count += 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def unit_end(chars: Chars, at: Size, length: Size) -> Size:
    first: cython.int = category_of(chars[at])
    continuing: cython.int = first & (LETTER | DIGIT) | (MARK if first & (LETTER | SYLLABLE) else 0)
    at += 1
    while continuing and at < length and category_of(chars[at]) & continuing:
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def category_of(character: cython.uint) -> cython.int:
    """A control character counts as a space: a NUL would end a query."""
    return SPACE if character < 32 else 1 << CATEGORIES[character]


@cython.cfunc
def fold(text: DecidedText) -> object:
    """Fold the text's characters in place. Returns them as a string."""
    codes: cython.p_uint = cython.cast(cython.p_uint, text.chars)
    at: Size
    for at in range(text.length):
        codes[at] ^= CHANGES[codes[at]]
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, codes, text.length)


@cython.cfunc
def listed(
    folded: object, text: DecidedText, spans: cython.pointer[Spans], token_type: type
) -> list[object]:
    terms: list[object] = PyList_New(spans.count)
    at: Size = 0
    while at < spans.count:
        size: Size = min(BLOCK, spans.count - at)
        put_words(folded, text.chars, spans.starts + at, spans.ends + at, size, terms, at)
        at += size
    if token_type is not str:
        for at in range(spans.count):
            terms[at] = new_token(token_type, terms[at], spans.starts[at], spans.ends[at])
    return terms
