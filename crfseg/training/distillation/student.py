"""The student's part: new rows for what the text holds, gradient descent, and pruning."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cluster_tools import count_chunks, encode
from crfseg.support.progress import progress
from crfseg.text.folding import code_points
from crfseg.text.grams import MAX_SIZE
from crfseg.training.float_model import FloatModel
from crfseg.training.online import Batch, OnlineTrainer
from crfseg.training.pruning import Importance, rows_within_budget

# How often an n-gram of each size, and a longer word, must occur to get a row.
_MIN_COUNTS = {1: 1, 2: 2, 3: 4}
_MIN_WORD_COUNT = 2
_MAX_REPEATS = 4
_LINES_PER_BATCH = 4000
_RATE = 0.7
_RATE_AFTER_PRUNING = 0.3
# A row that the text never needed, such as a listed idiom's, is worth this much of its size.
_IMPORTANCE_OF_SIZE = 0.2


def balanced(domains: Sequence[list[str]]) -> list[str]:
    """All the lines. A domain a quarter the size of the largest comes twice, and so on."""
    sizes = np.array([sum(map(len, lines)) for lines in domains]).clip(1)
    repeats = np.sqrt(sizes.max() / sizes).round().clip(max=_MAX_REPEATS).astype(int).tolist()
    return [line for lines, times in zip(domains, repeats, strict=True) for line in lines * times]


def with_rows_for(model: FloatModel, lines: Sequence[str], words: Counter[str]) -> FloatModel:
    text = encode(model.folding.fold(line.replace(" ", "")) for line in lines)
    for size, least in _MIN_COUNTS.items():
        chunks = count_chunks(text, size)
        model = model.including(chunks.grams()[chunks.counts >= least])
    repeated = (word for word, count in words.items() if count >= _MIN_WORD_COUNT)
    # The rules keep Latin words and numbers whole, and a row for them would only cost time.
    common = [word for word in map(model.folding.fold, repeated) if not word.isascii()]
    for size in range(len(_MIN_COUNTS) + 1, MAX_SIZE + 1):
        joined = "".join(word for word in common if len(word) == size)
        model = model.including(code_points(joined).reshape(-1, size))
    return replace(model, tables=[table for table in model.tables if len(table.rows)])


def train_and_prune(
    model: FloatModel, lines: Sequence[str], epochs: int, row_bytes: float, seed: int
) -> tuple[FloatModel, Importance]:
    """Learn, prune to `row_bytes`, and let the rows that are left make up for the others."""
    rng = np.random.default_rng(seed)
    trainer = OnlineTrainer(model)
    order = rng.permutation(len(lines))
    parts = np.array_split(order, len(lines) // _LINES_PER_BATCH + 1)
    batches = [trainer.batch([lines[i] for i in part]) for part in progress(parts, desc="reading")]
    _run_epochs(trainer, batches, epochs, _RATE, rng)

    model = trainer.float_model
    saved = trainer.importance(progress(batches, desc="ranking rows"))
    importance = [
        loss + _IMPORTANCE_OF_SIZE * np.abs(table.rows).sum(axis=1)
        for loss, table in zip(saved, model.tables, strict=True)
    ]
    keep = rows_within_budget(model, row_bytes, importance)
    if not all(kept.all() for kept in keep):
        trainer.drop(keep)
        _run_epochs(trainer, batches, 1, _RATE_AFTER_PRUNING, rng)
    return trainer.float_model, importance


def _run_epochs(
    trainer: OnlineTrainer,
    batches: Sequence[Batch],
    epochs: int,
    rate: float,
    rng: np.random.Generator,
) -> None:
    """At `rate` for half of the way, then falling to zero."""
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(epochs)])
    for done, number in enumerate(progress(order, desc="learning")):
        trainer.adagrad_epoch(batches[number], rate * min(1, 2 - 2 * done / len(order)), rng)
