"""Dropping the rows that matter least, until a model fits a size."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.model import CrfModel
from crfseg.crf.packing import bytes_per_row
from crfseg.crf.tables import Table
from crfseg.errors import CrfsegError
from crfseg.training.float_model import FloatModel

# For each table, a figure for each row.
Importance = Sequence[NDArray[np.float64]]


def typical_importance(table: Table) -> NDArray[np.float64]:
    """How much each row adds to the scores of a typical text."""
    importance: NDArray[np.float64] = table.frequencies * np.abs(table.rows).sum(axis=1)
    return importance


def rows_within_budget(
    model: FloatModel, size: float, importance: Importance
) -> list[NDArray[np.bool_]]:
    """For each table, which rows fit in `size` bytes, taking the most important a byte first."""
    counts = [len(table.rows) for table in model.tables]
    costs = np.repeat([bytes_per_row(table) for table in model.tables], counts)
    order = np.argsort(-np.concatenate(importance) / costs, kind="stable")
    keep = np.zeros(len(costs), bool)
    keep[order[costs[order].cumsum() <= size]] = True
    return np.split(keep, np.cumsum(counts)[:-1])


def prune(model: FloatModel, size: float, importance: Importance | None = None) -> FloatModel:
    keep = rows_within_budget(
        model, size, importance or [typical_importance(table) for table in model.tables]
    )
    return replace(model, tables=list(map(Table.select, model.tables, keep)))


def pack_within(
    model: FloatModel,
    words: Iterable[str],
    provenance: dict[str, Any],
    max_size: float | None = None,
    importance: Importance | None = None,
) -> CrfModel:
    """Pack a float model into at most `max_size` megabytes."""
    packed = model.finish(sorted({word for word in set(words) if len(word) > 1}))
    limit = float("inf") if max_size is None else max_size * 1e6
    budget = limit - packed.packed_words.nbytes
    # The first guess leaves out the header, and the rows that only open a gate.
    while packed.size > limit:
        if budget <= 0:
            raise CrfsegError(f"the model's word list alone takes more than {max_size:g} MB")
        packed = replace(
            prune(model, budget, importance).finish(), packed_words=packed.packed_words
        )
        budget -= (packed.size - limit) * 1.1 + 1000
    return replace(packed, provenance=provenance)
