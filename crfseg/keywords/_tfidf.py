"""The loops of TF-IDF."""

import cython
from cython.cimports.crfseg.segmenting.terms import TermFilter

from crfseg.text.folding import variant_folding

_CHANGES = cython.declare(cython.const[cython.uint][::1], variant_folding().changes)


def count_terms(words: list[str], terms: TermFilter) -> dict[str, int]:
    """The count of each term of two characters or more, in the order of their first uses."""
    counts: dict[str, int] = {}
    word: str
    for word in words:
        if len(word) > 1 and terms.keeps(word):
            counts[word] = counts.get(word, 0) + 1
    return counts


def weigh(counts: dict[str, int], idf: dict[str, float], unknown: float) -> list[tuple[str, float]]:
    """The TF-IDF of each word, which is looked up as it is written and then folded."""
    total: cython.double = sum(counts.values())
    count: cython.double
    weights = []
    for word, count in counts.items():
        found: object = idf.get(word)
        value: cython.double = idf.get(fold(word), unknown) if found is None else found
        weights.append((word, count * value / total))
    return weights


def fold(word: str) -> str:
    """The word in simplified characters and narrow lower case, more quickly than by a Folding."""
    character: cython.Py_UCS4
    for character in word:
        if _CHANGES[cython.cast(cython.uint, character)]:
            return "".join([_folded(character) for character in word])
    return word


@cython.cfunc
def _folded(character: cython.Py_UCS4) -> str:
    code: cython.uint = character
    return chr(code ^ _CHANGES[code])
