"""Lists that are tables, as spreadsheets and pandas save them.

The words are the column that a header names, or the only column of text, or the only one with
Chinese. Any other table is refused.
"""

import csv
import re
from collections.abc import Sequence
from functools import cache
from itertools import islice

from crfseg.corpus.delimited import TOP_ROWS, Row, find_header
from crfseg.corpus.lines import BadLine
from crfseg.corpus.markup import HAN, KNOWN_TAGS
from crfseg.corpus.wordlists.cells import KNOWN_TAG, NUMBER, as_count, has_chinese, is_tag, role_of
from crfseg.corpus.wordlists.entries import WordList
from crfseg.corpus.wordlists.rows import ONE_A_LINE, marked_entries, read_rows

Cells = tuple[str, ...]  # which the garbage collector need not visit, unlike lists
Column = Sequence[str]

MAX_COLUMNS = 256

_HEADER_LINES = 30
_SHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "inf")
_MISSING = {"", "-", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", *_SHEET_ERRORS}
# A comma or semicolon beside Chinese or a quoted cell, or before a last count or tag. In 1,000元,
# 2,4-D and N,N-二甲基苯胺 it is part of the word.
_DELIMITER = re.compile(
    rf'(?:[{HAN}]|\w") *([,;])[,; ]*[^,; ]|[^,; ] *([,;])[,; ]*"?[{HAN}]|[{HAN}]([,;]){{2}}'
    rf"|[A-Za-z{HAN}][^,;]*([,;]) *(?:{NUMBER}|{KNOWN_TAG})[,;]*$"
)
_is_saying = re.compile(rf"[{HAN}]{{3,}},[{HAN}]{{3,}}").fullmatch
_is_jieba_row = re.compile(rf"\S*[^\s,;] +[0-9]+(?: +{KNOWN_TAG})?").fullmatch
_has_point_groups = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+").fullmatch


def known_header(lines: Sequence[str], is_csv: bool) -> Row | None:
    """The first row of names with a well-known one. A lone name may be a title or an entry."""
    top, lone = list(lines[:_HEADER_LINES]), None
    while row := find_header(top, role_of):
        above = list(filter(str.strip, lines[: row.start]))
        names = list(filter(None, row.cells))
        if len(names) > 1 or not row.cells[0]:
            if _is_header(row, above, lines[row.end : row.end + TOP_ROWS]):
                return row
        elif not above and role_of(names[0]) in ("word", "name"):
            lone = row if is_csv or lines[row.start].strip() != names[0] else None
        top[row.start : row.end] = [""] * (row.end - row.start)
    return lone


def _is_header(row: Row, above: Sequence[str], below: Sequence[str]) -> bool:
    """Whether a row that has a column's name is no entry, such as `名称,5` or `区块链,术语`."""
    names = list(filter(None, row.cells))
    if all(map(role_of, names)):
        return not above or any(row.delimiter in line for line in below)
    titles = ([cell for cell in line.split(row.delimiter) if cell.strip()] for line in above)
    has_value = any(as_count(name) is not None or name in KNOWN_TAGS for name in names)
    is_category = names[1] in ("术语", "新词") and has_chinese(names[0]) and not role_of(names[0])
    recurs = any(
        cells[1:] == row.cells[1:] and cells != row.cells
        for cells in (line.strip().split(row.delimiter) for line in below)
    )
    return not (has_value or is_category or recurs) and all(len(t) < len(names) for t in titles)


def find_delimiter(lines: Sequence[str], is_csv: bool) -> str | None:
    """What parts the cells of the first row that has several, if any row has. Tabs come first."""
    text = "".join(lines)
    if "\t" in text and any("\t" in line.strip() for line in lines):
        return "\t"
    if "," not in text and ";" not in text:
        return None
    rows = [line.strip() for line in lines if "," in line or ";" in line]
    for row in rows:
        match = _DELIMITER.search(row)
        may_be_entry = not is_csv and (_is_saying(row) or _is_jieba_row(row))
        if match and not may_be_entry and not marked_entries(row):
            return match[match.lastindex or 0]
    return "," if is_csv and any("," in row for row in rows) else None


def read_table(lines: Sequence[str], delimiter: str, header: Row | None, parts: bool) -> WordList:
    """The entries below the header. A row without a delimiter is read as in any other list."""
    names = tuple(header.cells) if header else ()
    rows = _split(lines, delimiter, header.end if header else 0)
    if not header and (end := _end_of_unknown_header(list(rows.values()))):
        names = [rows.pop(number) for number in list(islice(rows, end))][-1]
    bare = [number for number, cells in rows.items() if len(cells) == 1 != len(names)]
    repeated_headers = [number for number, cells in rows.items() if cells == names]
    for number in bare + repeated_headers:
        del rows[number]
    entries = _entries(rows, names, delimiter) if rows else WordList()
    entries.extend(read_rows(((number, lines[number - 1]) for number in bare), parts))
    return entries


def _split(lines: Sequence[str], delimiter: str, first: int) -> dict[int, Cells]:
    """The cells of each row that has any from `lines[first]` on, by its line's number."""
    lines = lines[first:]
    if '"' in "".join(lines):
        ended = (f"{line}\n" for line in lines)
        reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
        rows, start = {}, first + 1
        try:
            for row in reader:
                if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                    raise csv.Error  # two stray quotation marks, and the rows between them
                if any(cells := tuple(map(str.strip, row))):
                    rows[start] = cells
                start = first + reader.line_num + 1
            return rows
        except csv.Error:
            if delimiter != "\t":  # programs that write tabs seldom escape a quotation mark
                raise BadLine(start, "a quoted cell is not closed, or text follows it") from None
    split = (tuple(map(str.strip, line.split(delimiter))) for line in lines)
    return {number: cells for number, cells in enumerate(split, first + 1) if any(cells)}


def _end_of_unknown_header(rows: list[Cells]) -> int:
    """How many rows are titles and a header of unknown names, which has text above numbers."""
    for index, names in enumerate(rows[:TOP_ROWS]):
        numbered = tuple(map(str, range(len(names))))
        if names in (("", *numbered[:-1]), numbered) and len(names) > 1:  # as pandas names columns
            return index + 1
        if sum(map(bool, names)) > 1:
            if has_chinese("".join(names)) and not KNOWN_TAGS.isdisjoint(names):
                break
            columns_under_text = (
                [row[at] for row in rows[index + 1 :] if at < len(row)]
                for at, name in enumerate(names)
                if name not in _MISSING and _count_in(name) is None
            )
            return index + 1 if any(map(_holds_counts, columns_under_text)) else 0
    return 0


def _entries(rows: dict[int, Cells], names: Cells, delimiter: str) -> WordList:
    numbers, blank = list(rows), [""] * len(rows)
    if (width := max(map(len, rows.values()))) > MAX_COLUMNS:
        widest = next(number for number in numbers if len(rows[number]) == width)
        raise BadLine(widest, f"more than the limit of {MAX_COLUMNS} columns: {ONE_A_LINE}")
    columns: list[Column] = [
        [cells[at] if at < len(cells) else "" for cells in rows.values()]
        for at in range(max(width, len(names)))
    ]
    roles = [role_of(name) for name in names] + [None] * (len(columns) - len(names))
    word_at = _word_column(columns, roles, numbers, delimiter)
    later = [at for at in range(word_at + 1, len(columns)) if not roles[at]]
    counts = [at for at, role in enumerate(roles) if role == "count"]
    counts = counts or [at for at in later if _holds_counts(columns[at])]
    counts = counts or [at for at in later if any(map(str.isdecimal, columns[at]))]  # to refuse
    tags = [at for at, role in enumerate(roles) if role == "tag"]
    tags = tags or [at for at in later if _holds_tags(columns[at], at - 1 in counts)]

    entries, count_in = WordList(), cache(_count_in)  # a large list has few distinct counts
    chosen = [columns[found[0]] if found else blank for found in ([word_at], counts, tags)]
    for number, word, written, tag in zip(numbers, *chosen, strict=True):
        if delimiter == ";" and _has_point_groups(written):  # where the comma is decimal
            written = written.replace(".", "")
        count = count_in(written)
        if count is None and written in KNOWN_TAGS:  # the count is optional
            tag = tag or written
        elif count is None and written not in _MISSING:
            raise BadLine(number, f"{written[:40]!r} is no count: give a number or none")
        if "\n" in word:
            raise BadLine(number, f"the cell {word[:40]!r} has several lines: give each a row")
        if tag == "!":
            raise BadLine(number, "to delete a word, list it in jieba's layout with a count of 0")
        if word:
            entries.add(word, count, tag if tag not in _MISSING and " " not in tag else None)
    return entries


def _word_column(
    columns: list[Column], roles: list[str | None], numbers: list[int], delimiter: str
) -> int:
    found = [at for at, role in enumerate(roles) if role == "word"]
    found = found or [at for at, role in enumerate(roles) if role == "name"]
    found = found or [at for at, column in enumerate(columns) if has_chinese("".join(column))]
    found = found or [at for at, column in enumerate(columns) if any(map(_is_text, column))]
    if len(found) == 1 or (len(found) == 2 and _are_scripts(*(columns[at] for at in found))):
        return found[0]
    # The row to show is the first that has Chinese in the most of the rival columns.
    place = max(
        range(len(numbers)),
        key=lambda row: sum(bool(has_chinese(columns[at][row])) for at in found),
    )
    row = delimiter.join(column[place] for column in columns)
    names = ("word" if at == min(found, default=0) else "note" for at in range(len(columns)))
    raise BadLine(
        numbers[place],
        f"cannot tell which cell of {row[:40]!r} is the word: give the table a header such as "
        f"{delimiter.join(names)[:40]!r}, or write one entry a line, quoted if it has a comma",
    )


def _is_text(cell: str) -> bool:
    return cell not in _MISSING and cell not in KNOWN_TAGS and as_count(cell) is None


def _are_scripts(first: Column, second: Column) -> bool:
    """Whether two columns spell the same words: always as long, and sometimes alike."""
    are_as_long = list(map(len, first)) == list(map(len, second))
    return are_as_long and any(a == b != "" for a, b in zip(first, second, strict=True))


def _holds_counts(column: Column) -> bool:
    cells = set(column) - _MISSING - KNOWN_TAGS
    are_counts = all(_count_in(cell) is not None for cell in cells)
    return are_counts and any(as_count(cell) is not None for cell in cells)


def _holds_tags(column: Column, follows_counts: bool) -> bool:
    """Whether these are tags, and not translations: they follow counts, recur or are known."""
    tags = set(column) - _MISSING
    if not tags or not all(is_tag(tag) or tag == "!" for tag in tags):
        return False
    is_known = not tags.isdisjoint(KNOWN_TAGS)
    return follows_counts or is_known or len(tags) < sum(map(tags.__contains__, column))


def _count_in(cell: str) -> float | None:
    """The cell's count. A slip such as THUOCL's 3? and 125472s is still one."""
    count = as_count(cell)
    return as_count(cell[:-1]) if count is None and cell.isascii() and len(cell) > 1 else count
