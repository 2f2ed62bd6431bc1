"""Which words are worth indexing or counting."""

from collections.abc import Iterable
from typing import Any

import cython

from crfseg.text.characters import Category, case_changes, categories
from crfseg.text.dictionary import plain_form

CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
_CONTENT = ("HAN", "LETTER", "SYLLABLE", "DIGIT", "INDEX", "PICTOGRAPH", "FLAG_HALF")
CONTENT = cython.declare(cython.int, sum(1 << Category[name] for name in _CONTENT))


@cython.final
@cython.cclass
class TermFilter:
    """The filter that drops whitespace, punctuation and stop words.

    Args:
        stop_words: Words that are dropped in any case and width.
        exact: Drop them only as they are written, as the first release did for scikit-learn.
    """

    stop_words = cython.declare(frozenset, visibility="readonly")
    exact = cython.declare(cython.bint, visibility="readonly")
    changes: cython.const[cython.uint][::1]

    def __init__(self, stop_words: Iterable[str] = (), exact: bool = False) -> None:
        self.stop_words = frozenset(stop_words if exact else map(plain_form, stop_words))
        self.exact = exact
        self.changes = case_changes()

    def __reduce__(self) -> tuple[Any, ...]:
        return TermFilter, (sorted(self.stop_words), self.exact)

    def terms(self, words: list[str]) -> list[str]:
        return [word for word in words if self.keeps(word)]

    @cython.ccall
    def keeps(self, word: str) -> cython.bint:
        return is_content(word) and not self.is_stop_word(word)

    @cython.ccall
    def is_stop_word(self, word: str) -> cython.bint:
        character: cython.Py_UCS4
        if not self.exact:
            for character in word:
                if self.changes[cython.cast(cython.uint, character)]:
                    return plain_form(word) in self.stop_words
        return word in self.stop_words


@cython.ccall
def is_content(word: str) -> cython.bint:
    """False for whitespace, punctuation and symbols other than emoji."""
    character: cython.Py_UCS4
    for character in word:  # noqa: SIM110
        if CONTENT >> CATEGORIES[character] & 1:
            return True
    return False
