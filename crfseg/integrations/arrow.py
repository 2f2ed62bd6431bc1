"""Cutting whole columns at once, as Arrow, pandas, Polars and Parquet hold them."""

import sys
from typing import Any

import numpy as np

from crfseg.errors import CrfsegError
from crfseg.models import ModelSource
from crfseg.pipeline.arrow import analyse_column, cut_column, pa
from crfseg.search import Analyzer
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.text.values import missing_places


def cut(column: Any, segmenter: ModelSource | Analyzer = None, threads: int | None = None) -> Any:
    """`Segmenter.cut` of each row, as a column of lists of the same kind as `column`.

    Args:
        column: Strings, as a `pyarrow.Array` or `ChunkedArray`, or a `Series` of pandas or Polars.
            A missing value stays missing.
        segmenter: A segmenter, or the path of a model. By default the bundled model.
            An `Analyzer` gives its terms in place of the words, on one thread.
        threads: By default one for each core.
    """
    if not isinstance(segmenter, Analyzer):
        segmenter = as_segmenter(segmenter)
    if isinstance(column, pa.ChunkedArray):
        if isinstance(segmenter, Analyzer):
            return analyse_column(column, segmenter)
        return cut_column(column, segmenter, threads)
    if isinstance(column, pa.Array):
        words = cut(pa.chunked_array([column]), segmenter, threads)
        return words.chunk(0) if words.num_chunks == 1 else words.combine_chunks()
    if _is_series(column, "polars"):
        return type(column)(column.name, cut(column.to_arrow(), segmenter, threads))
    if _is_series(column, "pandas"):
        return _cut_pandas(column, segmenter, threads)
    raise CrfsegError(
        f"expected an Arrow array or a Series of pandas or Polars, not {type(column).__name__}"
    )


def _cut_pandas(column: Any, segmenter: Segmenter | Analyzer, threads: int | None) -> Any:
    """A column of Python's lists, which are the only ones that all of pandas handles."""
    texts = column.to_numpy(object)
    try:
        if isinstance(segmenter, Analyzer):
            missing = set(missing_places(texts))
            rows = [None if row in missing else segmenter(text) for row, text in enumerate(texts)]
        else:
            rows = segmenter.cut_batch(texts, threads)
    except TypeError as error:
        raise CrfsegError(f"expected a column of strings: {error}") from error
    words = np.fromiter(rows, object, len(rows))
    return sys.modules["pandas"].Series(words, column.index, object, column.name, copy=False)


def _is_series(column: Any, library: str) -> bool:
    return library in sys.modules and isinstance(column, sys.modules[library].Series)
