"""Which words are worth indexing or counting."""

from collections.abc import Iterable
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.support.kernels import check_gaps
from cython.cimports.crfseg.text.trie import LONGEST, Trie
from numpy.typing import NDArray

from crfseg.text.characters import CONTENT_CATEGORIES, case_changes, categories
from crfseg.text.dictionary import plain_form

CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
CONTENT = cython.declare(cython.int, CONTENT_CATEGORIES)


@cython.final
@cython.cclass
class TermFilter:
    """The filter that drops whitespace, punctuation and stop words.

    Args:
        stop_words: Words that are dropped in any case and width.
        exact: Drop them only as they are written, as the first release did for scikit-learn.
    """

    def __init__(self, stop_words: Iterable[str] = (), exact: bool = False) -> None:
        self.stop_words = frozenset(stop_words if exact else map(plain_form, stop_words))
        self.exact = exact
        self.changes = case_changes()

    def __reduce__(self) -> tuple[Any, ...]:
        return TermFilter, (sorted(self.stop_words), self.exact)

    def terms(self, words: list[str]) -> list[str]:
        return [word for word in words if self.keeps(word)]

    def kept(self, text: str, cuts: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """`keeps` for the word that starts at each character. It works without the GIL."""
        check_gaps(len(cuts), len(text))
        if self.trie is None:  # type: ignore[has-type]
            changes = np.zeros_like(case_changes()) if self.exact else case_changes()
            self.trie = Trie(list(self.stop_words), changes)
        trie: Trie = self.trie
        result = np.zeros(len(cuts), bool)
        is_cut: cython.const[cython.uchar][::1] = cuts.view(np.uint8)
        is_kept: cython.uchar[::1] = result.view(np.uint8)
        found = cython.declare(cython.int[LONGEST])
        chars: cython.pointer[cython.Py_UCS4] = PyUnicode_AsUCS4Copy(text)
        start: cython.Py_ssize_t = 0
        end: cython.Py_ssize_t
        seen: cython.int = 0
        with cython.nogil:
            for end in range(1, is_cut.shape[0]):
                seen |= 1 << CATEGORIES[cython.cast(cython.uint, chars[end - 1])]
                if is_cut[end]:
                    if seen & CONTENT:
                        count: cython.int = trie.matches(chars + start, end - start, found)
                        is_kept[start] = count == 0 or found[count - 1] != end - start
                    start, seen = end, 0
        PyMem_Free(chars)
        return result

    def keeps(self, word: str) -> cython.bint:
        return is_content(word) and not self.is_stop_word(word)

    def is_stop_word(self, word: str) -> cython.bint:
        character: cython.Py_UCS4
        if not self.exact:
            for character in word:
                if self.changes[cython.cast(cython.uint, character)]:
                    return plain_form(word) in self.stop_words
        return word in self.stop_words


def is_content(word: str) -> cython.bint:
    """False for whitespace, punctuation and symbols other than emoji."""
    character: cython.Py_UCS4
    for character in word:  # noqa: SIM110
        if CONTENT >> CATEGORIES[character] & 1:
            return True
    return False
