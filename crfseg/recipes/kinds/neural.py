"""The neural runs of a recipe."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Self

from crfseg.corpus.formats import read_training_corpus
from crfseg.errors import CrfsegError
from crfseg.modelfile import read_model
from crfseg.neural.train import TrainNeuralSettings, train_neural
from crfseg.recipes.kinds import JobKind, Kind
from crfseg.recipes.kinds.files import Existing
from crfseg.support.extras import require

require("torch", "neural")

from crfseg.neural.model import NeuralModel, ensemble  # noqa: E402
from crfseg.neural.training import calibrated  # noqa: E402


class Neural(JobKind):
    """A run that trains a network."""

    settings, job = TrainNeuralSettings, train_neural
    figures = ("million_weights",)
    names_or_folders = ("encoder",)

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        if isinstance(folder := settings.get("encoder"), Path):
            settings = settings | {"encoder": str(folder.absolute())}
        return super().of(settings)

    def build(self, output: Path) -> dict[str, float]:
        model = train_neural(output=output, **self.options)
        return {"million_weights": round(model.describe()["weights"] / 1e6, 1)}


@dataclass(frozen=True)
class Ensemble(Kind):
    """One model from networks that differ only in their seeds. `dev` calibrates it."""

    models: list[Path]
    dev: Path | None = None

    def check(self) -> None:
        if not self.models:
            raise CrfsegError("an ensemble needs models")

    def build(self, output: Path) -> None:
        model = ensemble([NeuralModel.from_file(read_model(path)) for path in self.models])
        calibrated(model, read_training_corpus(self.dev)).save(output)


@dataclass(frozen=True)
class Oracle(Kind):
    """An upper bound, which reads the gold: it is right at each gap where any model is."""

    models: list[Path]

    def check(self) -> None:
        if len(self.models) < 2:
            raise CrfsegError("an oracle needs two models or more")

    def build(self, output: Path) -> None:
        """There is nothing to train."""

    def segment(self, output: Path, gold: list[list[str]]) -> Iterator[list[str]]:
        systems = [Existing(path).segment(path, gold) for path in self.models]
        for truth, *outputs in zip(gold, *systems, strict=True):
            right, *offered = ({0, *accumulate(map(len, words))} for words in (truth, *outputs))
            cuts = set.intersection(*offered) | (set.union(*offered) & right)
            text = "".join(truth)
            yield [text[start:end] for start, end in pairwise(sorted(cuts))]
