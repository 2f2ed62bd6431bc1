"""A float model whose rows go on learning from segmented text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crfseg.crf import hashing
from crfseg.crf.packing import perfect_hash
from crfseg.crf.tables import Table
from crfseg.text.folding import code_points
from crfseg.text.grams import MARGIN, PaddedText, keys_of
from crfseg.training._updates import Updater
from crfseg.training.float_model import FloatModel


@dataclass(frozen=True)
class Batch:
    """Sentences as `_updates` reads them. Sentence `s` has the uses from `use_bounds[s]`."""

    rows: NDArray[np.int32]
    lanes: NDArray[np.int32]
    widths: NDArray[np.uint8]
    use_bounds: NDArray[np.intp]
    bounds: NDArray[np.intp]
    cuts: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.bounds) - 1


class OnlineTrainer:
    """Trains the rows that a model has: give it a zero row for each n-gram that should learn."""

    def __init__(self, model: FloatModel) -> None:
        self._model, tables = model, model.tables
        sizes = [table.rows.size + len(table.rows) for table in tables]
        self._offsets = np.cumsum([0, *sizes]).tolist()
        self.weights = np.ones(sum(sizes), np.float32)
        self.transitions = model.transitions.copy()
        for table, block in zip(tables, self._blocks(self.weights), strict=True):
            block[:, :-1] = table.rows
        self._finders = [_Finder(*each) for each in zip(tables, self._offsets, strict=False)]

    @property
    def float_model(self) -> FloatModel:
        blocks = zip(self._model.tables, self._blocks(self.weights), strict=True)
        tables = [replace(table, rows=block[:, :-1].copy()) for table, block in blocks]
        return FloatModel(tables, self.transitions.copy(), self._model.folding)

    def batch(self, lines: Sequence[str]) -> Batch:
        """From non-empty lines whose words are separated by single spaces."""
        padded = PaddedText([line.replace(" ", "") for line in lines], self._model.folding)
        is_space = code_points(f" {' '.join(lines)} .") == ord(" ")
        cuts = is_space[:-1][~is_space[1:]]

        # Each place belongs to the nearest sentence, and counts lanes from that one's start.
        starts = padded.places[padded.bounds[:-1]]
        owned = np.diff([0, *(starts[1:] - MARGIN // 2), len(padded.chars)])
        lane = 2 * (np.arange(len(padded.chars)) - starts.repeat(owned)).astype(np.int32)
        lanes_left = 2 * np.diff(padded.bounds).astype(np.int32).repeat(owned) - lane

        tables = self._model.tables
        found = np.empty((len(tables), len(lane)), np.int32)
        for table, finder, rows in zip(tables, self._finders, found, strict=True):
            rows[:] = finder.rows(keys_of(padded.grams(table.channel, table.shape)))
            rows[(lane + table.start + table.rows.shape[1] <= 0) | (table.start >= lanes_left)] = -1
        places, numbers = np.nonzero(found.T >= 0)
        return Batch(
            rows=found[numbers, places],
            lanes=lane[places] + np.array([table.start for table in tables], np.int32)[numbers],
            widths=np.array([table.rows.shape[1] for table in tables], np.uint8)[numbers],
            use_bounds=np.searchsorted(places, np.cumsum([0, *owned])),
            bounds=padded.bounds,
            cuts=cuts,
        )

    def adagrad_epoch(self, batch: Batch, rate: float, rng: np.random.Generator) -> None:
        """One pass of gradient descent, in a random order."""
        Updater(self.weights, self.transitions, batch).adagrad_epoch(
            rng.permutation(len(batch)), rate
        )

    def pa_epoch(
        self, batch: Batch, margin: float, max_step: float, limit: float, rng: np.random.Generator
    ) -> int:
        """One passive-aggressive pass, in a random order. See `Updater.pa_epoch`."""
        order = rng.permutation(len(batch))
        return Updater(self.weights, self.transitions, batch).pa_epoch(
            order, margin, max_step, limit
        )

    def count_mistakes(self, batch: Batch) -> int:
        """How many gaps the rows get wrong."""
        order = np.arange(len(batch))
        return Updater(self.weights, self.transitions, batch).pa_epoch(order, 0, 0, np.inf)

    def set_damping(self, damping: Sequence[float | NDArray[np.float64]]) -> None:
        """Make each row of each table so many times slower to be corrected."""
        for block, figures in zip(self._blocks(self.weights), damping, strict=True):
            block[:, -1] = figures

    def importance(self, batches: Iterable[Batch]) -> list[NDArray[np.float64]]:
        """For each row of each table, the nats of loss that it saves on the batches."""
        importance = np.zeros_like(self.weights)
        for batch in batches:
            Updater(self.weights, self.transitions, batch).add_importance(importance)
        return [block[:, 0].astype(np.float64) for block in self._blocks(importance)]

    def drop(self, keep: Sequence[NDArray[np.bool_]]) -> None:
        """Zero the other rows for good."""
        for block, kept in zip(self._blocks(self.weights), keep, strict=True):
            block[~kept, :-1] = 0
            block[~kept, -1] = np.inf

    def _blocks(self, flat: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        parts = zip(self._model.tables, np.split(flat, self._offsets[1:-1]), strict=True)
        return [part.reshape(len(table.rows), table.rows.shape[1] + 1) for table, part in parts]


class _Finder:
    """From keys to where their rows lie. A binary search would take five times as long."""

    def __init__(self, table: Table, offset: int) -> None:
        self._pilots, slot_count = perfect_hash(table.keys)
        slots = hashing.locate(table.keys, self._pilots, slot_count)
        self._keys = np.zeros(slot_count, np.uint64)
        self._rows = np.full(slot_count, -1, np.int32)
        self._keys[slots] = table.keys
        self._rows[slots] = offset + np.arange(len(slots)) * (table.rows.shape[1] + 1)

    def rows(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        slots = hashing.locate(keys, self._pilots, len(self._keys))
        return np.where(self._keys[slots] == keys, self._rows[slots], np.int32(-1))
