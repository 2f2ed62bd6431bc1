"""Adding the words of one column to a table in Parquet."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from crfseg.corpus.reading import OnRead
from crfseg.corpus.tables.parquet import ParquetTable, pa
from crfseg.corpus.tables.table import Rows
from crfseg.errors import CrfsegError
from crfseg.pipeline.arrow import cut_column
from crfseg.pipeline.outputs import OutputFormat
from crfseg.pipeline.tables import check_kind, new_names
from crfseg.segmenter import Segmenter
from crfseg.support.atomic import atomic_bytes
from crfseg.support.batches import batches
from crfseg.support.extras import require
from crfseg.support.parallel import in_order
from crfseg.support.paths import StrPath

compute, json = require("pyarrow.compute", "arrow"), require("pyarrow.json", "arrow")

_ENTITY = pa.struct(
    {"text": pa.string(), "start": pa.int32(), "end": pa.int32(), "kind": pa.string()}
)
FIELD_TYPES = dict.fromkeys(["words", "tags"], pa.list_(pa.string())) | {
    "entities": pa.list_(_ENTITY)
}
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
        if format == OutputFormat(column=format.column, prefix=format.prefix):
            columns = [_plain_words(segmenter, rows.stored[table.names.index(str(format.column))])]
        else:
            groups = batches(rows.texts, _CHARACTERS_AT_ONCE, lambda text: len(text or ""))
            objects = (format.objects(segmenter, texts, added.names) for texts in groups)
            columns = pa.concat_tables(_parsed(each, added) for each in objects).columns
        return pa.table([*rows.stored, *columns], schema=writer.schema)

    with atomic_bytes(output) as stream, table.writer(stream, added) as writer:
        in_order((partial(extended, rows) for rows in table.blocks()), writer.write_table, jobs)


def _plain_words(segmenter: Segmenter, cells: Any) -> Any:
    """The words of each cell, without whitespace. This spares the commonest job the JSON."""
    tokens = cut_column(pa.chunked_array([cells]), segmenter, threads=1).chunk(0)
    is_word = compute.invert(compute.utf8_is_space(tokens.values))
    words_before = np.concatenate([[0], is_word.to_numpy(zero_copy_only=False).cumsum()])
    offsets = pa.array(words_before[tokens.offsets.to_numpy()], pa.int32())
    words = tokens.values.filter(is_word).cast(pa.string())
    return pa.ListArray.from_arrays(offsets, words, mask=tokens.is_null())


def _parsed(objects: list[bytes], schema: Any) -> Any:
    """JSON objects as an Arrow table. No word becomes a Python string on the way."""
    data = b"\n".join(objects)
    reading = json.ReadOptions(use_threads=False, block_size=len(data) + 1)
    return json.read_json(pa.py_buffer(data), reading, json.ParseOptions(explicit_schema=schema))
