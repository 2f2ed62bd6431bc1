"""The description of a text that finding and training share, so that both see one thing.

A unit is a fine word, or for a model without tags, a character. It is a row of attributes, from
which the model's templates make the keys of its features. A passage is a line's units, or a long
line's in part, between blank rows.
"""

import cython
import numpy as np
from cython.cimports.crfseg.entities.units import (
    CLUSTER,
    COLUMNS,
    END,
    ENDING,
    FIRST,
    GROUP,
    HELD,
    IN_TITLE,
    IS_SPACE,
    LANES,
    LAST,
    LENGTH,
    LISTS,
    LONG_PASSAGE,
    MAX_KINDS,
    MAX_PHRASES,
    MAX_TEMPLATES,
    MAX_UNITS,
    MAY_OPEN,
    NEVER_OPENS,
    NOTHING,
    OPENING,
    PASSAGE_CELLS,
    PHRASE_LISTS,
    PHRASE_UNITS,
    PHRASE_USAGE,
    REACH,
    SECOND,
    SHAPE,
    START,
    TAG,
    USAGE,
    WORD,
    Entry,
    Meaning,
    key_of,
)
from cython.cimports.crfseg.hashing.keys import extended, finished
from cython.cimports.crfseg.hashing.slots import find_row, fingerprint_of
from cython.cimports.crfseg.segmenting.decider import Decider
from cython.cimports.crfseg.segmenting.stages import DecidedText, undecided
from cython.cimports.crfseg.support.kernels import Chars, Size, prefetch
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.marker_chain import GIL_FREE_LENGTH, length_of
from cython.cimports.libc.stdint import uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset

from crfseg.text import characters

__all__ = [
    "END",
    "LANES",
    "MAX_KINDS",
    "MAX_TEMPLATES",
    "NEVER_OPENS",
    "REACH",
    "START",
    "UnitReader",
]

Cells = cython.typedef(cython.pointer[uint32_t])
Entries = cython.typedef(cython.pointer[cython.const[Entry]])
Meanings = cython.typedef(cython.pointer[cython.const[Meaning]])
# A unit that is yet to be described. Two in a row have the state `a.state * b.factor + b.state`.
Piece = cython.struct(state=uint64_t, factor=uint64_t, end=Size, shape=uint32_t)
Pieces = cython.typedef(cython.pointer[Piece])

_SPACE = cython.declare(uint32_t, characters.Category.SPACE)
_LATIN = cython.declare(uint32_t, 1 << characters.Category.LETTER | 1 << characters.Category.DIGIT)


