"""Tables in Parquet: files, and folders of them as Spark, Dask and pandas write those."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

from crfseg.corpus.reading import OnRead
from crfseg.corpus.table_kinds import PARQUET, parts_of
from crfseg.corpus.tables.table import Rows, find_column
from crfseg.errors import CrfsegError
from crfseg.support.extras import require
from crfseg.support.paths import StrPath

pa, parquet = require("pyarrow", "arrow"), require("pyarrow.parquet", "arrow")

# A batch, which becomes a row group of the output, holds about this much as it is stored.
BATCH_BYTES, MAX_BATCH_ROWS = 4 << 20, 1 << 16
# Spark and Avro take the columns from these keys of the footer, and would miss a new one.
_SCHEMA_KEYS = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema")
_INTEGER_DECIMALS = {("Decimal", "INT32"), ("Decimal", "INT64")}
_MISSING_KEY = "__HIVE_DEFAULT_PARTITION__"


class ParquetTable:
    """Files and folders as one table. The keys of `key=value` folders are columns too."""

    kind = PARQUET

    def __init__(self, paths: Sequence[StrPath], column: str, on_read: OnRead | None) -> None:
        self.name, self._column, self._on_read = os.fspath(paths[0]), column, on_read
        self._parts = [Path(part) for path in paths for part in parts_of(path)]
        self._unit = "ns" if all(map(_fits_nanoseconds, self._parts)) else "us"
        schemas, self._leaves = [], set[tuple[str, str]]()
        for part in self._parts:
            with _opened(part, self._unit) as file:
                schemas.append(file.schema_arrow)
                self._leaves |= set(map(_types_of, file.schema))
            if sorted(schemas[-1].names) != sorted(schemas[0].names):
                raise CrfsegError(f"{part} has other columns than {self._parts[0]}")
        find_column(column, schemas[0].names, self.name)
        self._stored = schemas[0]
        if any(schema != self._stored for schema in schemas):
            with _naming(self.name):
                self._stored = pa.unify_schemas(schemas, promote_options="permissive")
        self._keys = _partition_keys(paths, self._parts, self._stored.names)
        self.names = [*self._stored.names, *self._keys]

    def blocks(self) -> Iterator[Rows]:
        for place, part in enumerate(self._parts):
            with _opened(part, self._unit) as file:
                for batch in _batches(file, part.stat().st_size, self._on_read):
                    if batch.schema != self._stored:
                        batch = batch.select(self._stored.names).cast(self._stored)
                    keys = [pa.repeat(key[place], len(batch)) for key in self._keys.values()]
                    yield Rows(self._texts(batch[self._column]), [*batch.columns, *keys])

    def writer(self, stream: BinaryIO, added: Sequence[Any]) -> Any:
        """A `ParquetWriter` for the columns of `Rows.stored`, and then the `added` fields."""
        keys = [pa.field(name, values.type) for name, values in self._keys.items()]
        metadata = self._stored.metadata or {}
        kept = {key: value for key, value in metadata.items() if key not in _SCHEMA_KEYS}
        schema = pa.schema([*self._stored, *keys, *added], kept)
        logical, physical = ({leaf[at] for leaf in self._leaves} for at in (0, 1))
        if "Interval" in logical:
            raise CrfsegError(f"{self.name}: pyarrow cannot write an INTERVAL: save it as a number")
        # Each option holds for all the columns of its type.
        return parquet.ParquetWriter(
            stream,
            schema,
            use_deprecated_int96_timestamps="INT96" in physical and "Timestamp" not in logical,
            store_decimal_as_integer=bool(self._leaves & _INTEGER_DECIMALS),
        )

    def _texts(self, cells: Any) -> list[str | None]:
        if pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_decode()
        if cells.null_count == len(cells):
            return [None] * len(cells)
        if cells.type not in (pa.string(), pa.large_string(), pa.string_view()):
            raise CrfsegError(f"expected strings in column {self._column!r}, not {cells.type}")
        cells.validate(full=True)
        texts: list[str | None] = cells.to_numpy(zero_copy_only=False).tolist()
        return texts


def _partition_keys(
    paths: Sequence[StrPath], parts: Sequence[Path], taken: Sequence[str]
) -> dict[str, Any]:
    """For each key of the folders below the one that the `paths` share, its value in each part."""
    roots = [Path(path) if Path(path).is_dir() else Path(path).parent for path in paths]
    levels = zip(*(root.absolute().parts for root in roots), strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    rows = [_keys_among(part.absolute().parts[depth:-1]) for part in parts]
    keys = {}
    for key in dict.fromkeys(key for row in rows for key in row if key not in taken):
        values = [row.get(key, _MISSING_KEY) for row in rows]
        keys[key] = texts = pa.array(
            [None if v == _MISSING_KEY else v for v in values], pa.string()
        )
        with suppress(pa.ArrowInvalid):  # numbers are typed as pyarrow does, but 007 stays whole
            if texts.cast(pa.int32()).cast(pa.string()) == texts:
                keys[key] = texts.cast(pa.int32())
    return keys


def _keys_among(folders: Sequence[str]) -> dict[str, str]:
    pairs = (name.split("=", 1) for name in folders if "=" in name)
    return {unquote(key): unquote(value) for key, value in pairs}


def _fits_nanoseconds(part: Path) -> bool:
    """Whether the INT96 timestamps lie from 1677 to 2262. Others would silently wrap around."""
    with _opened(part, "ns") as file:
        schema = file.schema_arrow
        names = [leaf.path for leaf in file.schema if leaf.physical_type == "INT96"]
    if not names:
        return True
    with _opened(part, "us") as file:
        for batch in file.iter_batches(columns=names):
            try:
                batch.cast(pa.schema(map(schema.field, batch.schema.names)))
            except pa.ArrowException:
                return False
    return True


def _types_of(leaf: Any) -> tuple[str, str]:
    """A column's logical type, without its parameters, and its physical type."""
    return str(leaf.logical_type).partition("(")[0], leaf.physical_type


def _batches(file: Any, size: int, on_read: OnRead | None) -> Iterator[Any]:
    rows = file.metadata.num_rows
    for batch in file.iter_batches(min(rows * BATCH_BYTES // size + 1, MAX_BATCH_ROWS)):
        yield batch
        if on_read:
            on_read(size * len(batch) // rows)


@contextmanager
def _opened(part: Path, int96_unit: str) -> Iterator[Any]:
    with _naming(part), part.open("rb") as stored:
        yield parquet.ParquetFile(
            stored, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=int96_unit
        )


@contextmanager
def _naming(place: StrPath) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, CrfsegError, OSError) as error:
        raise CrfsegError(f"{place}: {' '.join(str(error).split())}") from error
