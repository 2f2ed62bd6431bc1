"""A CRF as training sees it, between the compiler and the packed file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.model import CrfModel
from crfseg.crf.packing import pack, unpack
from crfseg.crf.tables import Table, empty_table
from crfseg.lattice.labels import UNITS_PER_NAT, in_units
from crfseg.modelfile.words import pack_words
from crfseg.text.classes import class_table
from crfseg.text.folding import Folding
from crfseg.text.grams import Channel, Grams


@dataclass(frozen=True)
class FloatModel:
    """A compiled model while its rows are floats and their n-grams are known."""

    tables: Sequence[Table]
    transitions: NDArray[np.float32]
    folding: Folding

    @classmethod
    def of(cls, model: CrfModel) -> "FloatModel":
        tables = [unpack(table, model.step) for table in model.tables]
        return cls(tables, (model.transitions / UNITS_PER_NAT).astype(np.float32), model.folding)

    def including(self, grams: Grams) -> "FloatModel":
        """The model with a row, zero if it is new, for each of these folded n-grams."""
        size = grams.shape[1]
        others = [table for table in self.tables if not table.holds_ngrams_of(size)]
        own = next(
            (table for table in self.tables if table.holds_ngrams_of(size)), empty_table(size)
        )
        return replace(self, tables=[*others, own.including(grams)])

    def scaled(self, factor: float) -> "FloatModel":
        tables = [replace(table, rows=table.rows * np.float32(factor)) for table in self.tables]
        return FloatModel(tables, self.transitions * np.float32(factor), self.folding)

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
