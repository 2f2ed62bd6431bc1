"""K-Means clusters of chunk vectors, by scikit-learn."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluster_tools.blocks import DEFAULT_WORK, Work
from cluster_tools.chunks import Chunks
from cluster_tools.errors import ClusterError
from cluster_tools.vectors import Vectors, normalise


@dataclass(frozen=True, eq=False)
class Clusters(Chunks):
    """A table of chunks, each with the number of its cluster."""

    labels: NDArray[np.int32]


def check_enough(chunks: Chunks, clusters: int) -> None:
    if len(chunks) < clusters:
        raise ClusterError(
            f"too little text for {clusters} clusters: only {len(chunks)} distinct "
            f"{chunks.size}-character chunks are frequent enough; "
            "add text or ask for fewer clusters"
        )


def kmeans(
    vectors: Vectors, clusters: int = 100, work: Work = DEFAULT_WORK, *, seed: int = 0
) -> Clusters:
    """Cluster the directions of the vectors."""
    from sklearn.cluster import MiniBatchKMeans
    from threadpoolctl import threadpool_limits

    check_enough(vectors, clusters)
    model = MiniBatchKMeans(
        clusters,
        batch_size=8192,
        n_init=3,
        max_no_improvement=50,
        compute_labels=False,
        random_state=seed,
    )
    directions = normalise(vectors.vectors)
    # A batch is too little work to share: on a busy machine, threads make it ten times slower.
    with threadpool_limits(1):
        model.fit(directions)
    with threadpool_limits(work.threads):
        labels = model.predict(directions)
    return Clusters(vectors.size, vectors.keys, labels.astype(np.int32))
