"""Tables in CSV and TSV, whose rows keep their text when cells are added."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import chain

from crfseg.corpus.delimited import DELIMITERS, Row, escaped_cells, find_header, top_rows
from crfseg.corpus.files import BLOCK_BYTES, BOM
from crfseg.corpus.lines import BadLine, naming_line
from crfseg.corpus.table_kinds import CSV, TSV
from crfseg.corpus.tables.table import Rows, find_column, no_such_column
from crfseg.errors import CrfsegError

MAX_CELL_LENGTH = 100_000_000
_TOP_LINES = 100


class CsvTable:
    """A table with a header, perhaps under titles. A blank line is a row with no text."""

    def __init__(self, name: str, blocks: Iterator[str], column: str, suffix: str) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
        self.name, self._blocks, column = name, blocks, column.strip()
        lines, header = _read_header(
            name, blocks, column, "\t,;" if suffix == ".tsv" else DELIMITERS
        )
        self.names, self.delimiter = header.cells, header.delimiter
        self.kind = TSV if self.delimiter == "\t" and suffix != ".csv" else CSV
        self._index = find_column(column, self.names, name)
        self._titles = "".join(lines[: header.start])
        self._header = "".join(lines[header.start : header.end])
        self._is_spaced = self.delimiter != "\t" and f"{self.delimiter} " in self._header
        self._first_lines, self._first_number = lines[header.end :], header.end + 1

    def blocks(self) -> Iterator[Rows]:
        lines: list[str] = []
        number, awaited = self._first_number, 0
        with naming_line(self.name):
            for more in chain([self._first_lines], map(_lines, self._blocks), [None]):
                lines += more or ()
                if more is not None and len(lines) < awaited:
                    continue
                rows, used = self._parse(lines, number, is_last=more is None)
                lines, number = lines[used:], number + used
                # A row that spans many blocks is parsed again only when it has doubled.
                awaited = 2 * len(lines) if sum(map(len, lines)) > BLOCK_BYTES else 0
                if rows.texts:
                    yield rows

    def extended_header(self, names: Sequence[str]) -> bytes:
        """The titles, and the header with more names. Excel needs a BOM before a CSV."""
        header = self.extended(Rows([""], [self._header]), [[name] for name in names])
        return (BOM * (self.kind == CSV) + self._titles).encode() + header

    def extended(self, rows: Rows, columns: Sequence[Sequence[str]]) -> bytes:
        """The rows as UTF-8, each with its cell of every new column."""
        written, delimiter = rows.stored, self.delimiter
        for cells in columns:
            written = [
                f"{body}{delimiter}{cell}{row[len(body) :]}"
                if (body := row.rstrip("\r\n"))
                else row
                for row, cell in zip(written, escaped_cells(cells, delimiter), strict=True)
            ]
        return "".join(written).encode("utf-8", "surrogateescape")

    def _parse(self, lines: list[str], number: int, is_last: bool) -> tuple[Rows, int]:
        """The whole rows of the `lines`, which start at line `number`, and the lines they take."""
        rows, used = Rows([], []), 0
        texts, stored = rows
        index, width = self._index, len(self.names)
        while used < len(lines):
            start, rest = used, map(lines.__getitem__, range(used, len(lines)))
            reader = csv.reader(
                rest, delimiter=self.delimiter, skipinitialspace=self._is_spaced, strict=True
            )
            try:
                for cells in reader:
                    end = start + reader.line_num
                    if len(cells) == width and end == used + 1:
                        texts.append(cells[index])
                        stored.append(lines[used])
                    elif len(cells) != width and self._is_tsv_row(lines[used]):
                        raise csv.Error  # stray quotation marks have joined cells or rows
                    else:
                        self._add_uneven(rows, cells, lines[used:end], number + used)
                    used = end
            except csv.Error:
                seen = lines[used : start + reader.line_num]
                if sum(map(len, seen)) > MAX_CELL_LENGTH:
                    limit = f"the limit of {MAX_CELL_LENGTH:,} characters"
                    raise BadLine(number + used, f"a quoted cell passes {limit}") from None
                if not is_last and used + len(seen) == len(lines):
                    break  # the next block may close the cell
                cells = self._without_quoting(seen[0], number + used)
                self._add_uneven(rows, cells, seen[:1], number + used)
                used += 1
        return rows, used

    def _is_tsv_row(self, line: str) -> bool:
        """Whether the line would be a whole row of TSV that is never quoted."""
        return self.delimiter == "\t" and line.count("\t") == len(self.names) - 1 > 0

    def _without_quoting(self, line: str, number: int) -> list[str]:
        """The cells of a line whose quotation marks are only text, as in most TSV."""
        cells = line.rstrip("\r\n").split(self.delimiter)
        is_open = any(cell[:1] == '"' and cell.count('"') % 2 for cell in cells)
        if is_open and self.delimiter != "\t":
            raise BadLine(number, "a quoted cell is not closed, or text follows it")
        return cells

    def _add_uneven(self, rows: Rows, cells: list[str], lines: list[str], number: int) -> None:
        """Add a row that may have several lines, or too few cells, for which it is padded."""
        width, row = len(self.names), "".join(lines)
        if len(cells) > width:
            cure = f"quote any cell that holds {self.delimiter!r}"
            raise BadLine(number, f"the row has more cells than the header: {cure}")
        if len(lines) > 1 and all(self._is_tsv_row(line) for line in lines if line.strip()):
            raise BadLine(
                number,
                f"this may be one row with a quoted cell, or {len(lines)} rows with quotation "
                "marks in their text: save the table as CSV",
            )
        body = row.rstrip("\r\n")
        padding = self.delimiter * (width - len(cells)) if cells else ""
        rows.texts.append(cells[self._index] if self._index < len(cells) else None)
        rows.stored.append(body + padding + row[len(body) :])


def _read_header(
    table: str, blocks: Iterator[str], column: str, delimiters: str
) -> tuple[list[str], Row]:
    """The lines of the first blocks, and the header among them."""
    lines, header = [], None
    for block in blocks:
        lines += _lines(block)
        if (header := find_header(lines, column.__eq__, delimiters)) or len(lines) > _TOP_LINES:
            break
    if header is None:
        rows = (row.cells for mark in delimiters for row in top_rows(lines, mark))
        widest = max(rows, key=lambda cells: (_filled(cells) > 1, len(cells)), default=[])
        raise no_such_column(column, widest, table)
    for title in top_rows(lines[: header.start], header.delimiter):
        if _filled(title.cells) >= max(_filled(header.cells), 2):
            raise CrfsegError(
                f"{no_such_column(column, title.cells, table)}. "
                f"If line {header.start + 1} is the header, delete the lines above it"
            )
    return lines, header


def _lines(block: str) -> list[str]:
    """The lines with their ends. `splitlines` would also part them at form feeds and the like."""
    return io.StringIO(block, newline="").readlines()


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
