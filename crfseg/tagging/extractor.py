"""The walk along a text's words that tagging and training share, so that both see one thing.

Each word is looked up once and described by its attributes. A word that a rule, the user or the
lexicon leaves one tag needs nothing more. For each of the rest, the templates turn the attributes
around it into the keys of features, from which a subclass chooses its tag. No feature reads another
word's chosen tag, so the weights for a whole block of words can be fetched from memory together.
"""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.hashing.keys import extended, feature_key, finished
from cython.cimports.crfseg.hashing.slots import find_row, find_slot, fingerprint_of
from cython.cimports.crfseg.support.kernels import Chars, Size, prefetch
from cython.cimports.crfseg.tagging.extractor import (
    BLOCK,
    CLOSE,
    CLUSTER,
    FIRST,
    FRONT,
    GUESS,
    HEAD,
    HEAD_WORD,
    LAST,
    LENGTH,
    LISTED,
    LISTS,
    LONGEST_PART,
    MAX_CANDIDATES,
    MAX_KEYS,
    MAX_TEMPLATES,
    NO_TAG,
    NOTHING,
    PARTS,
    PENULTIMATE,
    QUICK,
    RARE,
    REACH,
    SECOND,
    SEEN,
    SHAPE,
    WINDOW,
    WORD,
    Entry,
    Profile,
    Span,
    TemplateOffsets,
    Word,
)
from cython.cimports.crfseg.tagging.kinds import CHINESE, PUNCTUATION, WHITESPACE, kind_of
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.string import memmove, memset

from crfseg.text import characters

__all__ = ["MAX_CANDIDATES", "MAX_TEMPLATES", "NO_TAG", "Extractor", "compound_rows", "word_keys"]

# The names that templates use.
ATTRIBUTES = {"word": WORD, "guess": GUESS, "seen": SEEN, "listed": LISTED, "lists": LISTS}
ATTRIBUTES |= {"cluster": CLUSTER, "first": FIRST, "last": LAST, "length": LENGTH}
RARE_ATTRIBUTES = {"second": SECOND, "penultimate": PENULTIMATE, "shape": SHAPE, "front": FRONT}
RARE_ATTRIBUTES |= {"head": HEAD, "head_word": HEAD_WORD}
_STAGES = {QUICK: "quick", RARE: "rare", CLOSE: "close"}
STAGES: tuple[str, ...] = tuple(_STAGES[stage] for stage in sorted(_STAGES))

Changes = cython.typedef(cython.pointer[cython.const[uint32_t]])
Entries = cython.typedef(cython.pointer[cython.const[Entry]])
Profiles = cython.typedef(cython.pointer[cython.const[Profile]])
Words = cython.typedef(cython.pointer[Word])
# What a rare word starts and ends with, in turn and from the shortest.
Parts = cython.struct(keys=uint64_t[PARTS], entries=Entries[PARTS])

_HAN_ONLY = cython.declare(uint32_t, 1 << characters.Category.HAN)
_MARKS_ONLY = cython.declare(uint32_t, 1 << characters.Category.PUNCTUATION)
_BLANK = cython.declare(Word)
_BLANK.candidates = 1
_BLANK.attributes[GUESS] = _BLANK.attributes[SEEN] = NO_TAG


