"""Finding the row of a word list that names its columns."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from crfseg.corpus.markup import KNOWN_TAGS
from crfseg.corpus.wordlists.cells import are_categories, has_chinese, is_number, role_of
from crfseg.corpus.wordlists.separators import SEPARATORS

# Titles and a header must lie within this many rows.
TOP_ROWS = 10
Row = list[str]


class Header(NamedTuple):
    """The names of the columns, what parts them, and their line. Any lines above are titles."""

    names: Row
    separator: str
    line: int


def find_header(lines: Sequence[str]) -> Header | None:
    """The fullest row of well-known names. It must be fuller than its titles."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    top = list(islice(filled, 3 * TOP_ROWS))
    found = []
    for separator in [*SEPARATORS, " "]:
        rows = [_cells(line, separator) for _, line in top]
        widest_title = 0
        for at, row in enumerate(rows[:TOP_ROWS]):
            is_wider = len(row) > 1 and widest_title < max(_width(row), 2)
            if is_wider and _are_names(row, separator) and _heads(row, rows[at + 1 :], at > 0):
                found.append(Header(row, separator, top[at][0]))
            widest_title = max(widest_title, _width(row))
    return max(found, key=lambda header: (_width(header.names), -header.line), default=None)


def _cells(line: str, separator: str) -> Row:
    return [cell.strip().strip('"') for cell in line.split(None if separator == " " else separator)]


def _width(row: Row) -> int:
    return sum(map(bool, row))


def _are_names(cells: Row, separator: str) -> bool:
    names = list(filter(None, cells))
    roles = [role_of(name) for name in names]
    if separator not in "\t,;":
        return len(set(roles)) > 1 and all(roles)
    if cells[-1] and names == list(map(str, range(len(names)))):
        return True  # as pandas numbers columns that have no names
    is_typed = any(is_number(name) or (name in KNOWN_TAGS and name != "n") for name in names)
    is_entry = len(names) == 1 and cells[0]  # with its other cells left empty
    return any(roles) and not is_typed and not is_entry and names[1:] != ["n"]


def _heads(names: Row, below: Sequence[Row], has_titles: bool) -> bool:
    """Whether the rows `below` make this a header, and not an entry such as `区块链,术语`."""
    rows = [row for row in below if len(row) > 1 and row != names]
    is_table = 2 * len(rows) > len(below)
    if all(map(role_of, filter(None, names))):
        return is_table or not has_titles
    if not is_table or any(row[1] == names[1] != "" for row in rows):
        return False
    may_be_entry = has_chinese(names[0]) and not role_of(names[0]) and role_of(names[1]) == "word"
    has_distinct_firsts = len({row[0] for row in rows}) == len(rows)
    return not (may_be_entry and has_distinct_firsts and are_categories(rows))
