"""The loops of TF-IDF."""

import cython
from cython.cimports.crfseg.segmenting.terms import TermFilter
from cython.cimports.crfseg.text.variants import fold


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
