"""What the rules and dictionaries know of each code point. data/characters/make.py writes it."""

import sys
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg import bundled
from crfseg.modelfile import read_model


class Category(IntEnum):
    """The part that a character plays in the rules."""

    HAN = 0
    PUNCTUATION = 1  # always begins a token, and needs no look at its neighbours
    SYMBOL = 2  # may begin or continue an address or a number
    SPACE = 3
    DIGIT = 4
    LETTER = 5
    SYLLABLE = 6  # of kana, Hangul, Thai and other scripts that put no space before a Latin word
    INDEX = 7  # a superscript or subscript digit
    MARK = 8  # continues the grapheme cluster before it
    PREFIX = 9  # begins the grapheme cluster after it
    PICTOGRAPH = 10
    FLAG_HALF = 11
    MIDDLE_DOT = 12
    LONG_MARK = 13  # a dash or an ellipsis, which Chinese doubles


_CONTENT = ("HAN", "LETTER", "SYLLABLE", "DIGIT", "INDEX", "PICTOGRAPH", "FLAG_HALF")
# The categories that make a word worth indexing or counting, a bit for each.
CONTENT_CATEGORIES = sum(1 << Category[name] for name in _CONTENT)


@cache
def categories() -> NDArray[np.uint8]:
    """The `Category` of every code point."""
    return np.repeat(_stored()["run_kinds"], _stored()["run_lengths"])


@cache
def ascii_forms() -> NDArray[np.uint8]:
    """The ASCII character that each code point stands for, such as `%` for `％`, or zero."""
    forms = np.zeros(sys.maxunicode + 1, np.uint8)
    codes, plain = _stored()["ascii_forms"].T
    forms[codes] = plain
    return forms


@cache
def scripts() -> NDArray[np.uint8]:
    """A number that two syllables share if they are of one script. Kana count as one."""
    numbers = np.zeros(sys.maxunicode + 1, np.uint8)
    for start, end, number in _stored()["script_runs"].tolist():
        numbers[start:end] = number
    return numbers


@cache
def viramas() -> NDArray[np.uint8]:
    """A flag for each code point: 1 if it links two consonants into one grapheme cluster."""
    flags = np.zeros(sys.maxunicode + 1, np.uint8)
    flags[_stored()["viramas"]] = 1
    return flags


@cache
def case_changes() -> NDArray[np.uint32]:
    """`code ^ changes[code]` is the character in narrow lower case."""
    changes = np.zeros(sys.maxunicode + 1, np.uint32)
    codes, folded = _stored()["case_pairs"].T
    changes[codes] = codes ^ folded
    return changes


@cache
def _stored() -> dict[str, NDArray[Any]]:
    return read_model(bundled.CHARACTERS).arrays
