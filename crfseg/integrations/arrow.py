"""Whole columns at once, as Arrow, pandas, Polars and Parquet hold them."""

import sys
from typing import Any

from crfseg.errors import CrfsegError
from crfseg.models import ModelSource
from crfseg.pipeline.arrow import cut_column, pa
from crfseg.segmenter import as_segmenter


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
        from crfseg.integrations._pandas import texts_of, words_series

        return words_series(cut(texts_of(column), segmenter, threads), like=column)
    raise CrfsegError(
        f"expected an Arrow array or a Series of pandas or Polars, not {type(column).__name__}"
    )


def _is_series(column: Any, library: str) -> bool:
    return library in sys.modules and isinstance(column, sys.modules[library].Series)
