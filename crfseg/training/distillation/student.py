"""The student's part: new rows for what the text holds, gradient descent, and pruning."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cluster_tools import Work, count_chunks, encode
from crfseg.crf.tables import Table
from crfseg.support.machine import usable_cores
from crfseg.support.progress import progress
from crfseg.text.folding import code_points
from crfseg.text.grams import MAX_SIZE
from crfseg.training.distillation.labelling import Line, example_of, text_of, words_of
from crfseg.training.float_model import FloatModel
from crfseg.training.online import OnlineTrainer
from crfseg.training.pruning import Importance, rows_within_budget

# How often an n-gram of each size, and a longer word, must occur to get a row.
_MIN_COUNTS = {1: 1, 2: 2, 3: 4}
_MIN_WORD_COUNT = 2
_MAX_REPEATS = 4
_LINES_PER_BATCH = 4000
_SLOWING_AFTER_PRUNING = 3 / 7
# The learning rate, and how much of its size a row is worth if the text never needed it, as a
# listed idiom's may be.
_FREE, _GENTLE = (0.7, 0.2), (0.35, 0.5)
# By the length of an n-gram. A character's row decides much text that the labels do not cover.
_DAMPING, _LEAST_DAMPING = {1: 30.0, 2: 4.0}, 2.0


def balanced(domains: Sequence[list[Line]]) -> list[Line]:
    """All the lines. A domain a quarter the size of the largest comes twice, and so on."""
    sizes = np.array([sum(map(len, map(text_of, lines))) for lines in domains]).clip(1)
    repeats = (
        np.sqrt(sizes.max(initial=1) / sizes).round().clip(max=_MAX_REPEATS).astype(int).tolist()
    )
    return [line for lines, times in zip(domains, repeats, strict=True) for line in lines * times]


def with_rows_for(model: FloatModel, lines: Sequence[Line]) -> FloatModel:
    text = encode(model.folding.fold(text_of(line)) for line in lines)
    for size, least in _MIN_COUNTS.items():
        chunks = count_chunks(text, size, Work(usable_cores()))
        model = model.including(chunks.grams()[chunks.counts >= least])
    words = Counter(
        word for line in lines for word in words_of(line) if len(word) > len(_MIN_COUNTS)
    )
    repeated = (word for word, count in words.items() if count >= _MIN_WORD_COUNT)
    # The rules keep Latin words and numbers whole, and a row for them would only cost time.
    common = [word for word in map(model.folding.fold, repeated) if not word.isascii()]
    for size in range(len(_MIN_COUNTS) + 1, MAX_SIZE + 1):
        joined = "".join(word for word in common if len(word) == size)
        model = model.including(code_points(joined).reshape(-1, size))
    return replace(model, tables=[table for table in model.tables if len(table.rows)])


def train_and_prune(
    model: FloatModel, lines: Sequence[Line], epochs: int, gentle: bool, row_bytes: float, seed: int
) -> tuple[FloatModel, Importance]:
    """Learn, prune to `row_bytes`, and let the rows that are left make up for the others.

    If `gentle`, what the model knows changes slowly, and its transitions not at all.
    """
    rate, importance_of_size = _GENTLE if gentle else _FREE
    rng = np.random.default_rng(seed)
    trainer = OnlineTrainer(model)
    if gentle:
        trainer.set_damping([_damping(table) for table in model.tables])
    parts = np.array_split(rng.permutation(len(lines)), len(lines) // _LINES_PER_BATCH + 1)
    batches = [
        trainer.batch([example_of(lines[i]) for i in part])
        for part in progress(parts, desc="reading")
    ]

    def learn(epochs: int, rate: float) -> None:
        """Train at `rate` for half of the way, then falling to zero."""
        order = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
        for done, number in enumerate(progress(order, desc="learning")):
            trainer.adagrad_epoch(batches[number], rate * min(1, 2 - 2 * done / len(order)), rng)
            if gentle:
                trainer.transitions[:] = model.transitions

    learn(epochs, rate)
    learnt = trainer.float_model
    saved = trainer.importance(progress(batches, desc="ranking rows"))
    importance = [
        loss + importance_of_size * np.abs(table.rows).sum(axis=1)
        for loss, table in zip(saved, learnt.tables, strict=True)
    ]
    keep = rows_within_budget(learnt, row_bytes, importance)
    if not all(kept.all() for kept in keep):
        trainer.drop(keep)
        learn(1, rate * _SLOWING_AFTER_PRUNING)
    return trainer.float_model, importance


def _damping(table: Table) -> NDArray[np.float64]:
    """A new row is not damped."""
    return np.where(table.rows.any(axis=1), _DAMPING.get(len(table.shape), _LEAST_DAMPING), 1.0)
