"""Adding the words of one column to a table.

The cells of a block are segmented together by `OutputFormat`. CSV and TSV get them as text, and
JSON Lines and Parquet as objects.
"""

import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from crfseg.corpus.reading import ReadOptions
from crfseg.corpus.table_kinds import kind_by_suffix
from crfseg.corpus.tables import open_table
from crfseg.corpus.tables.csv_table import CsvTable
from crfseg.corpus.tables.json_lines import JsonLinesTable
from crfseg.corpus.tables.table import Rows, TableReader
from crfseg.errors import CrfsegError
from crfseg.pipeline.outputs import OutputFormat
from crfseg.segmenter import Segmenter
from crfseg.support.parallel import Task
from crfseg.support.paths import StrPath


def table_tasks(
    segmenter: Segmenter,
    paths: Sequence[StrPath],
    output: StrPath | None,
    format: OutputFormat,
    reading: ReadOptions,
) -> Iterator[Task[bytes]]:
    """The tasks whose results are tables of text as one, with the words of `format.column`."""

    def with_cells(table: CsvTable, rows: Rows) -> bytes:
        return table.extended(rows, format.columns(segmenter, rows.texts))

    def with_members(rows: Rows) -> bytes:
        return JsonLinesTable.extended(rows, format.objects(segmenter, rows.texts, added))

    first = None
    for path in paths:
        table = open_table(path, str(format.column), reading)
        if first is None:
            first, added = table, new_names(table, format)
            check_kind(table, format, output)
            if isinstance(table, CsvTable):
                yield partial(table.extended_header, added)
        elif _layout(table) != _layout(first):
            raise CrfsegError(
                f"{table.name} has other columns than {first.name}: "
                "name a folder as `output`, for a table each"
            )
        if isinstance(table, CsvTable):
            yield from (partial(with_cells, table, rows) for rows in table.blocks())
        elif isinstance(table, JsonLinesTable):
            yield from (partial(with_members, rows) for rows in table.blocks(added))


def with_shared_prefix(
    format: OutputFormat, paths: Sequence[StrPath], reading: ReadOptions
) -> OutputFormat:
    """The format by which all these tables get new columns of the same names."""
    if format.column is None or format.prefix is not None or len(paths) < 2:
        return format
    # A pipe can be read only once.
    files = [path for path in paths if path != "-" and Path(path).is_file()]
    fields, taken = set[str](), set[str]()
    with warnings.catch_warnings(action="ignore", category=UnicodeWarning):  # segmenting will warn
        for path in files:
            table = open_table(path, format.column, reading)
            fields.update(_fields(table, format))
            taken.update(table.names)
    # The filter stands for the stop words, whose files need not be read again.
    return replace(format, prefix=_free_prefix(format, fields, taken), stop_words=format.filter)


def new_names(table: TableReader, format: OutputFormat) -> list[str]:
    """The names of the columns that `table` gets."""
    fields = _fields(table, format)
    prefix = _free_prefix(format, fields, table.names) if format.prefix is None else format.prefix
    names = [prefix + field for field in fields]
    if taken := [name for name in names if name in table.names]:
        raise CrfsegError(f"{table.name} has a column {taken[0]!r} already: use another `prefix`")
    return names


def check_kind(table: TableReader, format: OutputFormat, output: StrPath | None) -> None:
    """Refuse options and a name of the output that do not suit this kind of table."""
    if isinstance(table, JsonLinesTable):
        if format.separator != " ":
            raise CrfsegError(f"{table.name}: JSON Lines gets a list, which has no `separator`")
    elif format.name != "words":
        raise CrfsegError(f"{table.name} is not JSON Lines, and keeps its own format")
    if (promised := kind_by_suffix(output or "-") or table.kind) != table.kind:
        raise CrfsegError(
            f"{output}: the table is written as it is read, in {table.kind}, not {promised}"
        )


def _fields(table: TableReader, format: OutputFormat) -> list[str]:
    return format.fields(as_text=isinstance(table, CsvTable))


def _free_prefix(format: OutputFormat, fields: Collection[str], taken: Collection[str]) -> str:
    """Nothing, or the name of the text's column as often as it takes to make new names."""
    prefix = ""
    while any(prefix + field in taken for field in fields):
        prefix += f"{format.column}_"
    return prefix


def _layout(table: TableReader) -> object:
    """What tables must share to be written as one."""
    return (table.delimiter, table.names) if isinstance(table, CsvTable) else table.kind
