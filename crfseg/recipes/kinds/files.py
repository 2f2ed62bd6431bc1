"""The runs of a recipe that only copy."""

import shutil
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from crfseg.corpus.formats import read_corpus
from crfseg.jobs.options import Count
from crfseg.modelfile import read_model
from crfseg.recipes.kinds import Kind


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
    sentences: Count

    segments = False

    def build(self, output: Path) -> None:
        sentences = islice(filter(None, read_corpus(self.corpus)), self.sentences)
        output.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")
