"""Brown clustering: greedy merges that keep the most mutual information between neighbours."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluster_tools._merging import Window
from cluster_tools.blocks import DEFAULT_WORK, Work
from cluster_tools.counts import Counts, Pairs
from cluster_tools.kmeans_clusters import Clusters, check_enough

MERGES_PER_REPORT = 1000


@dataclass(frozen=True, eq=False)
class BrownClusters(Clusters):
    """A binary tree of clusters. `paths[label]` is the way down from its root, in 0s and 1s."""

    counts: NDArray[np.int64]
    paths: tuple[str, ...]


def greedy_merges(
    counts: NDArray[np.int64], pairs: Pairs, clusters: int, work: Work = DEFAULT_WORK
) -> NDArray[np.int32]:
    """Merge all types into one tree. Each row is the type that stays and the one that joins it.

    Types enter a window in the order given. Whenever it holds `clusters + 1` classes, and when
    no type is left to enter, the two whose merge loses the least are merged.
    """
    entry = np.maximum(pairs.first, pairs.second)
    order = entry.argsort(kind="stable")
    window = Window(
        counts,
        entry[order].searchsorted(np.arange(len(counts) + 1)).astype(np.int64),
        pairs.first[order],
        pairs.second[order],
        pairs.counts[order],
        clusters,
    )
    merges = np.empty((len(counts) - 1, 2), np.int32)
    for start in range(0, len(merges), MERGES_PER_REPORT):
        window.merge_into(merges[start : start + MERGES_PER_REPORT])
        work.report(start / len(merges))
    return merges


def brown(
    chunks: Counts, pairs: Pairs, clusters: int = 100, work: Work = DEFAULT_WORK
) -> BrownClusters:
    """Cluster `chunks`, given how often each row follows each other. Frequent ones enter first."""
    check_enough(chunks, clusters)
    by_frequency = np.argsort(-chunks.counts, kind="stable")
    rank = by_frequency.argsort().astype(np.int32)
    ranked = Pairs(rank[pairs.first], rank[pairs.second], pairs.counts)
    merges = greedy_merges(chunks.counts[by_frequency], ranked, clusters, work).tolist()

    # Undo the merges, last first. The last few split the tree; the others fill its leaves.
    into_leaves = len(chunks) - clusters
    paths = {merges[-1][0] if merges else 0: ""}
    for stays, joins in reversed(merges[into_leaves:]):
        paths[stays], paths[joins] = paths[stays] + "0", paths[stays] + "1"
    leaves = sorted(paths, key=paths.__getitem__)
    labels = np.empty(len(chunks), np.int32)
    labels[leaves] = range(clusters)
    for stays, joins in reversed(merges[:into_leaves]):
        labels[joins] = labels[stays]
    return BrownClusters(
        chunks.size, chunks.keys, labels[rank], chunks.counts, tuple(paths[leaf] for leaf in leaves)
    )
