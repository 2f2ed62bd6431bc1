"""Adding the words of one column to a table in CSV, TSV or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from crfseg.corpus.files import BOM, display_name
from crfseg.corpus.lines import BadLine, naming_line
from crfseg.errors import CrfsegError
from crfseg.pipeline import _delimited, _json_lines, _rows
from crfseg.pipeline.inputs import ReadOptions
from crfseg.pipeline.outputs import OutputFormat
from crfseg.segmenter import Segmenter
from crfseg.support.compression import plain_suffix
from crfseg.support.parallel import Task
from crfseg.support.paths import StrPath

MAX_ROW_BYTES = 100_000_000
KINDS = {
    ".csv": "CSV",
    ".tsv": "TSV",
    ".jsonl": "JSON Lines",
    ".ndjson": "JSON Lines",
    ".parquet": "Parquet",
    ".xls": "Excel's format",
    ".xlsx": "Excel's format",
}

# The header must lie within this many rows.
TOP_ROWS = 10
_NAMES_SHOWN = 30
_JSON_START = re.compile(r"""\s*(?:\[\s*)?\{\s*["'}]""")


def find_column(column: str, names: Sequence[str], table: str) -> int:
    """Where `column` is among the `names`, around which spaces do not count."""
    places = [at for at, name in enumerate(names) if column in (name, name.strip())]
    if len(places) > 1:
        raise CrfsegError(f"{table} has {len(places)} columns named {column!r}")
    if not places:
        shown = ", ".join(repr(name[:40]) for name in names[:_NAMES_SHOWN]) or "none"
        more = ", ..." * (len(names) > _NAMES_SHOWN)
        raise CrfsegError(f"{table} has no column {column!r}; it has {shown}{more}")
    return places[0]


def new_names(fields: Sequence[str], column: str, taken: Collection[str]) -> list[str]:
    """The `fields` as they are, or where the table has such columns, after the name of `column`."""
    prefix = ""
    while any(prefix + field in taken for field in fields):
        prefix += f"{column}_"
    return [prefix + field for field in fields]


def check_kind(kind: str, output: StrPath | None) -> None:
    promised = KINDS.get(plain_suffix(output or "-"), kind)
    if promised != kind:
        raise CrfsegError(
            f"{output}: the table is written as it is read, in {kind}, not {promised}"
        )


def table_tasks(
    segmenter: Segmenter,
    paths: Sequence[StrPath],
    output: StrPath | None,
    format: OutputFormat,
    reading: ReadOptions,
) -> Iterator[Task[bytes]]:
    """The tasks whose results are the tables as one, with the words of `format.column` added."""

    def extended(rows: _rows.Rows, keys: Sequence[str]) -> bytes:
        return rows.extended(format.segment(segmenter, rows.column(), keys=keys))

    first = None
    for path in paths:
        table = TableReader(path, format, reading)
        layout = table.layout
        if first is None:
            first = layout
            check_kind(layout.kind, output)
            yield partial(str.encode, table.new_header)
        elif layout != first:
            raise CrfsegError(
                f"{table.name} has other columns than {display_name(paths[0])}: "
                "name a folder as `output`, for a table each"
            )
        keys = () if layout.delimiter else layout.added
        for rows in table.blocks():
            yield partial(extended, rows, keys)


@dataclass(frozen=True)
class Layout:
    """What tables must share to be written as one. JSON Lines has no delimiter and no names."""

    kind: str
    added: list[str]
    delimiter: str = ""
    names: Sequence[str] = ()


class TableReader:
    """A table whose header has been read. `new_header` is that of the output."""

    def __init__(self, path: StrPath, format: OutputFormat, reading: ReadOptions) -> None:
        self.name, self._column = display_name(path), str(format.column)
        suffix = plain_suffix(path)
        if suffix.startswith(".xls"):
            raise CrfsegError(f"{self.name}: save the sheet as CSV")
        self._blocks = reading.blocks(path, keep_line_ends=True)
        self._first_line, self._start, self.new_header = 1, "", ""
        for block in self._blocks:
            self._start += block
            if block.strip():
                break
        else:
            raise CrfsegError(f"{self.name} is empty, and so has no column {self._column!r}")
        with naming_line(self.name):
            if _JSON_START.match(self._start):
                self.layout = self._read_keys(format)
            else:
                self.layout = self._read_header(suffix, format)

    def blocks(self) -> Iterator[_rows.Rows]:
        rest, line, wanted = b"", self._first_line, 0
        waiting: list[bytes] = []
        with naming_line(self.name):
            for block in chain([self._start], self._blocks, [None]):
                waiting.append((block or "").encode())
                # A row that spans many blocks is scanned again only when it has doubled.
                if block is not None and len(waiting) < wanted:
                    continue
                data, rows = b"".join([rest, *waiting]), self._new_rows()
                rows.scan(data, line, is_last=block is None)
                rest, line = data[rows.consumed :], line + rows.lines
                waiting, wanted = [], len(rest) >> 18
                if len(rest) > MAX_ROW_BYTES:
                    raise BadLine(
                        line, f"a quoted cell passes the limit of {MAX_ROW_BYTES:,} bytes"
                    )
                if rows.count:
                    yield rows

    def _new_rows(self) -> _rows.Rows:
        layout = self.layout
        if layout.delimiter:
            return _delimited.Delimited(layout.delimiter, self._index, len(layout.names))
        nulls = json.dumps(dict.fromkeys(layout.added), ensure_ascii=False, separators=(",", ":"))
        return _json_lines.JsonLines(self._column, layout.added, nulls[1:-1].encode())

    def _read_keys(self, format: OutputFormat) -> Layout:
        """The keys are those of the objects in the first block."""
        if format.separator != " ":
            raise CrfsegError(f"{self.name}: JSON Lines gets a list, which has no `separator`")
        keys: dict[str, None] = {}
        for number, line in enumerate(io.StringIO(self._start, newline=None), 1):
            try:
                keys |= dict.fromkeys(json.loads(line, strict=False).keys() if line.strip() else ())
            except (ValueError, AttributeError, RecursionError):
                raise BadLine(number, "expected one JSON object on the line") from None
        if self._column not in keys:
            find_column(self._column, [key for key in keys if key == key.strip()], self.name)
        return Layout("JSON Lines", new_names(format.fields(), self._column, keys))

    def _read_header(self, suffix: str, format: OutputFormat) -> Layout:
        if format.name != "words":
            raise CrfsegError(f"{self.name} is not JSON Lines, and keeps its own format")
        marks = "\t,;" if suffix == ".tsv" else ",\t;"
        # The header has the column, and then the most cells.
        delimiter, names, start, end = max(
            (header for mark in marks for header in _headers(self._start, mark)),
            key=lambda header: (self._column in map(str.strip, header.names), header.filled),
            default=_Header(",", [], 0, 0),
        )
        self._index = find_column(self._column, names, self.name)
        kind = "TSV" if delimiter == "\t" and suffix != ".csv" else "CSV"
        added = new_names(["words"], self._column, names)
        # As a row of the table, so that the new name is quoted and guarded like any cell.
        rows = _delimited.Delimited(delimiter, self._index, len(names))
        rows.scan(self._start[start:end].encode(), 1, is_last=True)
        header = rows.extended(f"{' '.join(added[0].split())}\n".encode() * rows.count).decode()
        self.new_header = BOM * (kind == "CSV") + self._start[:start] + header
        self._first_line += self._start.count("\n", 0, end)
        self._start = self._start[end:]
        return Layout(kind, added, delimiter, names)


class _Header(NamedTuple):
    """A row that may be the header, and where it lies in the text."""

    delimiter: str
    names: list[str]
    start: int
    end: int

    @property
    def filled(self) -> int:
        return sum(bool(name.strip()) for name in self.names)


def _headers(text: str, delimiter: str) -> Iterator[_Header]:
    """The first row with text, and each of the next few that is fuller than all before: those
    would be its titles."""
    lines = io.StringIO(text, newline="")
    start = fullest = 0
    with suppress(csv.Error):
        for names in islice(csv.reader(lines, delimiter=delimiter), TOP_ROWS):
            header = _Header(delimiter, names, start, lines.tell())
            if header.filled > fullest:
                yield header
            start, fullest = header.end, max(fullest, header.filled)
