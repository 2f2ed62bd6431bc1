"""The neural runs of a recipe."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import accumulate, pairwise
from pathlib import Path

from crfseg.corpus.formats import read_training_corpus
from crfseg.errors import CrfsegError
from crfseg.evaluation.kinds import Existing, Kind
from crfseg.modelfile import read_model
from crfseg.neural.model import NeuralModel, ensemble
from crfseg.neural.settings import Settings
from crfseg.neural.training import calibrated, train_neural


@dataclass(frozen=True, kw_only=True)
class Neural(Settings, Kind):
    """A network, with the settings of `train-neural`."""

    corpora: list[Path]
    dev: Path | None = None
    representations: Path | None = None

    figures = ("million_weights",)

    def check(self) -> None:
        self._settings().check()

    def build(self, output: Path) -> dict[str, float]:
        model = train_neural(
            self.corpora,
            output,
            self._settings(),
            dev=self.dev,
            representations=self.representations,
        )
        return {"million_weights": round(model.describe()["weights"] / 1e6, 1)}

    def _settings(self) -> Settings:
        return Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})


@dataclass(frozen=True)
class Ensemble(Kind):
    """Networks that differ only in their seeds, as one model. `dev` calibrates it."""

    models: list[Path]
    dev: Path | None = None

    def check(self) -> None:
        if not self.models:
            raise CrfsegError("an ensemble needs models")

    def build(self, output: Path) -> None:
        model = ensemble([NeuralModel.from_file(read_model(path)) for path in self.models])
        calibrated(model, read_training_corpus(self.dev) if self.dev else []).save(output)


@dataclass(frozen=True)
class Oracle(Kind):
    """Right at every gap where one of the models is right: a bound, since it reads the gold."""

    models: list[Path]

    def check(self) -> None:
        if len(self.models) < 2:
            raise CrfsegError("an oracle needs two models or more")

    def build(self, output: Path) -> None:
        """There is nothing to train."""

    def segment(self, output: Path, gold: list[list[str]]) -> Iterator[list[str]]:
        systems = [Existing(path).segment(path, gold) for path in self.models]
        for truth, *opinions in zip(gold, *systems, strict=True):
            right, *offered = ({0, *accumulate(map(len, words))} for words in (truth, *opinions))
            cuts = set.intersection(*offered) | (set.union(*offered) & right)
            text = "".join(truth)
            yield [text[start:end] for start, end in pairwise(sorted(cuts))]
