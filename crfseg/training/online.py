"""The online trainer, which `train`, `teach` and `adapt` share."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus import Corpus
from crfseg.corpus.examples import Example
from crfseg.scoring.scores import score
from crfseg.text.gaps import CUT, Gaps, words_between
from crfseg.training._updates import Updater
from crfseg.training.batches import Batch, BatchEncoder
from crfseg.training.compiler import Block, compile_blocks
from crfseg.training.float_model import FloatModel


class OnlineTrainer:
    """A trainer that updates a model's rows after each sentence, from whole or partial labels.

    By default each table's own rows learn, so give the model a zero row for each n-gram that
    should. Given `blocks`, those learn instead, and the model's rows are their sums.
    """

    def __init__(self, model: FloatModel, blocks: Sequence[Block] | None = None) -> None:
        if blocks is None:
            blocks = [Block(number, it.start, it.rows) for number, it in enumerate(model.tables)]
        self._model, self._blocks = model, blocks
        self._offsets = np.cumsum([0, *(block.rows.size + len(block.rows) for block in blocks)])
        self.weights = np.ones(self._offsets[-1], np.float32)
        self.transitions = model.transitions.copy()
        for block, part in zip(blocks, self._parts(self.weights), strict=True):
            part[:, :-1] = block.rows
        self._encoder = BatchEncoder(model.tables, model.folding)
        self._layout = _layout(blocks, self._offsets, self._encoder.firsts)

    @property
    def blocks(self) -> list[Block]:
        """The blocks as they have learnt. Their rows are views of `weights`."""
        parts = zip(self._blocks, self._parts(self.weights), strict=True)
        return [replace(block, rows=part[:, :-1]) for block, part in parts]

    @property
    def float_model(self) -> FloatModel:
        tables = compile_blocks(self._model.tables, self.blocks)
        return FloatModel(tables, self.transitions.copy(), self._model.folding)

    def batch(self, examples: Sequence[Example]) -> Batch:
        return self._encoder.encode(examples)

    def adagrad_epoch(
        self, batch: Batch, rate: float, rng: np.random.Generator, margin: float = 0
    ) -> float:
        """One pass of AdaGrad on the likelihood of the labels, in a random order.

        The labels must win by `margin` nats for each wrong gap, which is known as softmax-margin.
        Returns the expected number of wrong gaps.
        """
        return self._updater(batch).adagrad_epoch(rng.permutation(len(batch)), rate, margin)

    def pa_epoch(
        self, batch: Batch, margin: float, max_step: float, limit: float, rng: np.random.Generator
    ) -> int:
        """One passive-aggressive pass, in a random order. See `Updater.pa_epoch`."""
        return self._updater(batch).pa_epoch(rng.permutation(len(batch)), margin, max_step, limit)

    def count_mistakes(self, batch: Batch) -> int:
        """How many labelled gaps the rows get wrong."""
        return self._updater(batch).pa_epoch(np.arange(len(batch)), 0, 0, np.inf)

    def best_gaps(self, batch: Batch) -> list[Gaps]:
        """How the rows would cut each sentence."""
        starts = batch.bounds + np.arange(len(batch.bounds))
        return np.split(self._updater(batch).best_gaps(), starts[1:])[:-1]

    def set_damping(self, damping: Sequence[float | NDArray[np.float64]]) -> None:
        """Make each row of each block so many times slower to be corrected."""
        for part, figures in zip(self._parts(self.weights), damping, strict=True):
            part[:, -1] = figures

    def importance(self, batches: Iterable[Batch]) -> list[NDArray[np.float64]]:
        """For each row of each block, the nats of loss that it saves on the batches."""
        importance = np.zeros_like(self.weights)
        for batch in batches:
            self._updater(batch).add_importance(importance)
        return [part[:, 0].astype(np.float64) for part in self._parts(importance)]

    def drop(self, keep: Sequence[NDArray[np.bool_]]) -> None:
        """Zero the other rows for good."""
        for part, kept in zip(self._parts(self.weights), keep, strict=True):
            part[~kept, :-1] = 0
            part[~kept, -1] = np.inf

    def _updater(self, batch: Batch) -> Updater:
        return Updater(self.weights, self.transitions, self._layout, batch)

    def _parts(self, flat: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        parts = zip(self._blocks, np.split(flat, self._offsets[1:])[:-1], strict=True)
        return [part.reshape(len(block.rows), block.rows.shape[1] + 1) for block, part in parts]


class DevSet:
    """A held-out corpus, on which a trainer's rows are scored as they learn."""

    def __init__(self, trainer: OnlineTrainer, gold: Corpus) -> None:
        self._trainer, self._gold = trainer, gold
        self.batch = trainer.batch(list(map(Example.of, gold)))

    def f1(self) -> float | None:
        """Word F, or None if there are no sentences."""
        if not self._gold:
            return None
        cuts = (gaps == CUT for gaps in self._trainer.best_gaps(self.batch))
        return score(self._gold, map(words_between, map("".join, self._gold), cuts)).f1


class _Layout(NamedTuple):
    """The way from an n-gram to its rows. Each of `slots` is a `Slot` of `_updates`."""

    first_grams: NDArray[np.intp]
    first_slots: NDArray[np.intp]
    slots: NDArray[np.intp]
    ids: NDArray[np.int32]


def _layout(
    blocks: Sequence[Block], offsets: NDArray[np.intp], first_grams: NDArray[np.intp]
) -> _Layout:
    """An n-gram's ids in all its blocks lie side by side, to be read in one miss of the cache."""
    slots: list[tuple[int, ...]] = []
    first_slots, ids = [0], [np.empty(0, np.int32)]
    for table in range(len(first_grams) - 1):
        own = [each for each in zip(blocks, offsets, strict=False) if each[0].table == table]
        shared = [block.ids for block, _ in own if block.ids is not None]
        at, stride = sum(map(len, ids)), sum(each.shape[1] for each in shared)
        for block, offset in own:
            where = block.start, block.rows.shape[1], offset
            if block.ids is None:
                slots.append((*where, 0, 0))
            else:
                slots += [(*where, at + k, stride) for k in range(block.ids.shape[1])]
                at += block.ids.shape[1]
        first_slots.append(len(slots))
        ids += [np.hstack(shared).ravel()] if shared else []
    return _Layout(
        first_grams,
        np.array(first_slots),
        np.array(slots, np.intp).reshape(-1, 5),
        np.concatenate(ids),
    )
