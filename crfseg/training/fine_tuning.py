"""Fine-tuning a finished CRF on a few corrected sentences."""

from collections.abc import Sequence

import numpy as np

from crfseg.corpus import Corpus
from crfseg.corpus.examples import Example
from crfseg.crf.tables import Table
from crfseg.errors import CrfsegError
from crfseg.support.progress import progress
from crfseg.text.grams import Channel, PaddedText
from crfseg.training.base_model import BaseModel
from crfseg.training.batches import Batch
from crfseg.training.float_model import FloatModel
from crfseg.training.iteration import Iteration, OnIteration
from crfseg.training.online import DevSet, OnlineTrainer

MIN_CHARACTERS = 1000
EPOCHS = 8
# In nats. A wide margin carries a correction over to other words, which pays if the corpus has a
# standard of its own and costs if it has the base's. So held-out sentences choose.
MARGINS = (2.0, 3.5, 5.0)

_MAX_STEP = 0.2
# By the length of an n-gram. One character is shared with much other text, and four with none.
_DAMPING = {1: 4.0, 2: 1.0, 3: 2.0, 4: 8.0}
_FOLDS = 4
_TRIAL_SENTENCES = 2000


def fine_tune(
    base: BaseModel,
    examples: Sequence[Example],
    dev: Corpus,
    epochs: int,
    seed: int,
    on_iteration: OnIteration,
) -> tuple[FloatModel, float]:
    """The base's rows after learning from the examples, and the margin that they learnt with."""
    texts = [example.text for example in examples]
    if (characters := sum(map(len, texts))) < MIN_CHARACTERS:
        raise CrfsegError(
            f"too little text to fine-tune on: {characters:,} characters, where at least "
            f"{MIN_CHARACTERS:,} are needed; to add a few words, adapt the model to a list of them"
        )
    float_model = FloatModel.of(base.model)
    padded = PaddedText(texts, float_model.folding)
    for size in _DAMPING:
        float_model = float_model.including(padded.grams(Channel.CHARS, range(size))[padded.places])
    trainer = OnlineTrainer(float_model)
    trainer.set_damping([_damping(table) for table in float_model.tables])
    start = trainer.weights.copy()
    whole, dev_set = trainer.batch(examples), DevSet(trainer, dev)

    def learn(training: Batch, margin: float, *, reporting: bool = False) -> None:
        trainer.weights[:] = start
        rng = np.random.default_rng(seed)
        for number in range(1, epochs + 1):
            wrong = trainer.pa_epoch(training, margin, _MAX_STEP, base.limit, rng)
            if reporting:
                on_iteration(Iteration(number, wrong, dev_f1=dev_set.f1()))
            if not wrong:
                break

    trials = [(whole, dev_set.batch)] if dev else _folds(trainer, examples)
    mistakes = dict.fromkeys(MARGINS, 0)
    for training, held_out in progress(trials, desc="choosing a margin", unit="trial"):
        for margin in MARGINS:
            learn(training, margin)
            mistakes[margin] += trainer.count_mistakes(held_out)
    margin = min(MARGINS, key=mistakes.__getitem__)
    learn(whole, margin, reporting=True)
    return trainer.float_model, margin


def _damping(table: Table) -> float:
    size = len(table.shape)
    return _DAMPING.get(size, np.inf) if table.holds_ngrams_of(size) else np.inf


def _folds(trainer: OnlineTrainer, examples: Sequence[Example]) -> list[tuple[Batch, Batch]]:
    """Sentences to learn from, and others to check on: neighbours would share too many words."""
    some = list(examples[:: len(examples) // _TRIAL_SENTENCES + 1])
    bounds = [(len(some) * k // _FOLDS, len(some) * (k + 1) // _FOLDS) for k in range(_FOLDS)]
    folds = [(some[:start] + some[end:], some[start:end]) for start, end in bounds]
    return [(trainer.batch(rest), trainer.batch(fold)) for rest, fold in folds if rest and fold]
