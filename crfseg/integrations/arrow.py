"""Cutting whole columns at once, as Arrow, pandas, Polars and Parquet hold them."""

import sys
from typing import Any

import numpy as np

from crfseg.errors import CrfsegError
from crfseg.models import ModelSource
from crfseg.pipeline.arrow import cut_column, pa
from crfseg.segmenter import Segmenter, as_segmenter


def cut(column: Any, segmenter: ModelSource = None, threads: int | None = None) -> Any:
    """`Segmenter.cut` of each row, as a column of lists of the same kind as `column`.

    Args:
        column: Strings, as a `pyarrow.Array` or `ChunkedArray`, or a `Series` of pandas or Polars.
            A missing value stays missing.
        segmenter: A segmenter, or the path of a model. By default the bundled model.
        threads: By default one for each core.
    """
    segmenter = as_segmenter(segmenter)
    if isinstance(column, pa.ChunkedArray):
        return cut_column(column, segmenter, threads)
    if isinstance(column, pa.Array):
        words = cut_column(pa.chunked_array([column]), segmenter, threads)
        return words.chunk(0) if words.num_chunks else pa.array([], words.type)
    if _is_series(column, "polars"):
        return type(column)(column.name, cut(column.to_arrow(), segmenter, threads))
    if _is_series(column, "pandas"):
        return _cut_pandas(column, segmenter, threads)
    raise CrfsegError(
        f"expected an Arrow array or a Series of pandas or Polars, not {type(column).__name__}"
    )


def _cut_pandas(column: Any, segmenter: Segmenter, threads: int | None) -> Any:
    """A column of Python's lists, which are the only ones that all of pandas handles."""
    try:
        rows = segmenter.cut_batch(column.to_numpy(object), threads)
    except TypeError as error:
        raise CrfsegError(f"expected a column of strings: {error}") from error
    words = np.fromiter(rows, object, len(rows))
    return sys.modules["pandas"].Series(words, column.index, object, column.name, copy=False)


def _is_series(column: Any, library: str) -> bool:
    return library in sys.modules and isinstance(column, sys.modules[library].Series)
