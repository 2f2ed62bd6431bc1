"""The dtype by which Dask plans for a column of words, whose partitions hold plain lists.

Dask takes a Parquet file's schema from the planned dtypes. It cannot tell what `object` holds, and
with pandas' dtype for Arrow's lists it writes files that pandas cannot read. This dtype, made with
pandas' public interface for extensions, is a list of strings to Arrow and `object` in the file.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa
from dask.dataframe.extensions import make_array_nonempty


class PlannedWordsDtype(pd.api.extensions.ExtensionDtype):  # type: ignore[misc]
    """The dtype of `PlannedWords`."""

    name, type, na_value = "object", list, None

    @classmethod
    def construct_array_type(cls) -> Any:
        return PlannedWords


class PlannedWords(pd.api.extensions.ExtensionArray):  # type: ignore[misc]
    """Lists of words, in Dask's samples and in partitions that have no rows."""

    dtype = PlannedWordsDtype()

    def __init__(self, rows: Iterable[Any]) -> None:
        self.rows = np.fromiter(rows, object)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, item: Any) -> Any:
        return self.rows[item] if pd.api.types.is_integer(item) else PlannedWords(self.rows[item])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.rows.copy()

    def __arrow_array__(self, type: Any = None) -> Any:
        return pa.array(self.rows, type or pa.list_(pa.string()), from_pandas=True)

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes

    def isna(self) -> Any:
        return pd.isna(self.rows)

    def copy(self) -> "PlannedWords":
        return PlannedWords(self.rows)

    def take(self, indices: Any, **options: Any) -> "PlannedWords":
        return PlannedWords(pd.api.extensions.take(self.rows, indices, **options))

    def _explode(self) -> Any:
        words = pd.Series(self.rows).explode()
        return words.astype("string").array, np.bincount(words.index, minlength=len(self))

    @classmethod
    def _from_sequence(cls, scalars: Iterable[Any], **_: Any) -> "PlannedWords":
        return cls(scalars)

    @classmethod
    def _concat_same_type(cls, arrays: Iterable["PlannedWords"]) -> "PlannedWords":
        return cls(row for array in arrays for row in array.rows)


make_array_nonempty.register(  # type: ignore[no-untyped-call]
    PlannedWordsDtype, lambda _: PlannedWords([["词"], ["词"]])
)
