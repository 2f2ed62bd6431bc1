"""Reading one column of a table in CSV, TSV, JSON Lines or Parquet, in flat memory."""

import re
from collections.abc import Iterator
from itertools import chain

from crfseg.corpus.files import EncodingErrors, display_name
from crfseg.corpus.reading import ReadOptions
from crfseg.corpus.table_kinds import EXCEL, JSON_LINES, is_parquet, kind_by_suffix, readable_tables
from crfseg.corpus.tables.csv_table import CsvTable
from crfseg.corpus.tables.json_lines import JsonLinesTable
from crfseg.corpus.tables.table import TableReader
from crfseg.errors import CrfsegError
from crfseg.support.compression import plain_suffix
from crfseg.support.paths import Paths, StrPath

__all__ = ["open_table", "read_column"]

_JSON_START = re.compile(r"""\s*(?:\[\s*)?\{\s*["'}]""")


def read_column(
    tables: Paths,
    column: str,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
) -> Iterator[str | None]:
    """The text of `column` in each row of the tables, or None where it is missing.

    A table is a file, a folder of Parquet files, or "-" for standard input.
    """
    for path in readable_tables(tables):
        for rows in open_table(path, column, ReadOptions(encoding, encoding_errors)).blocks():
            yield from rows.texts


def open_table(path: StrPath, column: str, reading: ReadOptions) -> TableReader:
    """The table at `path`, read as far as the names of its columns."""
    if is_parquet(path):
        from crfseg.corpus.tables.parquet import ParquetTable

        return ParquetTable([path], column, reading.on_read)
    name, kind = display_name(path), kind_by_suffix(path)
    if kind == EXCEL:
        raise CrfsegError(f"{name}: save the sheet as CSV")
    blocks, blank = reading.blocks(path, keep_line_ends=True), list[str]()
    for block in blocks:
        if block.strip():
            whole = chain(["".join([*blank, block])], blocks)
            if kind == JSON_LINES or _JSON_START.match(block):
                return JsonLinesTable(name, whole, column)
            return CsvTable(name, whole, column, plain_suffix(path))
        blank.append(block)
    if kind != JSON_LINES:
        raise CrfsegError(f"{name} is empty, and so has no column {column!r}")
    return JsonLinesTable(name, iter(()), column)
