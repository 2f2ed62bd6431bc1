"""Collapses the weights of attributes into one row for each n-gram."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.crfsuite import Weights
from crfseg.crf.model import CrfModel
from crfseg.crf.packing import pack, unpack
from crfseg.crf.tables import Table, empty_table
from crfseg.features.classes import class_table
from crfseg.features.extraction import Column, Extraction, GramSet
from crfseg.features.grams import Channel, Grams
from crfseg.lattice import UNITS_PER_NAT, in_units, label_lanes, legal_transitions
from crfseg.modelfile import pack_words
from crfseg.text.folding import Folding


@dataclass(frozen=True)
class Draft:
    """A compiled model while its rows are floats and their n-grams are known."""

    tables: Sequence[Table]
    transitions: NDArray[np.float32]
    folding: Folding

    @classmethod
    def of(cls, model: CrfModel) -> "Draft":
        tables = [unpack(table, model.step) for table in model.tables]
        return cls(tables, (model.transitions / UNITS_PER_NAT).astype(np.float32), model.folding)

    def including(self, grams: Grams) -> "Draft":
        """With a row, zero if it is new, for each of these folded runs of characters."""
        size = grams.shape[1]
        others = [table for table in self.tables if not table.holds_runs_of(size)]
        own = next((table for table in self.tables if table.holds_runs_of(size)), empty_table(size))
        return replace(self, tables=[*others, own.including(grams)])

    def scaled(self, factor: float) -> "Draft":
        tables = [replace(table, rows=table.rows * np.float32(factor)) for table in self.tables]
        return Draft(tables, self.transitions * np.float32(factor), self.folding)

    def finish(self, words: Iterable[str] = ()) -> CrfModel:
        has_classes = any(table.channel is Channel.CLASSES for table in self.tables)
        tables, step = pack(self.tables)
        return CrfModel(
            tables=tables,
            step=step,
            transitions=in_units(self.transitions),
            folding=self.folding,
            classes=class_table() if has_classes else None,
            packed_words=pack_words(words),
            provenance={},
        )


def compile_weights(extraction: Extraction, weights: Weights, folding: Folding) -> Draft:
    """Any two segmentations differ by as much in the result as they do under the weights."""
    lanes = label_lanes(weights.attributes).astype(np.float32)
    tables = [_compile_table(gram_set, lanes) for gram_set in extraction.gram_sets]
    return Draft(tables, legal_transitions(weights.transitions).astype(np.float32), folding)


def _compile_table(gram_set: GramSet, lanes: NDArray[np.float32]) -> Table:
    # A template that reads from offset -2 speaks of the character two after its n-gram's start.
    firsts = [-2 * column.template.offsets[0] for column in gram_set.columns]
    start = min(firsts)
    rows = np.zeros((len(gram_set.grams), max(firsts) - start + 3), np.float32)
    for first, column in zip(firsts, gram_set.columns, strict=True):
        rows[:, first - start : first - start + 3] += _sum_attributes(column, lanes)
    return Table(
        gram_set.channel, gram_set.shape, start, gram_set.grams, rows, gram_set.frequencies
    )


def _sum_attributes(column: Column, lanes: NDArray[np.float32]) -> NDArray[np.float32]:
    attributes = column.attributes
    own = lanes[column.first_id : column.first_id + len(attributes.names)]
    own = np.concatenate([own, np.zeros((1, 3), np.float32)])  # what id -1 finds
    total = np.zeros((len(attributes.ids), 3), np.float32)
    for k, ids in enumerate(attributes.ids.T):
        total += own[ids] if attributes.values is None else own[ids] * attributes.values[:, [k]]
    return total
