"""`teach`: from a student, a teacher and raw text to a better CRF."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from crfseg.corpus.files import Texts, read_texts
from crfseg.corpus.formats import HEAD_LINES, check_segmented, read_training_corpus, sentences_of
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings, job
from crfseg.jobs.options import CorpusFormat, Count, Encoding, Megabytes, ModelOutput, Seed, about
from crfseg.lattice.held_out import held_out_score
from crfseg.modelfile.provenance import provenance
from crfseg.modelfile.words import pack_words
from crfseg.models import ModelSource
from crfseg.scoring.scores import Score
from crfseg.training.base_model import BaseModel
from crfseg.training.calibration import refit
from crfseg.training.distillation.labelling import Teacher, count_characters, least_sure, split_off
from crfseg.training.distillation.student import balanced, train_and_prune, with_rows_for
from crfseg.training.float_model import FloatModel
from crfseg.training.pruning import pack_within

# A word of the teacher's joins the search vocabulary once it has occurred this often.
_MIN_VOCABULARY_COUNT = 5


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
    dev: Annotated[Texts | None, about("A corpus to report and calibrate on.", "input")] = None
    per_file: Annotated[
        Count | None, about("Use so many characters of each text, where the student is least sure.")
    ] = None
    hold_out: Annotated[
        Annotated[int, Meta(ge=2)] | None, about("Keep every Nth line to measure agreement.")
    ] = None
    trust: Annotated[float, Meta(ge=0, le=1), about("Scales the student's first scores.")] = 1.0
    epochs: Annotated[Count, about("Passes over the text.")] = 2
    max_size: Annotated[Megabytes, about("Prune the model to so many megabytes.")] = 25.0
    seed: Seed = 0
    encoding: Encoding = None
    corpus_format: CorpusFormat = None


@dataclass(frozen=True)
class Teaching:
    """What came of distilling. `agreement` is the score on the teacher's held-out lines."""

    characters: int
    dev: Score | None
    agreement: Score | None


@job(TeachSettings)
def teach(settings: TeachSettings) -> Teaching:
    """Distil a better model's segmentation of unlabelled text into a CRF.

    The teacher's work is kept in OUTPUT.labels until the end, so the same call resumes it.
    """
    base = BaseModel.open(settings.student)
    gold, dev = (
        read_training_corpus(texts, settings.encoding, settings.corpus_format)
        for texts in (settings.gold, settings.dev)
    )
    teacher = None
    if settings.teacher is not None:
        teacher = Teacher(settings.teacher, Path(f"{settings.output}.labels"))
    domains, held_out = _labelled_lines(settings, base.model, teacher)
    characters = sum(map(count_characters, chain(*domains)))
    lines = balanced(domains) + [" ".join(words) for words in gold] * settings.gold_weight

    counts = Counter(chain.from_iterable(map(str.split, lines)))
    common = (word for word, count in counts.items() if count >= _MIN_VOCABULARY_COUNT)
    words = {*base.model.words, *common, *chain(*gold)}
    student = with_rows_for(FloatModel.of(base.model).scaled(settings.trust), lines, counts)
    row_bytes = settings.max_size * 1e6 - pack_words(sorted(words)).nbytes
    student, importance = train_and_prune(student, lines, settings.epochs, row_bytes, settings.seed)
    facts = settings.record() | {"characters": characters, "teacher": teacher and teacher.file}
    record = provenance("teach", **facts, base=base.file)
    model = pack_within(refit(student, dev), words, record, settings.max_size, importance)
    model.save(settings.output)
    if teacher:
        teacher.forget()
    agreement = held_out_score(model, [line.split() for line in held_out])
    return Teaching(characters, held_out_score(model, dev), agreement)


def _labelled_lines(
    settings: TeachSettings, student: CrfModel, teacher: Teacher | None
) -> tuple[list[list[str]], list[str]]:
    """Each text's lines to learn from, and the held-out lines of them all."""
    domains: list[list[str]] = []
    unseen: list[str] = []
    for text in read_texts(settings.texts, settings.encoding):
        # Raw text is taken as it stands, and labels may have any format of a corpus.
        sentences = sentences_of(text, "words" if teacher else settings.corpus_format)
        kept, held_out = split_off(sentences, settings.hold_out)
        if not kept:
            raise CrfsegError(f"{text.name}: the text is empty")
        if teacher is None:
            check_segmented([line.split() for line in kept[:HEAD_LINES]], text.name)
        if settings.per_file is not None:
            kept = least_sure(student, kept, settings.per_file)
        domains.append(list(teacher.label(kept)) if teacher else kept)
        unseen += teacher.label(held_out) if teacher else held_out
    if not any(domains):
        raise CrfsegError(f"no line fits within {settings.per_file} characters")
    return domains, unseen
