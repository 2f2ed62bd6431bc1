"""The runs of a recipe that make a CRF."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from crfseg.corpus.files import read_texts
from crfseg.corpus.formats import training_records
from crfseg.corpus.parsers import HEAD_LINES
from crfseg.features.featureset import load_features, set_names
from crfseg.recipes.kinds import JobKind
from crfseg.reranking.documents import cut_as_document
from crfseg.segmenter import Segmenter
from crfseg.support.paths import listed
from crfseg.training.adaptation.adapt import AdaptSettings, adapt
from crfseg.training.distillation.teach import TeachSettings, teach
from crfseg.training.train import TrainSettings, train


class Crf(JobKind):
    """A trained or fine-tuned CRF."""

    settings, job = TrainSettings, train

    def check(self) -> None:
        settings = TrainSettings(output="output", **self.options)
        corpora = filter(Path.exists, listed(settings.corpora) + listed(settings.dev))
        for text in read_texts(corpora, settings.encoding):
            list(islice(training_records(text, settings.corpus_format), HEAD_LINES))
        sources = replace(settings, corpora=[], dev=None).files("input", "inputs")
        if all(Path(path).exists() for path in sources):
            load_features(settings)
        elif settings.features is not None:  # the representations are yet to be learnt
            set_names(settings.features)

    def segment(self, output: Path, gold: list[list[str]]) -> Iterable[list[str]]:
        if not self.options.get("rerank"):
            return super().segment(output, gold)
        return cut_as_document(Segmenter(output, rerank=True).cut, map("".join, gold))


class Teach(JobKind):
    """A distilled CRF."""

    settings, job = TeachSettings, teach


class Adapt(JobKind):
    """An adapted CRF."""

    settings, job = AdaptSettings, adapt
