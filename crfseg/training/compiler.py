"""Collapses the weights of attributes into one row for each n-gram."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.tables import Table
from crfseg.features.gram_sets import Column, GramSet
from crfseg.features.templates import FeatureTemplate
from crfseg.training.calibration import TYPICAL_NATS
from crfseg.training.float_model import FloatModel


@dataclass(frozen=True)
class Block:
    """Rows of weights that the n-grams of one table add to its lanes from `start`.

    N-gram `g` adds `rows[ids[g, k]]` times `values[g, k]` for each `k`, as in `Attributes`.
    Without `ids` it has row `g` to itself.
    """

    table: int
    start: int
    rows: NDArray[np.float32]
    ids: NDArray[np.int32] | None = None
    values: NDArray[np.float32] | None = None


@dataclass(frozen=True)
class Fit:
    """An algorithm's result: the model, and the three lanes of each template's attributes.

    `nats` is how strong a gap's score on the corpus should be, at the median, for true odds.
    """

    model: FloatModel
    lanes: list[tuple[Column, NDArray[np.float32]]]
    nats: float = TYPICAL_NATS


def first_lane(template: FeatureTemplate) -> int:
    """Where a template's three lanes start: a cut before, a word by itself, and a cut after."""
    # A template that reads from offset -2 speaks of the character two after its n-gram's start.
    return -2 * template.offsets[0]


def blank_table(gram_set: GramSet) -> Table:
    """A table with a zero row for each n-gram, wide enough for all the templates."""
    firsts = [first_lane(column.template) for column in gram_set.columns]
    rows = np.zeros((len(gram_set.grams), max(firsts) - min(firsts) + 3), np.float32)
    return Table(
        gram_set.channel, gram_set.shape, min(firsts), gram_set.grams, rows, gram_set.frequencies
    )


def compile_blocks(tables: Sequence[Table], blocks: Sequence[Block]) -> list[Table]:
    """The tables, with the sums of the blocks in place of their rows."""
    compiled = [replace(table, rows=np.zeros(table.rows.shape, np.float32)) for table in tables]
    for block in blocks:
        table = compiled[block.table]
        lanes = table.rows[:, block.start - table.start :][:, : block.rows.shape[1]]
        if block.ids is None:
            lanes += block.rows
            continue
        rows = np.pad(block.rows, [(0, 1), (0, 0)])  # what id -1 finds
        for k, ids in enumerate(block.ids.T):
            found = rows.take(ids, axis=0)
            lanes += found if block.values is None else found * block.values[:, [k]]
    return compiled
