"""Which tables a run of learning makes, and which of them the folder already has."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cluster_tools.brown_clusters import BrownClusters
from cluster_tools.chunks import SIZES, Chunks
from cluster_tools.errors import ClusterError
from cluster_tools.folder import Representations
from cluster_tools.kmeans_clusters import check_enough
from cluster_tools.settings import KINDS, OWN_SETTINGS, Settings
from cluster_tools.vectors import Vectors

GIVEN = "given_crc32"


@dataclass(frozen=True)
class Step:
    """One table to learn, or to store as it is `given`."""

    kind: str
    size: int
    settings: dict[str, Any]
    given: Chunks | None = None

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.size}"

    @property
    def source(self) -> str | None:
        """The name of the table that it is learnt from."""
        if self.given is not None or self.kind == "counts":
            return None
        return f"{'vectors' if self.kind == 'kmeans' else 'counts'}-{self.size}"

    def record(self, folder: Representations, version: str) -> dict[str, Any]:
        """All but the text that the table would be made from now, as fields of a `Stage`."""
        source = folder.stages.get(self.source or "")
        crc32 = source.crc32 if source else None
        return {"settings": self.settings, "source_crc32": crc32, "version": version}

    def is_done(self, folder: Representations, version: str) -> bool:
        record = self.record(folder, version)
        return (
            folder.is_intact(self.name) and record.items() <= vars(folder.stages[self.name]).items()
        )


def plan(
    folder: Representations,
    settings: Settings,
    characters: int,
    given: Iterable[Vectors | BrownClusters],
) -> list[Step]:
    """The steps that are asked for and those that keep the folder's other tables in line with
    them, each after its source."""
    asked = _asked(settings, characters, given)
    steps: dict[str, Step] = {}
    for kind in ("counts", *KINDS):
        for size in SIZES:
            name = f"{kind}-{size}"
            if (kind, size) in asked:
                steps[name] = asked[kind, size]
            elif (stage := folder.stages.get(name)) and (
                kind == "kmeans" or (characters and GIVEN not in stage.settings)
            ):
                steps[name] = step = Step(kind, size, stage.settings)
                if source := steps.get(step.source or ""):
                    own = {key: step.settings[key] for key in OWN_SETTINGS[kind]}
                    steps[name] = Step(kind, size, own | source.settings)
    return list(steps.values())


def _asked(
    settings: Settings, characters: int, given: Iterable[Vectors | BrownClusters]
) -> dict[tuple[str, int], Step]:
    steps = {
        (kind, size): Step(kind, size, settings.of_stage(kind, size, characters))
        for kind, size in (settings.stages() if characters else [])
    }
    for table in given:
        kind, size = "vectors" if isinstance(table, Vectors) else "brown", table.size
        if (kind, size) in steps and steps[kind, size].given is not None:
            raise ClusterError(f"two files hold {kind} for {size}-character chunks")
        origin = {GIVEN: table.checksum()}
        steps[kind, size] = Step(kind, size, origin, table)
        if kind == "vectors" and "kmeans" in settings.kinds and size in settings.sizes:
            check_enough(table, settings.clusters)
            wanted = origin | {"clusters": settings.clusters, "seed": settings.seed}
            steps["kmeans", size] = Step("kmeans", size, wanted)
    if not steps:
        raise ClusterError("there is no text to learn from")
    return steps
