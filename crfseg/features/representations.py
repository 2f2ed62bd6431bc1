"""A folder of representations as sources of features."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

import cluster_tools
from cluster_tools import (
    BrownClusters,
    Clusters,
    Statistics,
    Vectors,
)
from crfseg.features.folder import RepresentationsFolder
from crfseg.features.sources import Attributes, ChunkSource, Source
from crfseg.support.paths import StrPath
from crfseg.text.folding import Folding
from crfseg.text.grams import Grams

Stored = TypeVar("Stored", bound=cluster_tools.Chunks)

# docs/guides/representations.md tells how these were chosen.
BROWN_PREFIXES = (4, 5, 6)
PMI_BUCKETS = np.arange(-4.0, 15)
ENTROPY_BUCKETS = np.arange(0.5, 9, 0.5)


class Learnt(ChunkSource, Generic[Stored]):
    """A source over one kind of table. A chunk that the table lacks has no attributes."""

    max_size = max(cluster_tools.SIZES)

    def __init__(
        self, folder: RepresentationsFolder, kind: str, read: Callable[[int], Stored]
    ) -> None:
        self.sizes = [size for size in cluster_tools.SIZES if f"{kind}-{size}" in folder.stages]
        self._folder, self._kind, self._read = folder, kind, read

    @abstractmethod
    def describe(self, table: Stored, rows: NDArray[np.intp]) -> Attributes:
        """The attributes of these rows."""

    def attributes(self, grams: Grams) -> Attributes:
        table = self._read(grams.shape[1])
        rows = table.find(cluster_tools.pack_codes(grams))
        described = self.describe(table, rows)
        ids = np.where(rows[:, None] < 0, np.int32(-1), described.ids.astype(np.int32, copy=False))
        return Attributes(described.names, ids, described.values)

    def vocabulary(self, size: int) -> tuple[Grams, NDArray[np.float64]]:
        table = self._read(size)
        return table.grams(), self._folder.frequencies(table)

    def refusal(self, shape: tuple[int, ...]) -> str | None:
        missing = f"{self._folder.path} has no {self._kind} for {len(shape)}-character chunks"
        return super().refusal(shape) or (None if len(shape) in self.sizes else missing)


class Vector(Learnt[Vectors]):
    """A source with one real-valued attribute for each dimension of a chunk's vector."""

    is_real_valued = True

    def describe(self, table: Vectors, rows: NDArray[np.intp]) -> Attributes:
        values = cluster_tools.normalise(table.vectors[rows])
        dimensions = np.arange(values.shape[1], dtype=np.int32)
        return Attributes(list(map(str, dimensions)), dimensions[None], values)


class KMeans(Learnt[Clusters]):
    """A source whose attribute is the number of a chunk's cluster."""

    def describe(self, table: Clusters, rows: NDArray[np.intp]) -> Attributes:
        return Attributes(list(map(str, range(table.labels.max() + 1))), table.labels[rows, None])


class Brown(Learnt[BrownClusters]):
    """A source whose attributes are the path to a chunk's cluster, and its shorter prefixes."""

    def describe(self, table: BrownClusters, rows: NDArray[np.intp]) -> Attributes:
        numbers: dict[str, int] = {}
        ids = np.full((len(table.paths), 1 + len(BROWN_PREFIXES)), -1, np.int32)
        for label, path in enumerate(table.paths):
            nodes = [path, *(path[:length] for length in BROWN_PREFIXES if length < len(path))]
            ids[label, : len(nodes)] = [numbers.setdefault(node, len(numbers)) for node in nodes]
        return Attributes(list(numbers), ids[table.labels[rows]])


class Pmi(Learnt[Statistics]):
    """A source with an attribute for each gap within a chunk: the PMI of its two sides."""

    def describe(self, table: Statistics, rows: NDArray[np.intp]) -> Attributes:
        gaps = {f"gap{gap}": pmi for gap, pmi in enumerate(table.pmi[rows].T, 1)}
        return _bucketed(gaps, PMI_BUCKETS)

    def refusal(self, shape: tuple[int, ...]) -> str | None:
        return "it takes 2 or 3 adjacent offsets" if len(shape) < 2 else super().refusal(shape)


class Entropy(Learnt[Statistics]):
    """A source whose attributes are the entropies of the characters before and after a chunk."""

    def describe(self, table: Statistics, rows: NDArray[np.intp]) -> Attributes:
        sides = {"left": table.left_entropy[rows], "right": table.right_entropy[rows]}
        return _bucketed(sides, ENTROPY_BUCKETS)


def _bucketed(columns: dict[str, NDArray[np.float32]], edges: NDArray[np.float64]) -> Attributes:
    """For each column, an attribute that names the bucket of the value."""
    buckets = [f"<{edge:g}" for edge in edges] + [f">={edges[-1]:g}"]
    ids = [
        np.digitize(values, edges) + index * len(buckets)
        for index, values in enumerate(columns.values())
    ]
    names = [column + bucket for column in columns for bucket in buckets]
    return Attributes(names, np.stack(ids, axis=1).astype(np.int32))


def load_sources(path: StrPath, folding: Folding) -> dict[str, Source]:
    """The sources by their names in templates. Each table is read once, when it is first used."""
    folder = RepresentationsFolder.open(path, folding.name)
    statistics = cache(folder.statistics)
    return {
        "vector": Vector(folder, "vectors", cache(folder.vectors)),
        "kmeans": KMeans(folder, "kmeans", cache(folder.kmeans)),
        "brown": Brown(folder, "brown", cache(folder.brown)),
        "pmi": Pmi(folder, "pmi", statistics),
        "entropy": Entropy(folder, "pmi", statistics),
    }


def best_features(path: StrPath) -> str:
    """The best combination of named sets that the folder has the tables for."""
    tables = RepresentationsFolder.open(path).stages
    # Vectors add nothing to their own clusters, and take many times the memory.
    names = [
        name.replace("-", "")
        for name in sorted(tables)
        if name.startswith(("kmeans", "brown", "pmi"))
        or (name.startswith("vectors") and name.replace("vectors", "kmeans") not in tables)
    ]
    return "+".join(["baseline", *names])
