"""Counting the words of segmented text, and clustering them by their neighbours."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.hashing import Keys, PerfectHash
from crfseg.reranking.features import span_keys
from crfseg.reranking.lexicon import CLUSTERS
from crfseg.text.folding import Folding
from crfseg.text.gaps import cuts_between
from crfseg.text.grams import find

Numbers = NDArray[np.intp]
# Whole lines, each with its line end, and which of their gaps are cuts.
Block = tuple[str, NDArray[np.bool_]]

_LONGEST_SPLIT = 5
_LEAST_CLUSTERED_COUNT = 3
_CLUSTERED_WORDS = 150_000
_ROUNDS = 12


class KeyCounts(NamedTuple):
    """How often each of some sorted keys occurs."""

    keys: Keys
    counts: Numbers

    @classmethod
    def of(cls, parts: Iterable[Keys]) -> "KeyCounts":
        return cls(*np.unique(np.concatenate([np.empty(0, np.uint64), *parts]), return_counts=True))

    def at(self, keys: Keys) -> Numbers:
        """The count of each key, which may be 0."""
        return np.append(self.counts, 0)[find(self.keys, keys)]


class CorpusCounts(NamedTuple):
    """The counts of a text's words, of its strings of two or three words, and of its pairs.

    A row of `pairs` has the numbers of two neighbours among the `words`, and then their count.
    """

    words: KeyCounts
    splits: KeyCounts
    pairs: Numbers

    @classmethod
    def of(cls, blocks: Iterable[Block], folding: Folding) -> "CorpusCounts":
        streams, splits = [np.empty(0, np.uint64)], []
        for text, cuts in blocks:
            codes, bounds = folding.codes(text), np.flatnonzero(cuts)
            streams.append(span_keys(codes, bounds[:-1], bounds[1:]))
            for size in (2, 3):
                short = bounds[size:] - bounds[:-size] <= _LONGEST_SPLIT
                splits.append(span_keys(codes, bounds[:-size][short], bounds[size:][short]))
        words = KeyCounts.of(streams)
        numbers = PerfectHash.of(words.keys, np.arange(len(words.keys), dtype=np.uint64))
        pairs = KeyCounts.of(it[:-1] << 32 | it[1:] for it in map(numbers.look_up, streams))
        sides = np.divmod(pairs.keys.astype(np.intp), 1 << 32)
        return cls(words, KeyCounts.of(splits), np.stack([*sides, pairs.counts], axis=1))


def block_of(sentences: Iterable[Sequence[str]]) -> Block:
    words = [word for sentence in sentences for word in (*sentence, "\n")]
    return "".join(words), cuts_between(words)


def keys_of_words(words: Sequence[str], folding: Folding) -> Keys:
    bounds = np.flatnonzero(cuts_between(words))
    return span_keys(folding.codes("".join(words)), bounds[:-1], bounds[1:])


def cluster(counts: CorpusCounts) -> tuple[Numbers, NDArray[np.float64]]:
    """Each word's cluster, which is 0 for a rare one, and the PMI of one cluster and the next.

    This is exchange clustering, with all words moved at once: each goes to the cluster that best
    predicts those of its neighbours.
    """
    frequencies = counts.words.counts
    order = np.argsort(-frequencies, kind="stable")
    kept = min(int(np.sum(frequencies >= _LEAST_CLUSTERED_COUNT)), _CLUSTERED_WORDS)
    ranks = np.minimum(np.argsort(order), kept)
    left, right, weights = ranks[counts.pairs[:, 0]], ranks[counts.pairs[:, 1]], counts.pairs[:, 2]
    clusters = np.zeros(kept + 1, np.intp)
    clusters[: min(kept, CLUSTERS - 1)] = np.arange(1, min(kept + 1, CLUSTERS))

    def by_cluster(rows: Numbers, neighbours: Numbers, height: int) -> NDArray[np.float32]:
        cells = np.bincount(rows * CLUSTERS + clusters[neighbours], weights, height * CLUSTERS)
        return cells.reshape(height, CLUSTERS).astype(np.float32)

    for done in range(_ROUNDS + 1):
        joint = by_cluster(clusters[left], right, CLUSTERS) + np.float32(0.5)
        pmi = np.log(joint * joint.sum() / np.outer(joint.sum(axis=1), joint.sum(axis=0)))
        if done < _ROUNDS:
            fits = by_cluster(left, right, kept + 1) @ pmi.T
            fits += by_cluster(right, left, kept + 1) @ pmi
            clusters[:kept] = 1 + fits[:kept, 1:].argmax(axis=1)
    return clusters[ranks], pmi
