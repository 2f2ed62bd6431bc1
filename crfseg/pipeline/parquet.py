"""Adding the words of one column to a table in Parquet."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from crfseg.corpus.reading import OnRead
from crfseg.corpus.tables.parquet import ParquetTable, pa
from crfseg.corpus.tables.table import Rows
from crfseg.errors import CrfsegError
from crfseg.pipeline.outputs import OutputFormat
from crfseg.pipeline.tables import check_kind, new_names
from crfseg.segmenter import Segmenter
from crfseg.support.atomic import atomic_bytes
from crfseg.support.batches import batches
from crfseg.support.extras import require
from crfseg.support.parallel import in_order
from crfseg.support.paths import StrPath

json = require("pyarrow.json", "arrow")

FIELD_TYPES = {"words": pa.list_(pa.string()), "tags": pa.list_(pa.string())}
_CHARACTERS_AT_ONCE = 1 << 17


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
    table = ParquetTable(paths, str(format.column), on_read)
    check_kind(table, format, output)
    types = [FIELD_TYPES[field] for field in format.fields()]
    added = pa.schema(zip(new_names(table, format), types, strict=True))

    def extended(rows: Rows) -> Any:
        groups = batches(rows.texts, _CHARACTERS_AT_ONCE, lambda text: len(text or ""))
        parts = [_parsed(format.objects(segmenter, texts, added.names), added) for texts in groups]
        return pa.table([*rows.stored, *pa.concat_tables(parts).columns], schema=writer.schema)

    with atomic_bytes(output) as stream, table.writer(stream, added) as writer:
        in_order((partial(extended, rows) for rows in table.blocks()), writer.write_table, jobs)


def _parsed(objects: list[bytes], schema: Any) -> Any:
    """JSON objects as an Arrow table. No word becomes a Python string on the way."""
    data = b"\n".join(objects)
    reading = json.ReadOptions(use_threads=False, block_size=len(data) + 1)
    return json.read_json(pa.py_buffer(data), reading, json.ParseOptions(explicit_schema=schema))
