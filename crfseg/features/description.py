"""What a folder of representations holds, for people to read."""

from pathlib import Path
from typing import Any

import numpy as np

from cluster_tools import SIZES, BrownClusters, Clusters
from crfseg.errors import CrfsegError
from crfseg.features.folder import RepresentationsFolder
from crfseg.support.paths import StrPath
from crfseg.text.grams import spell


def describe_representations(path: StrPath, members: int = 10) -> dict[str, Any]:
    """The tables in the folder at `path`, and their clusters, ready for JSON.

    Each cluster has its name as a feature, its number of chunks, and so many of its commonest
    `members`. A folder that `learn` has not finished is described as far as it goes.
    """
    if members < 0:
        raise CrfsegError(f"`members` cannot be {members}")
    folder = RepresentationsFolder.open_unfinished(Path(path))
    tables: dict[str, dict[str, Any]] = {
        name: {"chunks": stage.chunks, "settings": stage.settings}
        for name, stage in folder.stages.items()
    }
    for kind, read in {"kmeans": folder.kmeans, "brown": folder.brown}.items():
        for size in SIZES:
            if (name := f"{kind}-{size}") in tables:
                tables[name]["clusters"] = _clusters(folder, read(size), members)
    return {
        "path": str(path),
        "kind": "representations",
        "characters": folder.characters,
        "folding": folder.folding,
        "unfinished": folder.unfinished,
        "tables": tables,
    }


def _clusters(folder: RepresentationsFolder, table: Clusters, members: int) -> list[dict[str, Any]]:
    """A table's clusters. Brown ones are in the order of their paths, so alike ones are near."""
    sizes = np.bincount(table.labels)
    order = np.lexsort((-folder.frequencies(table), table.labels))
    rows, grams = np.split(order, sizes.cumsum()[:-1]), table.grams()
    labels = np.flatnonzero(sizes).tolist()
    names = list(map(str, range(len(sizes))))
    if isinstance(table, BrownClusters):
        names = list(table.paths)
        labels.sort(key=names.__getitem__)
    return [
        {"name": names[k], "chunks": len(rows[k]), "members": spell(grams[rows[k][:members]])}
        for k in labels
    ]