class Extractor:
    """The finder of the features of each word whose tag is in doubt."""

    def __init__(self, features: object, user_tags: Any = None) -> None:
        """Compile the templates. `features` is a `model.Features`, which has checked itself."""
        self.changes = features.folding.changes
        self.categories = characters.categories()
        self.pilots, self.entries = features.pilots, features.entries
        self.profiles = features.profiles
        self.rule_tags = features.rule_tags.tolist()
        for stage, templates in enumerate(features.templates):
            self.template_counts[stage] = len(templates)
            for number, template in enumerate(templates):
                self.templates[stage][number].salt = template.salt
                self.templates[stage][number].offsets = [
                    place * cython.cast(Size, cython.sizeof(Word)) + 4 * attribute
                    for place, attribute in template.parts
                ]
        if user_tags is not None:
            self.has_user_tags, self.case_changes = True, characters.case_changes()
            self.user_pilots, self.user_rows = user_tags

    def _set_compound_tags(self, table: Any, numbers: list[int], title_tag: int) -> None:
        """Give a word that the corpus lacks its tag in `table`, or `title_tag` inside 《》.

        `table` is a `PerfectHash` of `compound_rows`, whose tags are places in `numbers`.
        """
        if not table.fits:
            raise ValueError("a table's dimensions do not fit together")
        self.compound_pilots, self.compound_rows = table.pilots, table.rows
        self.compound_tags = numbers + [NO_TAG] * (256 - len(numbers))
        self.title_tag, self.has_compound_tags = title_tag, True

    def walk(self, chars, length, gaps, cut, tags):  # type: ignore[no-untyped-def]
        """Write each word's tag at its start. Words end at the gaps whose value is `cut`."""
        spans = cython.declare(Span[BLOCK])
        window = cython.declare(Word[WINDOW])
        in_doubt = cython.declare(Words[WINDOW])
        rare = cython.declare(Words[WINDOW])
        parts = cython.declare(Parts[WINDOW])
        count: Size = _pad(window, 2 * REACH)
        start: Size = 0
        i: Size
        while start < length:
            for i in range(_split(self, chars, start, length, gaps, cut, spans)):
                count += _describe(
                    self, chars, length, start, cython.address(spans[i]), window + count, tags
                )
                start = spans[i].end
            if start == length:
                count += _pad(window + count, REACH)
            # Listing them first keeps an unpredictable branch out of the loop.
            doubts: Size = 0
            rares: Size = 0
            for i in range(REACH, count - REACH):
                in_doubt[doubts] = rare[rares] = window + i
                doubts += window[i].candidates > 1
                rares += window[i].candidates == 0
            # Rare words go with the close calls, by when the entries of their parts have arrived.
            for i in range(rares):
                _ask_for_parts(self, chars, rare[i], parts + i)
            doubts = _settle(self, in_doubt, doubts, tags)
            for i in range(rares):
                _look_inside(self, chars + rare[i].start, rare[i], parts + i)
                in_doubt[doubts + i] = rare[i]
            _settle(self, in_doubt, doubts + rares, tags)
            memmove(window, window + count - 2 * REACH, 2 * REACH * cython.sizeof(Word))
            count = 2 * REACH

    def choose(self, words, count, keys, key_count, tags):  # type: ignore[no-untyped-def]
        """Tag the words in doubt. `keys` are those of each in turn, one for each template.

        Those that go on to the stage CLOSE are moved to the front. Returns how many they are.
        """
        return 0


def word_keys(words: Sequence[str], changes: cython.const[uint32_t][::1]) -> np.ndarray:
    """The key of each word, as `changes` folds it. That has an entry for every code point."""
    keys: uint64_t[::1] = np.empty(len(words), np.uint64)
    number: Size
    for number, word in enumerate(words):
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(word)
        keys[number] = _key(chars, len(word), cython.address(changes[0]))
        PyMem_Free(chars)
    return np.asarray(keys)


