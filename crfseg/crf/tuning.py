"""Fine-tuning a finished CRF on a few corrected sentences."""

from collections.abc import Sequence

import numpy as np

from crfseg.crf.base import Base
from crfseg.crf.calibration import Sentences
from crfseg.crf.compiler import Draft
from crfseg.crf.learner import Learner, Lesson
from crfseg.crf.tables import Table
from crfseg.errors import CrfsegError
from crfseg.features.grams import Channel, Strip
from crfseg.progress import progress

MIN_CHARACTERS = 1000
EPOCHS = 8
# In nats. A wide margin carries a correction over to other words, which pays if the corpus has a
# standard of its own and costs if it has the base's. So held-out sentences choose.
MARGINS = (2.0, 3.5, 5.0)

_LONGEST_STEP = 0.2
# By the length of an n-gram. One character is shared with much other text, and four with none.
_STIFFNESS = {1: 4.0, 2: 1.0, 3: 2.0, 4: 8.0}
_FOLDS = 4
_TRIAL_SENTENCES = 2000


def fine_tune(
    base: Base, corpus: Sentences, dev: Sentences, epochs: int, seed: int
) -> tuple[Draft, float]:
    """The base's rows after learning from the corpus, and the margin that they learnt with."""
    texts = ["".join(words) for words in corpus]
    if (characters := sum(map(len, texts))) < MIN_CHARACTERS:
        raise CrfsegError(
            f"too little text to fine-tune on: {characters:,} characters, where at least "
            f"{MIN_CHARACTERS:,} are needed; to add a few words, use `adapt --words`"
        )
    draft = Draft.of(base.model)
    strip = Strip(texts, draft.folding)
    for size in _STIFFNESS:
        draft = draft.including(strip.grams(Channel.CHARS, range(size))[strip.places])
    learner = Learner(draft)
    learner.stiffen([_stiffness(table) for table in draft.tables])
    start = learner.weights.copy()

    def lesson(sentences: Sentences) -> Lesson:
        return learner.lesson([" ".join(words) for words in sentences])

    def learn(taught: Lesson, margin: float) -> None:
        learner.weights[:] = start
        rng = np.random.default_rng(seed)
        for _ in range(epochs):
            if not learner.correct(taught, margin, _LONGEST_STEP, base.limit, rng):
                break

    mistakes = dict.fromkeys(MARGINS, 0)
    for taught, held_out in progress(_trials(corpus, dev), desc="choosing a margin", unit="trial"):
        study, exam = lesson(taught), lesson(held_out)
        for margin in MARGINS:
            learn(study, margin)
            mistakes[margin] += learner.count_mistakes(exam)
    margin = min(MARGINS, key=mistakes.__getitem__)
    learn(lesson(corpus), margin)
    return learner.draft, margin


def _stiffness(table: Table) -> float:
    size = len(table.shape)
    return _STIFFNESS.get(size, np.inf) if table.holds_runs_of(size) else np.inf


def _trials(corpus: Sentences, dev: Sentences) -> Sequence[tuple[Sentences, Sentences]]:
    """Sentences to learn from, and others to check on: neighbours would share too many words."""
    if dev:
        return [(corpus, dev)]
    some = list(corpus[:: len(corpus) // _TRIAL_SENTENCES + 1])
    bounds = [(len(some) * k // _FOLDS, len(some) * (k + 1) // _FOLDS) for k in range(_FOLDS)]
    trials = [(some[:start] + some[end:], some[start:end]) for start, end in bounds]
    return [trial for trial in trials if all(trial)]
