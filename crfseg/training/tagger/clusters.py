"""Clusters of words with like neighbours, from raw text. They help most with unseen words."""

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.support.extras import require
from crfseg.training.tagger.raw import MIN_COUNT, RawText

CLUSTERS = 300
CONTEXT_WORDS = 1000
DIMENSIONS = 64
# The centres are fitted to so many of the commonest words, whose vectors are the surest.
FITTED_WORDS = 40_000


def cluster_words(raw: RawText, seed: int) -> dict[str, int]:
    """Each word's cluster by K-Means, counted from 1."""
    if len(raw.words) <= CLUSTERS:
        raise CrfsegError(
            f"`raw` is too little text: only {len(raw.words)} words occur {MIN_COUNT} times"
        )
    require("sklearn", "learn")
    labels = cluster_numbers(word_vectors(raw.stream, len(raw.words), seed), CLUSTERS, seed)
    return dict(zip(raw.words, labels.tolist(), strict=True))


def cluster_numbers(vectors: NDArray[np.float32], clusters: int, seed: int) -> NDArray[np.int32]:
    from sklearn.cluster import KMeans

    kmeans = KMeans(clusters, init="random", n_init=1, max_iter=15, random_state=seed)
    numbers: NDArray[np.int32] = 1 + kmeans.fit(vectors[:FITTED_WORDS]).predict(vectors)
    return numbers


def word_vectors(stream: NDArray[np.int32], kept: int, seed: int) -> NDArray[np.float32]:
    """For each word, the smoothed PMI with the common words on either side, reduced by SVD."""
    from scipy import sparse
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    sides = []
    for word, neighbour in [(stream[1:], stream[:-1]), (stream[:-1], stream[1:])]:
        wanted = (word < kept) & (neighbour < CONTEXT_WORDS)
        pairs = word[wanted].astype(np.int64) * CONTEXT_WORDS + neighbour[wanted]
        pairs, counts = np.unique(pairs, return_counts=True)
        rows, columns = np.divmod(pairs, CONTEXT_WORDS)
        chance = np.bincount(rows, counts)[rows] * np.bincount(columns, counts)[columns]
        # Adding 1 before the logarithm keeps the pairs that are no more than usual, such as 的.
        pmi = np.log1p(counts * counts.sum() / chance).astype(np.float32)
        sides.append(normalize(sparse.csr_array((pmi, (rows, columns)), (kept, CONTEXT_WORDS))))
    contexts = sparse.hstack(sides, "csr")
    *_, axes = randomized_svd(contexts[:FITTED_WORDS], DIMENSIONS, n_iter=2, random_state=seed)
    vectors: NDArray[np.float32] = normalize(contexts @ axes.T)
    return vectors
