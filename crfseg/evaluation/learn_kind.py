"""Runs of an experiment that learn representations."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cluster_tools import Representations
from cluster_tools.settings import DEFAULTS, Settings
from crfseg.errors import CrfsegError
from crfseg.evaluation.kinds import Kind
from crfseg.features.representations import crfseg_errors
from crfseg.learning import learn


@dataclass(frozen=True)
class Learn(Kind):
    """A folder of representations. It reuses the tables of `start` that have its settings."""

    raw: list[Path]
    start: Path | None = None
    encoding: str | None = None
    kinds: tuple[str, ...] = DEFAULTS.kinds
    sizes: tuple[int, ...] = DEFAULTS.sizes
    clusters: int = DEFAULTS.clusters
    dimensions: int = DEFAULTS.dimensions
    window: int = DEFAULTS.window
    epochs: int | None = None
    min_count: int | None = None
    max_chunks: int = DEFAULTS.max_chunks
    seed: int = DEFAULTS.seed

    figures = ("characters",)
    segments = False

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in vars(DEFAULTS)}

    def check(self) -> None:
        with crfseg_errors():
            Settings(**self.settings)

    def build(self, output: Path) -> dict[str, float]:
        if self.start and not output.exists():
            partial = output.with_suffix(".partial")
            shutil.copytree(self.start, partial, dirs_exist_ok=True)
            partial.rename(output)
        folder = learn(self.raw, output, encoding=self.encoding, **self.settings)
        # The stages' own times stay true when a run is resumed.
        stages = folder.stages.values()
        return {
            "characters": folder.characters,
            "seconds": round(sum(stage.seconds for stage in stages), 2),
            "cpu_seconds": round(sum(stage.cpu_seconds for stage in stages), 2),
        }


@dataclass(frozen=True)
class LearnStage(Kind):
    """What one table of a folder cost to learn."""

    representations: Path
    table: str
    size: int

    figures = ("chunks",)
    segments = False

    def build(self, output: Path) -> dict[str, float]:
        with crfseg_errors():
            stage = Representations.open(self.representations).stages.get(
                f"{self.table}-{self.size}"
            )
        if stage is None:
            raise CrfsegError(f"the representations have no {self.table} of size {self.size}")
        return {"chunks": stage.chunks, "seconds": stage.seconds, "cpu_seconds": stage.cpu_seconds}