def compound_rows(keys: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """For each key, 24 of its bits as a fingerprint, above a byte for its tag."""
    return (keys >> np.uint64(16)).astype(np.uint32) << 8 | tags.astype(np.uint8)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _compound_tag(self: Extractor, key: uint64_t) -> uint16_t:
    row: uint32_t = self.compound_rows[
        find_slot(key, self.compound_pilots, self.compound_rows.shape[0])
    ]
    return self.compound_tags[row & 0xFF] if row >> 8 == key >> 16 & 0xFFFFFF else NO_TAG


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _split(
    self: Extractor,
    chars: Chars,
    at: Size,
    length: Size,
    gaps: cython.pointer[cython.const[cython.schar]],
    cut: cython.schar,
    spans: cython.pointer[Span],
) -> Size:
    """Find the next block of words, and prefetch their entries. Returns how many there are."""
    changes: Changes = cython.address(self.changes[0])
    category_of: cython.pointer[cython.const[uint8_t]] = cython.address(self.categories[0])
    count: Size = 0
    state: uint64_t = 0
    categories: uint32_t = 0
    while at < length and count < BLOCK:
        code: uint32_t = chars[at]
        state = extended(state, code ^ changes[code])
        categories |= 1 << category_of[code]
        at += 1
        spans[count].key, spans[count].end, spans[count].categories = state, at, categories
        ends: uint64_t = (gaps[at] == cut) | (at == length)
        count += ends
        state &= ends - 1
        categories &= ends - 1
    i: Size
    for i in range(count):
        spans[i].key = finished(spans[i].key)
        spans[i].entry = _probe(self, spans[i].key)
        prefetch(spans[i].entry)
    return count


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _describe(
    self: Extractor,
    chars: Chars,
    length: Size,
    start: Size,
    span: cython.pointer[Span],
    word: Words,
    tags: cython.pointer[uint16_t],
) -> Size:
    """Set a word's attributes. Returns the places that it takes, which whitespace does not."""
    entry: Entries = _confirmed(self, span.entry, span.key)
    profile: Profiles = _profile(self, entry)
    size: Size = span.end - start
    held: uint16_t = NO_TAG
    # What the corpus says of one mark, such as ①, comes before what it says of all.
    is_known_mark: cython.bint = (span.categories == _MARKS_ONLY) & (entry.profile != 0)
    if span.categories != (_MARKS_ONLY if is_known_mark else _HAN_ONLY):
        kind: cython.int = kind_of(chars + start, size, span.categories)
        if kind == WHITESPACE:
            tags[start] = self.rule_tags[WHITESPACE]
            return _pad(word, REACH) if _has_line_end(chars + start, size) else 0
        if kind != CHINESE and not (kind == PUNCTUATION and entry.profile):
            held = self.rule_tags[kind]
    if self.has_compound_tags and held == NO_TAG and not entry.profile:
        is_title: cython.bint = start and chars[start - 1] == "《" and span.end < length
        is_title = is_title and chars[span.end] == "》"
        held = self.title_tag if is_title else _compound_tag(self, span.key)
    if self.has_user_tags:
        held = _user_tag(self, chars + start, size, held)

    word.start, word.size, word.profile, word.candidates = start, size, profile, profile.candidates
    word.stage = QUICK if profile.candidates else RARE
    memset(word.sums, 0, cython.sizeof(word.sums))
    attributes: cython.pointer[uint32_t] = word.attributes
    attributes[NOTHING] = 0
    attributes[WORD] = span.key >> 32
    attributes[GUESS], attributes[SEEN] = profile.tags[0], profile.seen
    attributes[LISTED], attributes[LISTS] = entry.listed, entry.lists
    attributes[CLUSTER] = entry.cluster
    attributes[FIRST] = _folded(self, chars[start])
    attributes[LAST] = _folded(self, chars[span.end - 1])
    attributes[LENGTH] = min(size, 5)
    if held != NO_TAG:
        word.candidates, attributes[GUESS], attributes[SEEN] = 1, held, held + 1
    tags[start] = attributes[GUESS]
    return 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _settle(
    self: Extractor, words: cython.pointer[Words], count: Size, tags: cython.pointer[uint16_t]
) -> Size:
    """`choose`, with the keys of the words' features."""
    keys = cython.declare(uint64_t[MAX_KEYS])
    key_count: Size = 0
    i: Size
    k: Size
    for i in range(count):
        word: Words = words[i]
        templates: cython.pointer[TemplateOffsets] = self.templates[word.stage]
        size: Size = self.template_counts[word.stage]
        for k in range(size):
            keys[key_count + k] = feature_key(
                templates[k].salt,
                _attribute(word, templates[k].offsets[0]),
                _attribute(word, templates[k].offsets[1]),
                _attribute(word, templates[k].offsets[2]),
            )
        key_count += size
    return self.choose(words, count, keys, key_count, tags) if count else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ask_for_parts(
    self: Extractor, chars: Chars, word: Words, parts: cython.pointer[Parts]
) -> cython.void:
    changes: Changes = cython.address(self.changes[0])
    i: Size
    side: Size
    for i in range(min(word.size - 1, LONGEST_PART)):
        for side in range(2):
            key: uint64_t = _key(chars + word.start + side * (word.size - 1 - i), i + 1, changes)
            parts.keys[2 * i + side], parts.entries[2 * i + side] = key, _probe(self, key)
            prefetch(parts.entries[2 * i + side])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _look_inside(
    self: Extractor, chars: Chars, word: Words, parts: cython.pointer[Parts]
) -> cython.void:
    """Add the attributes that only a rare word has."""
    size: Size = word.size
    attributes: cython.pointer[uint32_t] = word.attributes
    attributes[SECOND] = _folded(self, chars[1]) if size > 1 else 0
    attributes[PENULTIMATE] = _folded(self, chars[size - 2]) if size > 1 else 0
    shape: uint32_t = attributes[LENGTH]
    i: Size
    for i in range(min(size, 8)):
        shape |= 1 << 16 << self.categories[chars[i]]
    for i in range(1, min(size, 4)):  # AA, ABB, AABB, ABAC and the like
        shape |= (chars[i] == chars[i - 1]) << (2 + i)
        shape |= (i > 1 and chars[i] == chars[i - 2]) << (5 + i)
    attributes[SHAPE] = shape

    # The longest words of the corpus that it starts and ends with.
    keys: cython.pointer[uint64_t] = parts.keys
    entries: cython.pointer[Entries] = parts.entries
    attributes[FRONT] = attributes[HEAD] = attributes[HEAD_WORD] = 0
    for i in range(min(size - 1, LONGEST_PART)):
        entry: Entries = _confirmed(self, entries[2 * i], keys[2 * i])
        if entry.profile:
            attributes[FRONT] = 2 * _profile(self, entry).tags[0] + 1 + (i > 0)
        entry = _confirmed(self, entries[2 * i + 1], keys[2 * i + 1])
        if entry.profile:
            attributes[HEAD] = 2 * _profile(self, entry).tags[0] + 1 + (i > 0)
            attributes[HEAD_WORD] = keys[2 * i + 1] >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _pad(words: Words, count: Size) -> Size:
    """Write the blank words that stand beyond the ends of a line."""
    i: Size
    for i in range(count):
        words[i] = _BLANK
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _has_line_end(chars: Chars, size: Size) -> cython.bint:
    i: Size
    for i in range(size):  # noqa: SIM110 (a generator needs the GIL)
        if chars[i] == "\n":
            return True
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _user_tag(self: Extractor, chars: Chars, size: Size, otherwise: uint16_t) -> uint16_t:
    key: uint64_t = _key(chars, size, cython.address(self.case_changes[0]))
    slot: Size = find_slot(key, self.user_pilots, self.user_rows.shape[0])
    return self.user_rows[slot, 1] if self.user_rows[slot, 0] == key else otherwise


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _probe(self: Extractor, key: uint64_t) -> Entries:
    """The only entry that can be the key's."""
    row: Size = find_row(key, self.pilots, self.entries.shape[0])
    return cython.cast(Entries, cython.address(self.entries[0, 0])) + row


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _confirmed(self: Extractor, entry: Entries, key: uint64_t) -> Entries:
    blank: Entries = cython.cast(Entries, cython.address(self.entries[0, 0]))
    return entry if entry.fingerprint == fingerprint_of(key) else blank


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _profile(self: Extractor, entry: Entries) -> Profiles:
    return cython.cast(Profiles, cython.address(self.profiles[0, 0])) + entry.profile


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _folded(self: Extractor, code: uint32_t) -> uint32_t:
    return code ^ self.changes[code]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _attribute(word: Words, offset: cython.int) -> uint64_t:
    return cython.cast(cython.pointer[uint32_t], cython.cast(cython.p_char, word) + offset)[0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _key(chars: Chars, size: Size, changes: Changes) -> uint64_t:
    state: uint64_t = 0
    i: Size
    for i in range(size):
        state = extended(state, cython.cast(uint32_t, chars[i]) ^ changes[chars[i]])
    return finished(state)
