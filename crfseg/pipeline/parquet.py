"""Adding the words of one column to a Parquet file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from crfseg.errors import CrfsegError
from crfseg.pipeline.arrow import cut_column, pa
from crfseg.pipeline.inputs import OnRead
from crfseg.pipeline.outputs import OutputFormat
from crfseg.pipeline.tables import check_kind, find_column, new_names
from crfseg.segmenter import Segmenter
from crfseg.support.atomic import atomic_bytes
from crfseg.support.extras import require
from crfseg.support.parallel import Task, in_order
from crfseg.support.paths import StrPath

compute, parquet = require("pyarrow.compute", "arrow"), require("pyarrow.parquet", "arrow")

# A batch, which becomes a row group of the output, holds about this much as it is stored.
BATCH_BYTES, MAX_BATCH_ROWS = 4 << 20, 1 << 17

_WORDS = pa.list_(pa.string())


def segment_parquet(
    segmenter: Segmenter,
    paths: Sequence[StrPath],
    output: StrPath | None,
    format: OutputFormat,
    jobs: int,
    on_read: OnRead | None,
) -> None:
    """Write the tables as one, with a list of the words of `format.column` in each row."""
    if format.name != "words" or format.separator != " ":
        raise CrfsegError("Parquet gets lists of words, so it takes no `format` or `separator`")
    if output in (None, "-"):
        raise CrfsegError("Parquet is not text: name a file as `output`")
    check_kind("Parquet", output)
    column = str(format.column)
    with _naming(paths[0]), Path(paths[0]).open("rb") as stored:
        schema = parquet.read_schema(stored)
    index = find_column(column, schema.names, str(paths[0]))
    added = [pa.field(name, _WORDS) for name in new_names(format.fields(), column, schema.names)]
    extended = pa.schema([*schema, *added], schema.metadata)

    def extend(path: StrPath, batch: Any, first_row: int) -> Any:
        with _naming(f"{path}, column {column!r}"):
            tokens = cut_column(pa.chunked_array([batch[index]]), segmenter, 1, first_row)
        lists = _lists(tokens.chunk(0), segmenter, format)
        return pa.record_batch([*batch.columns, *lists], schema=extended)

    def tasks() -> Iterator[Task[Any]]:
        for path in paths:
            first_row = 0
            for batch in batches(path, on_read):
                if not batch.schema.equals(schema):
                    raise CrfsegError(f"{path} has other columns than {paths[0]}")
                yield partial(extend, path, batch, first_row)
                first_row += len(batch)

    with atomic_bytes(output) as stream, parquet.ParquetWriter(stream, extended) as writer:
        in_order(tasks(), writer.write_batch, jobs)


def batches(path: StrPath, on_read: OnRead | None = None) -> Iterator[Any]:
    with _naming(path), Path(path).open("rb") as stored:
        table = parquet.ParquetFile(stored, buffer_size=1 << 20, pre_buffer=False)
        rows, size = table.metadata.num_rows, Path(path).stat().st_size
        for batch in table.iter_batches(min(rows * BATCH_BYTES // size + 1, MAX_BATCH_ROWS)):
            yield batch
            if on_read:
                on_read(size * len(batch) // rows)


def column_blocks(path: StrPath, column: str) -> Iterator[str]:
    for batch in batches(path):
        cells = batch[find_column(column, batch.schema.names, str(path))].to_pylist()
        yield "".join(f"{cell}\n" for cell in cells if cell is not None)


def _lists(tokens: Any, segmenter: Segmenter, format: OutputFormat) -> list[Any]:
    """The words of each row without whitespace, or only its terms; and perhaps their tags."""
    fields = [tokens.values]
    if format.tags:
        rows = filter(None, tokens.to_pylist())
        fields.append(pa.array([tag for row in rows for _, tag in segmenter.tagger.tag(row)]))
    if format.filter:
        distinct = tokens.values.dictionary_encode()
        is_kept = list(map(format.filter.keeps, distinct.dictionary.to_pylist()))
        kept = pa.array(is_kept, pa.bool_()).take(distinct.indices)
    else:
        kept = compute.invert(compute.utf8_is_space(tokens.values))
    before = np.concatenate([[0], kept.to_numpy(zero_copy_only=False).cumsum()])
    offsets = pa.array(before[tokens.offsets.to_numpy()], pa.int32())
    return [
        pa.ListArray.from_arrays(
            offsets, field.cast(pa.string()).filter(kept), mask=tokens.is_null()
        )
        for field in fields
    ]


@contextmanager
def _naming(place: StrPath) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, CrfsegError, OSError) as error:
        raise CrfsegError(f"{place}: {' '.join(str(error).split())}") from error
