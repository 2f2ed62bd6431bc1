"""The options of `teach`."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from crfseg.corpus.files import Texts
from crfseg.corpus.wordlists import WordLists
from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings
from crfseg.jobs.options import (
    CorpusFormat,
    Count,
    Encoding,
    Megabytes,
    ModelOutput,
    Seed,
    StrayBytes,
    about,
)
from crfseg.models import ModelSource
from crfseg.support.paths import StrPath

Words = WordLists | None


@dataclass(frozen=True)
class TeachSettings(JobSettings):
    """The options of `teach`."""

    texts: Annotated[
        Texts, about("Raw text; or without a teacher, its output.", "inputs", metavar="TEXT")
    ]
    output: ModelOutput
    _: KW_ONLY
    student: Annotated[
        ModelSource, about("The CRF to start from, if not the default.", "model", "-m --student")
    ] = None
    teacher: Annotated[ModelSource, about("The model that labels the text.", "model")] = None
    gold: Annotated[Texts | None, about("A corpus to learn from as well.", "inputs")] = None
    gold_weight: Annotated[Count, about("How many times the gold counts.")] = 2
    dev: Annotated[Texts | None, about("A corpus to report and calibrate on.", "inputs")] = None
    words: Annotated[Words, about("A word list, to correct the labels with.", "inputs")] = None
    replay: Annotated[
        Texts | None, about("More text, never corrected, against forgetting.", "inputs")
    ] = None
    names: Annotated[Words, about("Chinese personal names, to augment with.", "inputs")] = None
    surnames: Annotated[Words, about("Surnames, to make up more Chinese names.", "inputs")] = None
    foreign_names: Annotated[Words, about("Other personal names, to augment with.", "inputs")] = (
        None
    )
    places: Annotated[Words, about("Names of places, to augment with.", "inputs")] = None
    products: Annotated[Words, about("Brands and goods, to augment with.", "inputs")] = None
    augment: Annotated[
        Count, about("How many lines to make with Chinese names. Other kinds get a share of it.")
    ] = 50_000
    per_file: Annotated[Count | None, about("Use only so many characters of each text.")] = None
    hold_out: Annotated[
        Annotated[int, Meta(ge=2)] | None, about("Keep every Nth line to measure agreement.")
    ] = None
    trust: Annotated[
        float, Meta(ge=0, le=1), about("Scales the student's scores at the start.")
    ] = 1.0
    gentle: Annotated[bool, about("Change what the student already knows only slowly.")] = False
    epochs: Annotated[Count, about("Passes over the text.")] = 2
    max_size: Annotated[Megabytes, about("Prune the model to so many megabytes.")] = 25.0
    seed: Seed = 0
    encoding: Encoding = None
    encoding_errors: StrayBytes = "strict"
    corpus_format: CorpusFormat = None

    @property
    def labels(self) -> Path:
        """Where the teacher's work is kept until the end."""
        return Path(f"{self.output}.labels")

    def check(self) -> None:
        if self.surnames is not None and self.names is None:
            raise CrfsegError("`surnames` needs `names`, from which given names are taken")
        lists = self.names, self.foreign_names, self.places, self.products
        if "augment" in self.changed() and not any(lists):
            raise CrfsegError("`augment` needs `names`, `foreign_names`, `places` or `products`")

    def resumed(self) -> list[StrPath]:
        return [] if self.teacher is None else [self.labels]
