"""`teach`: from a student, a teacher and raw text to a better CRF."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

from crfseg.corpus.formats import corpus_texts, training_sentences
from crfseg.jobs import job
from crfseg.lattice.held_out import held_out_score
from crfseg.modelfile.provenance import provenance
from crfseg.modelfile.words import pack_words
from crfseg.scoring.scores import Score
from crfseg.training.base_model import BaseModel
from crfseg.training.calibration import equal_parts, refit
from crfseg.training.distillation.labelling import Teacher, text_of, words_of
from crfseg.training.distillation.material import Gold, augmented_lines, labelled_lines, read_lists
from crfseg.training.distillation.settings import TeachSettings
from crfseg.training.distillation.student import balanced, train_and_prune, with_rows_for
from crfseg.training.float_model import FloatModel
from crfseg.training.pruning import pack_within

__all__ = ["Distillation", "TeachSettings", "teach"]

# A word of the teacher's joins the search vocabulary once it has occurred this often.
_MIN_VOCABULARY_COUNT = 5


@dataclass(frozen=True)
class Distillation:
    """The result of `teach`.

    `characters` counts those of the texts that were learnt from, and `augmented` the lines made
    from lists. `dev` is the score on the dev corpora, and `agreement` on the held-out lines.
    """

    characters: int
    dev: Score | None
    agreement: Score | None
    augmented: int = 0


@job(TeachSettings)
def teach(settings: TeachSettings) -> Distillation:
    """Distil a better model's segmentation of unlabelled text into a CRF.

    The teacher's work is kept in OUTPUT.labels until the end, so the same call resumes it.
    """
    base, gold, lists = BaseModel.open(settings.student), Gold.read(settings), read_lists(settings)
    devs = [
        list(training_sentences(text, settings.corpus_format))
        for text in corpus_texts(settings.dev, settings.encoding)
    ]
    teacher = None if settings.teacher is None else Teacher(settings.teacher, settings.labels)
    domains, held_out = labelled_lines(settings, base, teacher, gold)
    characters = sum(map(len, map(text_of, chain(*domains))))
    lines = balanced(domains) + balanced(gold.corpora) * settings.gold_weight
    made = augmented_lines(settings, lists, domains, gold)

    # Made-up names are no words to search for, so only the real lines are counted.
    counts = Counter(chain.from_iterable(map(words_of, lines)))
    common = (word for word, count in counts.items() if count >= _MIN_VOCABULARY_COUNT)
    words = {*base.model.words, *common, *chain.from_iterable(map(words_of, chain(*gold.corpora)))}
    lines += made
    student = with_rows_for(FloatModel.of(base.model).scaled(settings.trust), lines)
    row_bytes = settings.max_size * 1e6 - pack_words(sorted(words)).nbytes
    student, importance = train_and_prune(
        student, lines, settings.epochs, settings.gentle, row_bytes, settings.seed
    )

    facts = settings.record() | {"characters": characters, "teacher": teacher and teacher.file}
    record = provenance("teach", **facts, base=base.file)
    calibrated = refit(student, equal_parts(devs))
    model = pack_within(calibrated, words, record, settings.max_size, importance)
    replace(model, reranker=base.model.reranker).save(settings.output)
    if teacher:
        teacher.forget()
    agreement = held_out_score(model, [line.split() for line in held_out])
    return Distillation(characters, held_out_score(model, [*chain(*devs)]), agreement, len(made))
