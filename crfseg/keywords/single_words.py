"""The two classic rankings of single words: TF-IDF and TextRank."""

from collections.abc import Collection
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from crfseg.keywords._tfidf import count_terms, weigh
from crfseg.keywords.frequencies import Idf, shipped_idf
from crfseg.segmenting.stop_words import StopWords, term_filter

Ranking = list[tuple[str, float]]

_DAMPING = 0.85
_ITERATIONS = 30


def tfidf(
    words: list[str], top: int | None = 20, idf: Idf | None = None, stop_words: StopWords = None
) -> Ranking:
    """The terms of two characters or more, best first, by their share of those times their IDF.

    Args:
        words: A text's words. To rank some tags alone, put an empty string for each other word.
        top: How many to give. None gives all.
        idf: In place of the table that ships.
        stop_words: In place of the list that ships.
    """
    idf = idf or shipped_idf()
    counts = count_terms(words, term_filter(stop_words))
    return _best(weigh(counts, idf.values, idf.unknown), top)


def textrank(
    words: list[str], top: int | None = 20, window: int = 5, stop_words: StopWords = None
) -> Ranking:
    """The terms of two characters or more, by TextRank (Mihalcea and Tarau 2004) times their IDF.

    The best has 1. Two terms are linked each time that they occur within `window` words. The other
    arguments are those of `tfidf`.
    """
    return rank_linked(words, count_terms(words, term_filter(stop_words)), top, window)


def rank_linked(words: list[str], terms: Collection[str], top: int | None, window: int) -> Ranking:
    """The ranking of `textrank`, for any distinct `terms` among the words."""
    numbers = {term: number for number, term in enumerate(terms)}
    nodes = np.array([numbers.get(word, -1) for word in words], np.intp)
    steps = range(1, min(window, len(words)))
    pairs = np.hstack([np.empty((2, 0), np.intp), *([nodes[:-n], nodes[n:]] for n in steps)])
    pairs = pairs[:, (pairs >= 0).all(axis=0) & (pairs[0] != pairs[1])]
    sources, targets = np.hstack([pairs, pairs[::-1]])
    shares = _DAMPING / np.bincount(sources)[sources]
    ranks: NDArray[np.floating] = np.ones(len(terms))
    for _ in range(_ITERATIONS):
        ranks = 1 - _DAMPING + np.bincount(targets, ranks[sources] * shares, len(terms))
    # By its links alone, a word such as 认为 would rank high in any text.
    idf = shipped_idf()
    ranks *= [weight for _, weight in weigh(dict.fromkeys(terms, 1), idf.values, idf.unknown)]
    return _best(list(zip(terms, (ranks / ranks.max(initial=0)).tolist(), strict=True)), top)


def _best(weights: Ranking, top: int | None) -> Ranking:
    weights.sort(key=itemgetter(1), reverse=True)
    return weights[:top]
