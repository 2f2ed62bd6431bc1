"""Dropping the rows that matter least, until a model fits a size."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.compiler import Draft
from crfseg.crf.packing import bytes_per_row
from crfseg.crf.tables import Table

# For each table, a figure for each row.
Worths = Sequence[NDArray[np.float64]]


def usual_worth(table: Table) -> NDArray[np.float64]:
    """How much each row adds to the scores of a typical text."""
    worth: NDArray[np.float64] = table.frequencies * np.abs(table.rows).sum(axis=1)
    return worth


def affordable(draft: Draft, size: float, worths: Worths) -> list[NDArray[np.bool_]]:
    """For each table, which rows are among the `size` bytes of them with the most worth a byte."""
    counts = [len(table.rows) for table in draft.tables]
    costs = np.repeat([bytes_per_row(table) for table in draft.tables], counts)
    order = np.argsort(-np.concatenate(worths) / costs, kind="stable")
    keep = np.zeros(len(costs), bool)
    keep[order[costs[order].cumsum() <= size]] = True
    return np.split(keep, np.cumsum(counts)[:-1])


def prune(draft: Draft, size: float, worths: Worths | None = None) -> Draft:
    keep = affordable(draft, size, worths or [usual_worth(table) for table in draft.tables])
    return replace(draft, tables=list(map(Table.select, draft.tables, keep)))
