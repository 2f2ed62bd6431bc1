"""A pandas column of lists of words, held in Arrow.

pandas' own dtype for Arrow's lists gives `NA` for a missing row and arrays to `map`, and writes
Parquet files that `read_parquet` then refuses. This one reads like a column of Python's lists.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa

from crfseg.errors import CrfsegError

_WORDS = pa.large_list(pa.large_string())
_ROWS_AT_ONCE = 1024


class WordsDtype(pd.ArrowDtype):  # type: ignore[misc]
    """Lists of words, of which a missing one is None."""

    na_value = None

    def __init__(self) -> None:
        super().__init__(_WORDS)

    def __str__(self) -> str:
        """What a Parquet file records. Any pandas reads this one back, also without crfseg."""
        return "object"

    @classmethod
    def construct_array_type(cls) -> type["WordsArray"]:
        return WordsArray


class WordsArray(pd.arrays.ArrowExtensionArray):  # type: ignore[misc]
    """The values of a `WordsDtype`. pandas also makes one of what `explode` gives, as strings."""

    @property
    def dtype(self) -> Any:
        plain = super().dtype
        return WordsDtype() if plain.pyarrow_dtype == _WORDS else plain

    def __getitem__(self, item: Any) -> Any:
        value = super().__getitem__(item)
        return self.dtype.na_value if value is pd.NA else value

    def __iter__(self) -> Iterator[Any]:
        rows, missing = self.__arrow_array__(), self.dtype.na_value
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            for row in rows[start : start + _ROWS_AT_ONCE].to_pylist():
                yield missing if row is None else row

    def to_numpy(self, dtype: Any = None, *args: Any, **options: Any) -> Any:
        values = super().to_numpy(dtype, *args, **options)
        if isinstance(self.dtype, WordsDtype) and values.dtype == object:
            present = ~self.isna()
            values[present] = np.fromiter(self[present], object)
        return values


# Dask works out a frame's columns on samples, and must be told how to make one of a new dtype.
with suppress(ImportError):
    from dask.dataframe.extensions import make_array_nonempty

    make_array_nonempty.register(  # type: ignore[no-untyped-call]
        WordsDtype, lambda _: WordsArray(pa.array([["词"], None], _WORDS))
    )


def texts_of(column: Any) -> Any:
    try:
        texts = pa.array(column, from_pandas=True)
    except (pa.ArrowException, UnicodeError) as error:
        raise CrfsegError(f"expected a column of strings: {error}") from error
    return texts.cast(pa.large_string()) if pa.types.is_string(texts.type) else texts


def words_series(words: Any, like: Any) -> Any:
    return pd.Series(WordsArray(words), index=like.index, name=like.name, copy=False)
