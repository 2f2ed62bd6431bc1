"""`teach`: from a student, a teacher and raw text to a better CRF."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from crfseg.corpus.atomic import check_outputs
from crfseg.corpus.files import StrPath, readable_paths
from crfseg.corpus.formats import HEAD_LINES, check_segmented, read_corpus, read_training_corpus
from crfseg.crf.calibration import refit
from crfseg.crf.compiler import Draft
from crfseg.crf.model import CrfModel
from crfseg.crf.training import dev_score, finish
from crfseg.errors import CrfsegError
from crfseg.evaluation.scores import Score
from crfseg.modelfile import pack_words
from crfseg.models import load_model
from crfseg.teaching.labelling import Teacher, count_characters, least_sure, split_off
from crfseg.teaching.lessons import balanced, study, with_rows_for

# A word of the teacher's joins the search vocabulary once it has occurred this often.
_MIN_VOCABULARY_COUNT = 5


@dataclass(frozen=True)
class Teaching:
    """`agreement` scores the model against the teacher, on the held-out lines."""

    characters: int
    dev: Score | None
    agreement: Score | None


def teach(
    texts: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    student: StrPath | None = None,
    teacher: StrPath | None = None,
    gold: StrPath | Iterable[StrPath] = (),
    gold_weight: int = 2,
    dev: StrPath | None = None,
    per_file: int | None = None,
    hold_out: int | None = None,
    trust: float = 1,
    epochs: int = 2,
    max_size: float = 25,
    seed: int = 0,
    encoding: str | None = None,
) -> Teaching:
    """Train the student's rows on the teacher's segmentation of `texts`, and on gold corpora.

    Without a `teacher`, the texts are its output: they are already segmented. Of each, the
    `per_file` characters that the student is least sure of are used, but never every `hold_out`-th
    line. The student's scores start out multiplied by `trust`. The same call resumes the teacher's
    work from `output`.labels, which goes at the end.
    """
    paths, gold = readable_paths(texts), readable_paths(gold)
    if not min(max_size, gold_weight, epochs, per_file or 1) >= 1 or (hold_out or 2) < 2:
        raise CrfsegError("weights, epochs and sizes start at 1, and the hold-out at 2")
    if seed < 0:
        raise CrfsegError(f"the seed must not be negative, but is {seed}")
    if not 0 <= trust <= 1:
        raise CrfsegError(f"trust must be from 0 to 1, not {trust}")
    check_outputs([output], [*paths, *gold, dev, teacher, student])
    start = load_model(student)
    if not isinstance(start, CrfModel):
        raise CrfsegError(f"{student}: the student must be a CRF")
    corpus = read_training_corpus(gold, encoding) if gold else []
    dev_corpus = [] if dev is None else read_training_corpus(dev, encoding)
    labeller = None if teacher is None else Teacher(teacher, Path(f"{output}.labels"))

    domains: list[list[str]] = []
    unseen: list[str] = []
    for path in paths:
        # Raw text is taken as it stands, and labels may have any format of a corpus.
        sentences = read_corpus(path, encoding, "words" if labeller else None)
        kept, held_out = split_off(sentences, hold_out)
        if not kept:
            raise CrfsegError(f"{path}: the text is empty")
        if labeller is None:
            check_segmented([line.split() for line in kept[:HEAD_LINES]], path)
        if per_file is not None:
            kept = least_sure(start, kept, per_file)
        domains.append(list(labeller.label(kept)) if labeller else kept)
        unseen += labeller.label(held_out) if labeller else held_out
    if not any(domains):
        raise CrfsegError(f"no line fits within {per_file} characters")
    characters = sum(map(count_characters, chain(*domains)))
    lines = balanced(domains) + [" ".join(words) for words in corpus] * gold_weight

    counts = Counter(chain.from_iterable(map(str.split, lines)))
    common = (word for word, count in counts.items() if count >= _MIN_VOCABULARY_COUNT)
    words = {*start.words, *common, *chain(*corpus)}
    draft = with_rows_for(Draft.of(start).scaled(trust), lines, counts)
    row_bytes = max_size * 1e6 - pack_words(sorted(words)).nbytes
    draft, worths = study(draft, lines, epochs, row_bytes, seed)
    provenance = {
        **start.provenance,
        "taught": {
            "teacher": teacher and Path(teacher).name,
            "texts": [Path(path).name for path in paths],
            "characters": characters,
            "gold": [Path(path).name for path in gold],
            "gold_weight": gold_weight,
            "hold_out": hold_out,
            "trust": trust,
            "epochs": epochs,
            "seed": seed,
        },
    }
    model = finish(refit(draft, dev_corpus), words, provenance, max_size, worths)
    model.save(output)
    if labeller:
        labeller.forget()
    agreement = dev_score(model, [line.split() for line in unseen])
    return Teaching(characters, dev_score(model, dev_corpus), agreement)
