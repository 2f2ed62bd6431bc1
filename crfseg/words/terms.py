"""Which words are worth indexing or counting."""

import cython

from crfseg.text.characters import Category, categories

CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
_CONTENT = ("HAN", "LETTER", "SYLLABLE", "DIGIT", "INDEX", "PICTOGRAPH", "FLAG_HALF")
CONTENT = cython.declare(cython.int, sum(1 << Category[name] for name in _CONTENT))


def terms(words: list[str], stop_words: frozenset[str]) -> list[str]:
    if stop_words:
        return [word for word in words if is_content(word) and word not in stop_words]
    return [word for word in words if is_content(word)]


@cython.ccall
def is_content(word: str) -> cython.bint:
    """False for whitespace, punctuation and symbols other than emoji."""
    character: cython.Py_UCS4
    for character in word:  # noqa: SIM110
        if CONTENT >> CATEGORIES[character] & 1:
            return True
    return False
