"""The kinds of run that a recipe can ask for."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from crfseg.corpus.formats import HEAD_LINES, check_segmented, read_corpus
from crfseg.crf.parameters import checked_parameters
from crfseg.crf.training import train
from crfseg.errors import CrfsegError
from crfseg.evaluation.models import resegment
from crfseg.features.featureset import load_features
from crfseg.features.sets import SETS
from crfseg.modelfile import read_model
from crfseg.segmenter import Segmenter
from crfseg.teaching.teach import teach

# Imported on use, since some need extras.
KINDS = {
    "crf": "crfseg.evaluation.kinds:Crf",
    "model": "crfseg.evaluation.kinds:Existing",
    "head": "crfseg.evaluation.kinds:Head",
    "teach": "crfseg.evaluation.kinds:Teach",
    "learn": "crfseg.evaluation.learn_kind:Learn",
    "learn-stage": "crfseg.evaluation.learn_kind:LearnStage",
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
        return resegment(gold, Segmenter(output))


@dataclass(frozen=True)
class Existing(Kind):
    """A model that is already trained."""

    path: Path

    def check(self) -> None:
        if self.path.exists():
            read_model(self.path)

    def build(self, output: Path) -> None:
        shutil.copyfile(self.path, output)


@dataclass(frozen=True)
class Head(Kind):
    """The first sentences of a corpus, to train on."""

    corpus: Path
    sentences: Annotated[int, Meta(ge=1)]

    segments = False

    def build(self, output: Path) -> None:
        sentences = islice(filter(None, read_corpus(self.corpus)), self.sentences)
        output.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")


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
    seed: Annotated[int, Meta(ge=0, lt=1 << 31)] = 0
    max_size: Annotated[float, Meta(ge=1)] | None = None
    encoding: str | None = None
    corpus_format: str | None = None

    def check(self) -> None:
        checked_parameters(self.algo, self.params)
        for path in [*self.corpora, self.dev]:
            if path and path.exists():
                sentences = filter(None, read_corpus(path, self.encoding, self.corpus_format))
                check_segmented(list(islice(sentences, HEAD_LINES)), path)
        sources = self.templates, self.representations, self.lexicon
        if all(path is None or path.exists() for path in sources):
            load_features(self.features, *sources)
        elif self.features is not None:  # the representations are yet to be learnt
            for name in {name.strip() for name in self.features.split("+")} - SETS.keys():
                raise CrfsegError(f"no feature set {name!r}; there are {', '.join(SETS)}")

    def build(self, output: Path) -> None:
        train(output=output, **vars(self))


@dataclass(frozen=True)
class Teach(Kind):
    """A taught CRF, with the arguments of `crfseg.teach`."""

    texts: list[Path]
    student: Path
    teacher: Path | None = None
    gold: list[Path] = field(default_factory=list)
    gold_weight: Annotated[int, Meta(ge=1)] = 2
    dev: Path | None = None
    per_file: Annotated[int, Meta(ge=1)] | None = None
    hold_out: Annotated[int, Meta(ge=2)] | None = None
    trust: Annotated[float, Meta(ge=0, le=1)] = 1
    epochs: Annotated[int, Meta(ge=1)] = 2
    max_size: Annotated[float, Meta(ge=1)] = 25
    seed: Annotated[int, Meta(ge=0)] = 0

    def build(self, output: Path) -> None:
        teach(output=output, **vars(self))