class UnitReader:
    """The reader of texts into one model's units."""

    def __init__(self, features: object, tagger: object, meanings: np.ndarray) -> None:
        """`features` has checked itself. `meanings` has a row for each of the tagger's tags."""
        self.tagger, self.meanings = tagger, meanings
        self.changes, self.categories = features.folding.changes, characters.categories()
        self.pilots, self.entries = features.lexicon[:2]
        self.template_count = len(features.templates)
        for number, parts in enumerate(features.templates.tolist()):
            self.offsets[number] = [place * COLUMNS + attribute for place, attribute in parts]

    def read(self, text: object, decider: object) -> np.ndarray:
        """The text's passages, one after another. A blank row has 0 for its end."""
        units = cython.declare(uint32_t[PASSAGE_CELLS])
        tags: uint16_t[::1] = np.empty(length_of(text) + 1, np.uint16)
        decided: DecidedText = self.split(text, decider, cython.address(tags[0]))
        rows, at = bytearray(), cython.declare(Size, 0)
        while at < decided.length:
            count: Size = self.read_passage(
                decided, cython.address(tags[0]), cython.address(at), units
            )
            rows += cython.cast(cython.p_char, units)[: 4 * COLUMNS * (count + 2 * REACH)]
        return np.frombuffer(rows, np.uint32).reshape(-1, COLUMNS)

    def keys(self, units: cython.const[uint32_t][:, ::1], template: Size) -> np.ndarray:
        """The key of one template's feature, for each row but the blank ones."""
        if units.shape[1] != COLUMNS or not 0 <= template < self.template_count:
            raise ValueError("expected units, and the number of a template")
        keys: uint64_t[::1] = np.empty(units.shape[0], np.uint64)
        count: Size = 0
        i: Size
        for i in range(REACH, units.shape[0] - REACH):
            keys[count] = key_of(cython.address(units[i, 0]), self.offsets[template], template)
            count += units[i, END] != 0
        return np.asarray(keys)[:count]

    def split(self, text, decider, tags):  # type: ignore[no-untyped-def]
        """The text with its units as `fine` gaps. Each one's tag is written at its start."""
        decided: DecidedText
        memset(tags, 0, 2 * length_of(text))
        if self.tagger is None:
            decided = undecided(text, False, False)
            memset(decided.fine, CUT, decided.length + 1)
            return decided
        decided = cython.cast(Decider, decider, typecheck=True).decide(text, False, False)
        if decided.length < GIL_FREE_LENGTH:
            self.tagger.walk(decided.chars, decided.length, decided.fine, CUT, tags)
        else:
            with cython.nogil:
                self.tagger.walk(decided.chars, decided.length, decided.fine, CUT, tags)
        return decided

    def read_passage(self, text, tags, at, units):  # type: ignore[no-untyped-def]
        """Fill `units` from `at`, and move that on. Returns how many lie between the blank rows."""
        pieces = cython.declare(Piece[MAX_UNITS])
        first: Cells = units + REACH * COLUMNS
        start: Size = at[0]
        count: Size = 0
        in_title: uint32_t = 0
        i: Size
        for i in range(_find_pieces(self, text, at, pieces)):
            end: Size = pieces[i].end
            is_space: cython.bint = pieces[i].shape == 1 << _SPACE
            if not (is_space and (not count or _is_padding(self, text, start, end))):
                unit: Cells = first + count * COLUMNS
                unit[NOTHING] = unit[PHRASE_LISTS] = unit[PHRASE_USAGE] = 0
                row: Meanings = cython.cast(Meanings, cython.address(self.meanings[tags[start], 0]))
                unit[TAG], unit[MAY_OPEN], unit[HELD] = row.value, row.may_open, row.held
                unit[START], unit[END] = start, end
                unit[SHAPE], unit[IS_SPACE] = pieces[i].shape, is_space
                _spell(self, unit, text.chars + start, end - start)
                unit[IN_TITLE] = in_title = in_title & (unit[FIRST] != ord("》"))
                in_title |= unit[FIRST] == ord("《")
                pieces[count] = pieces[i]
                count += 1
            start = end
        memset(units, 0, 4 * REACH * COLUMNS)
        memset(first + count * COLUMNS, 0, 4 * REACH * COLUMNS)
        _look_up(self, first, count, pieces)
        return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _find_pieces(
    self: UnitReader, text: DecidedText, at: cython.pointer[Size], pieces: Pieces
) -> Size:
    """A piece is written at each character, and kept at its last: no branch has to foresee that."""
    count: Size = 0
    end: Size = at[0]
    state: uint64_t = 0
    factor: uint64_t = 0
    shape: uint32_t = 0
    while end < text.length and count < MAX_UNITS:
        code: uint32_t = text.chars[end]
        end += 1
        if code == ord("\n") or code == ord("\r"):
            break
        folded: uint32_t = _folded(self, code)
        state, factor = extended(state, folded), extended(factor, 0)
        shape |= 1 << self.categories[code] | (code - ord("A") < 26) << 16 << (shape != 0)
        pieces[count].state, pieces[count].factor = state, factor
        pieces[count].end, pieces[count].shape = end, shape
        ends: uint64_t = (text.fine[end] == CUT) | (end == text.length)
        count += ends
        state, factor, shape = state & ends - 1, factor - 1 & ends - 1, shape & ends - 1
        if count > LONG_PASSAGE and ends and (folded == ord(",") or folded == ord("。")):
            break
    at[0] = end
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_padding(self: UnitReader, text: DecidedText, start: Size, end: Size) -> cython.bint:
    """One space beside a letter or digit is no unit. Other whitespace folds to a comma."""
    if self.tagger is None or end > start + 1 or end == text.length:
        return False
    before: uint32_t = self.categories[text.chars[start - 1]]
    after: uint32_t = self.categories[text.chars[end]]
    return text.chars[start] == ord(" ") and (_LATIN >> before | _LATIN >> after) & 1 != 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _spell(self: UnitReader, unit: Cells, chars: Chars, size: Size) -> cython.void:
    is_long: Size = size > 1
    unit[FIRST], unit[LAST] = _folded(self, chars[0]), _folded(self, chars[size - 1])
    unit[SECOND] = _folded(self, chars[is_long]) * (size > 2)
    unit[OPENING] = (unit[FIRST] << 16 ^ _folded(self, chars[is_long])) * is_long
    unit[ENDING] = (unit[LAST] << 16 ^ _folded(self, chars[size - 1 - is_long])) * is_long
    unit[LENGTH] = min(size, 6)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _look_up(self: UnitReader, units: Cells, count: Size, pieces: Pieces) -> cython.void:
    """Add what the lexicon says of each unit, and of the longest phrase that it lies in."""
    keys = cython.declare(uint64_t[MAX_PHRASES])
    entries = cython.declare(Entries[MAX_PHRASES])
    covered: Size = 0
    i: Size
    k: Size
    for i in range(count):
        state: uint64_t = 0
        for k in range(min(PHRASE_UNITS, count - i)):
            state = state * pieces[i + k].factor + pieces[i + k].state
            at: Size = i * PHRASE_UNITS + k
            keys[at], entries[at] = finished(state), _probe(self, finished(state))
            prefetch(entries[at])
    for i in range(count):
        unit: Cells = units + i * COLUMNS
        at = i * PHRASE_UNITS
        entry: Entries = _confirmed(self, entries[at], keys[at])
        unit[WORD], unit[LISTS] = keys[at] >> 32, entry.lists
        unit[CLUSTER], unit[GROUP] = entry.clusters >> 6, entry.clusters & 63
        unit[USAGE] = entry.usage & ~NEVER_OPENS
        unit[MAY_OPEN] |= entry.usage < NEVER_OPENS
        size: Size = 0
        for k in range(1, min(PHRASE_UNITS, count - i)):
            phrase: Entries = _confirmed(self, entries[at + k], keys[at + k])
            if phrase.lists | phrase.usage & ~NEVER_OPENS:
                entry, size = phrase, k + 1
        if size and i + size > covered:
            covered, unit[MAY_OPEN] = i + size, True
            for k in range(size):
                place: uint32_t = (k > 0) + 2 * (k == size - 1) + 4 * (size > 2)
                unit[k * COLUMNS + PHRASE_LISTS] = entry.lists << 4 | 8 | place
                unit[k * COLUMNS + PHRASE_USAGE] = (entry.usage & ~NEVER_OPENS) << 4 | 8 | place


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _probe(self: UnitReader, key: uint64_t) -> Entries:
    row: Size = find_row(key, self.pilots, self.entries.shape[0])
    return cython.cast(Entries, cython.address(self.entries[0, 0])) + row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _confirmed(self: UnitReader, entry: Entries, key: uint64_t) -> Entries:
    blank: Entries = cython.cast(Entries, cython.address(self.entries[0, 0]))
    return entry if entry.fingerprint == fingerprint_of(key) else blank


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _folded(self: UnitReader, code: uint32_t) -> uint32_t:
    return code ^ self.changes[code]
