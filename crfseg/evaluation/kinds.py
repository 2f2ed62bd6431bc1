"""The kinds of run that a recipe can ask for."""

import inspect
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from crfseg.errors import CrfsegError

# Imported on use, since some need extras.
KINDS = {
    "crf": "crfseg.evaluation.kinds:Crf",
    "model": "crfseg.evaluation.kinds:Existing",
    "learn": "crfseg.evaluation.learn_kind:Learn",
    "neural": "crfseg.evaluation.neural_kinds:Neural",
    "ensemble": "crfseg.evaluation.neural_kinds:Ensemble",
    "oracle": "crfseg.evaluation.neural_kinds:Oracle",
}


class Kind(ABC):
    """A frozen dataclass whose fields are a run's settings, checked by their annotations."""

    figures: ClassVar[tuple[str, ...]] = ()  # the names of the figures that `build` returns
    segments: ClassVar[bool] = True  # whether the output can be scored

    def check(self) -> None:  # noqa: B027
        """Refuse bad settings. This comes before all work, so no run's output exists yet."""

    @abstractmethod
    def build(self, output: Path) -> Mapping[str, float] | None:
        """Write a file or a folder. The parent of `output` is private and survives a kill."""

    def segment(self, output: Path, gold: list[list[str]]) -> Iterable[list[str]]:
        """This run's words for the text of each gold sentence."""
        from crfseg.evaluation.models import resegment
        from crfseg.segmenter import Segmenter

        return resegment(gold, Segmenter(output))


@dataclass(frozen=True)
class Existing(Kind):
    """A model that is already trained."""

    path: Path

    def check(self) -> None:
        from crfseg.modelfile import read_model

        if self.path.exists():
            read_model(self.path)

    def build(self, output: Path) -> None:
        shutil.copyfile(self.path, output)


@dataclass(frozen=True)
class Crf(Kind):
    """A CRF, with the arguments of `crfseg.train`."""

    corpora: list[Path]
    dev: Path | None = None
    features: str | None = None
    templates: Path | None = None
    representations: Path | None = None
    lexicon: Path | None = None
    algo: str = "pa"
    params: dict[str, Any] = field(default_factory=dict)
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)

    def check(self) -> None:
        from crfseg.crf.training import train

        known = inspect.signature(train).parameters.keys() - {*vars(self), "output"}
        for name in self.options.keys() - known:
            raise CrfsegError(f"unknown option {name!r}: choose from {', '.join(sorted(known))}")

    def build(self, output: Path) -> None:
        from crfseg.crf.training import train

        settings = dict(vars(self))
        options = settings.pop("options")
        train(output=output, **settings, **options)
