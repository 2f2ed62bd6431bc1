"""Runs of an experiment that learn representations."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cluster_tools.folder import MANIFEST
from crfseg.errors import CrfsegError
from crfseg.features.folder import RepresentationsFolder
from crfseg.learning import LearnSettings, learn
from crfseg.recipes.kinds import JobKind, Kind


class Learn(JobKind):
    """A folder of representations. It reuses the tables of `start` that have its settings."""

    settings, job = LearnSettings, learn
    figures = ("characters",)
    segments = False

    @classmethod
    def hints(cls) -> dict[str, Any]:
        return super().hints() | {"start": Path}

    @property
    def job_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name != "start"}

    def check(self) -> None:
        LearnSettings(output="output", **self.job_options)

    def build(self, output: Path) -> dict[str, float]:
        if "start" in self.options and not (output / MANIFEST).exists():
            wanted = LearnSettings(output=output, **self.job_options).stages()
            start = RepresentationsFolder.open(self.options["start"])
            start.copy_to(output, {f"{kind}-{size}" for kind, size in wanted})
        folder = learn(output=output, **self.job_options)
        # The stages' own times stay true when a run is resumed.
        stages = folder.stages.values()
        return {
            "characters": folder.characters,
            "seconds": round(sum(stage.seconds for stage in stages), 2),
            "cpu_seconds": round(sum(stage.cpu_seconds for stage in stages), 2),
        }


@dataclass(frozen=True)
class LearnStage(Kind):
    """The cost of learning one table of a folder."""

    representations: Path
    table: str
    size: int

    figures = ("chunks",)
    segments = False

    def build(self, output: Path) -> dict[str, float]:
        stage = RepresentationsFolder.open(self.representations).stages.get(
            f"{self.table}-{self.size}"
        )
        if stage is None:
            raise CrfsegError(f"the representations have no {self.table} of size {self.size}")
        return {"chunks": stage.chunks, "seconds": stage.seconds, "cpu_seconds": stage.cpu_seconds}
