"""The kinds of word that are told by their characters, and so can be tagged by rule."""

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.tagging.kinds import (
    ADDRESS,
    CHINESE,
    EMOJI,
    LETTERS,
    NUMBER,
    PUNCTUATION,
    TIME,
    WHITESPACE,
)
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.libc.string import memcmp, strchr, strlen, strstr

from crfseg.text import characters
from crfseg.text.characters import Category

Text = cython.typedef(cython.p_const_char)

_NAMES = {CHINESE: "chinese", WHITESPACE: "whitespace", PUNCTUATION: "punctuation", EMOJI: "emoji"}
_NAMES |= {ADDRESS: "address", NUMBER: "number", TIME: "time", LETTERS: "letters"}
KINDS: tuple[str, ...] = tuple(_NAMES[kind] for kind in sorted(_NAMES))

_ASCII = cython.declare(cython.const[uint8_t][::1], characters.ascii_forms())
_HAN = cython.declare(uint32_t, 1 << Category.HAN)
_SPACE = cython.declare(uint32_t, 1 << Category.SPACE)
_DIGIT = cython.declare(uint32_t, 1 << Category.DIGIT)
_LETTER = cython.declare(uint32_t, 1 << Category.LETTER | 1 << Category.SYLLABLE)
_PICTURE = cython.declare(uint32_t, 1 << Category.PICTOGRAPH | 1 << Category.FLAG_HALF)
_KEYCAP = cython.declare(uint32_t, 0x20E3)


def word_kind(word: str) -> str:
    """The kind of a word, as one of KINDS."""
    categories = sum({1 << characters.categories().item(ord(char)) for char in word})
    chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(word)
    kind: cython.int = kind_of(chars, len(word), categories) if word else CHINESE
    PyMem_Free(chars)
    return KINDS[kind]


def kind_of(chars, size, categories):  # type: ignore[no-untyped-def]
    """The kind of a word. `categories` has a bit for the `Category` of each character."""
    if categories & _HAN:
        return CHINESE
    if categories == _SPACE:
        return WHITESPACE
    if categories & _PICTURE or cython.cast(uint32_t, chars[size - 1]) == _KEYCAP:
        return EMOJI
    if not categories & (_DIGIT | _LETTER):
        return PUNCTUATION

    # The start of the word in ASCII and lower case, with each digit as 0.
    shape = cython.declare(cython.char[64])
    marks: cython.bint = False
    i: Size
    for i in range(min(size, 63)):
        plain: uint8_t = _ASCII[chars[i]] or ord("?")
        if ord("0") <= plain <= ord("9"):
            plain = ord("0")
        elif ord("a") <= plain | 32 <= ord("z"):
            plain |= 32
        else:
            marks = True
        shape[i] = plain
    shape[min(size, 63)] = 0
    if marks and _is_time(shape):
        return TIME
    if marks and _is_address(shape, categories & _LETTER):
        return ADDRESS
    return NUMBER if not categories & _LETTER or _has_exponent(shape) else LETTERS


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_time(shape: Text) -> cython.bint:
    """Whether it is like 22:45 or 9:05:30, or starts like 2024-01-15 or 2024/1/15."""
    if _starts(shape, "0:00") or _starts(shape, "00:00"):
        return _count(shape, ord(":")) <= 2 and not _starts(strchr(shape, ord(":")), ":000")
    if not (_starts(shape, "0000-0") or _starts(shape, "0000/0") or _starts(shape, "0000.0")):
        return False
    day: Text = shape + 6 + (shape[6] == ord("0"))
    return day[0] == shape[4] and day[1] == ord("0") and not _starts(day + 1, "000")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_address(shape: Text, has_letters: cython.bint) -> cython.bint:
    if strstr(shape, "://") or strstr(shape, "::") or _count(shape, ord(":")) >= 5:
        return True
    if not has_letters:
        return _count(shape, ord(".")) == 3
    if not strchr(shape, ord(".")):
        return False
    if strchr(shape, ord("@")) or strchr(shape, ord("/")) or _starts(shape, "www."):
        return True
    return strstr(shape, ".com") or strstr(shape, ".cn") or strstr(shape, ".org")


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _has_exponent(shape: Text) -> cython.bint:
    """Whether it is like 1.5e-3, and not a code such as 3e2f."""
    letters: Size = 0
    i: Size
    for i in range(cython.cast(Size, strlen(shape))):
        letters += ord("a") <= shape[i] <= ord("z")
    return letters == 1 and (strstr(shape, "0e0") or strstr(shape, "0e-0") or strstr(shape, "0e+0"))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _starts(text: Text, prefix: Text) -> cython.bint:
    return strlen(text) >= strlen(prefix) and memcmp(text, prefix, strlen(prefix)) == 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _count(text: Text, mark: cython.char) -> Size:
    count: Size = 0
    i: Size
    for i in range(cython.cast(Size, strlen(text))):
        count += text[i] == mark
    return count
