"""Tables whose cells are parted by commas, tabs or semicolons."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

DELIMITERS = ",\t;"
# A header lies within this many rows, blank ones aside.
TOP_ROWS = 10
_FORMULA_STARTS = "=+-@＝＋－＠"


class Row(NamedTuple):
    """The cells of `lines[start:end]`, without the spaces around them."""

    cells: list[str]
    delimiter: str
    start: int
    end: int


def find_header(
    lines: Sequence[str], is_wanted: Callable[[str], object], delimiters: str = DELIMITERS
) -> Row | None:
    """The first row that names a wanted column. Any rows above it are titles.

    A lone name is a header under every delimiter, and gets the first of `delimiters`.
    """
    rows = (row for delimiter in delimiters for row in top_rows(lines, delimiter))
    headers = (row for row in rows if any(map(is_wanted, row.cells)))
    return min(headers, key=lambda row: row.start, default=None)


def top_rows(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    """The rows that may be a header. The `lines` may keep their ends."""
    return islice((row for row in _rows(lines, delimiter) if any(row.cells)), TOP_ROWS)


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    with suppress(csv.Error):  # a cell too long for a header
        for cells in reader:
            yield Row([cell.strip() for cell in cells], delimiter, start, reader.line_num)
            start = reader.line_num


def escaped_cells(cells: Iterable[str], delimiter: str) -> list[str]:
    """The cells as they are written: quoted if need be, and never the start of a formula."""
    return [
        _escaped(cell, delimiter)
        if cell and (cell[0] in _FORMULA_STARTS or delimiter in cell or '"' in cell or "\n" in cell)
        else cell
        for cell in cells
    ]


def _escaped(cell: str, delimiter: str) -> str:
    text = f"'{cell}" if cell[0] in _FORMULA_STARTS else cell
    # Only at a cell's start does a quotation mark mislead a reader of TSV.
    misleads = text[0] == '"' if delimiter == "\t" else '"' in text
    if misleads or delimiter in text or "\n" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def tsv_row(cells: Iterable[str]) -> str:
    """A line of TSV, without its end."""
    return "\t".join(escaped_cells(cells, "\t"))
