"""How tightly a chunk holds together, and how freely it combines with its neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluster_tools.blocks import DEFAULT_WORK, Work
from cluster_tools.chunks import CODE_BITS, Codes
from cluster_tools.counts import Counts, Rows, count_pairs


@dataclass(frozen=True, eq=False)
class Vocabulary(Counts):
    """The chunks that are frequent enough to learn from.

    Column `i` of `pmi` is the pointwise mutual information, in bits, between the first `i + 1`
    characters and the rest.
    """

    pmi: NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Statistics(Vocabulary):
    """A vocabulary with the entropy, in bits, of the characters before and after each chunk."""

    left_entropy: NDArray[np.float32]
    right_entropy: NDArray[np.float32]


def vocabulary(counts: Counts, min_count: int = 1, max_chunks: int = 2**31 - 1) -> Vocabulary:
    """Keep the frequent chunks. Their PMI takes the rare ones into account too."""
    kept = counts.frequent(min_count, max_chunks)
    pmi = np.empty((np.count_nonzero(kept), counts.size - 1), np.float32)
    for split in range(1, counts.size):
        ratio = counts.counts[kept] * float(counts.counts.sum())
        for part in np.divmod(counts.keys, np.uint64(1 << CODE_BITS * (counts.size - split))):
            groups = np.unique(part, return_inverse=True)[1]
            ratio /= np.bincount(groups, counts.counts)[groups[kept]]
        pmi[:, split - 1] = np.log2(ratio)
    return Vocabulary(counts.size, counts.keys[kept], counts.counts[kept], pmi)


def statistics(
    chunks: Vocabulary, text: Codes, rows: Rows, work: Work = DEFAULT_WORK
) -> Statistics:
    """Measure branching entropy. The end of a line counts as one more character."""

    def entropy(offset: int, work: Work) -> NDArray[np.float32]:
        pairs = count_pairs(rows, text, work, offset=offset)
        shares = pairs.counts / np.bincount(pairs.first, pairs.counts)[pairs.first]
        return np.bincount(pairs.first, -shares * np.log2(shares), len(chunks)).astype(np.float32)

    left, right = entropy(-1, work.part(0, 2)), entropy(chunks.size, work.part(1, 2))
    return Statistics(chunks.size, chunks.keys, chunks.counts, chunks.pmi, left, right)
