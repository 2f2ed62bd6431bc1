"""Lists that are tables, as spreadsheets and pandas save them."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from crfseg.corpus.lines import BadLine, most
from crfseg.corpus.markup import KNOWN_TAGS
from crfseg.corpus.wordlists.cells import (
    KNOWN_TAG,
    NUMBER,
    as_count,
    has_chinese,
    is_id,
    is_reading,
    is_tag,
    role_of,
)
from crfseg.corpus.wordlists.entries import WordList, misfit
from crfseg.corpus.wordlists.headers import TOP_ROWS, Row
from crfseg.corpus.wordlists.separators import SEPARATORS

SAMPLE_ROWS = 1000

_SHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "inf")
_MISSING = {"", "-", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", *_SHEET_ERRORS}
_OTHER_COLUMNS = re.compile(
    rf"[^\0-\x7f](?:[\t,;] ?(?:{NUMBER}|{KNOWN_TAG})| +(?:{NUMBER} +)?{KNOWN_TAG}\b| +{NUMBER})"
    r"(?:[\t,;]|$)"
)
_is_keys = re.compile("[a-z]{1,4}").fullmatch  # as typed in Wubi or Cangjie
_has_point_groups = re.compile(r"[1-9][0-9]{0,2}(?:\.[0-9]{3})+").fullmatch


class Columns(NamedTuple):
    """Which columns hold the word, the count and the tag."""

    word: int
    count_at: int | None
    tag: int | None


def sample_of(rows: Sequence[object]) -> slice:
    return slice(None, None, len(rows) // SAMPLE_ROWS + 1)


def read_table(lines: Sequence[str], separator: str, header: Row | None) -> WordList:
    """`lines` no longer hold the `header`, if one was known by its names, nor any title over it."""
    rows = [(number, row) for number, row in _split(lines, separator) if any(row)]
    if not rows:
        return WordList()
    sample = [row for _, row in rows[sample_of(rows)]]
    columns = _choose_columns(sample, header or [])
    if header is None and (start := _after_header([row for _, row in rows[:TOP_ROWS]], columns)):
        header, rows = rows[start - 1][1], rows[start:]
        columns = _choose_columns([row for _, row in rows[sample_of(rows)]], header)
    width = 1 + max(column or 0 for column in columns)
    word_at, count_at, tag_at = columns
    layout = f"columns parted by {SEPARATORS[separator]}, with the word in column {word_at + 1}"
    if count_at is not None:
        layout += f" and its count in column {count_at + 1}"

    entries = WordList()
    for number, row in rows:
        if row == header:  # of a second file, joined to the first
            continue
        is_bare = len(row) == 1
        row += [""] * (width - len(row))
        word = row[word_at]
        written = "" if count_at is None else row[count_at]
        tag = "" if tag_at is None else row[tag_at]
        if separator == ";" and _has_point_groups(written):  # where the comma is decimal
            written = written.replace(".", "")
        count = _count_in(written) if written else None
        if count is None and written in KNOWN_TAGS and not tag:  # the count is optional
            written, tag = "", written
        if (
            (count is None and written not in _MISSING)
            or (is_bare and (word_at or _OTHER_COLUMNS.search(word)))
            or (not word and any(map(has_chinese, row)))
            or "\n" in word
        ):
            raise misfit(number, lines[number - 1], layout)
        if word:
            entries.add(word, count, tag if tag not in _MISSING and " " not in tag else None)
    return entries


def _count_in(cell: str) -> float | None:
    """In a column of counts, a slip such as THUOCL's 3? and 125472s is still one."""
    count = as_count(cell)
    return as_count(cell[:-1]) if count is None and cell.isascii() and len(cell) > 1 else count


def _split(lines: Sequence[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each row's cells, after the number of its first line."""
    if any('"' in line for line in lines):
        ended = (f"{line}\n" for line in lines)
        reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
        rows, start = [], 1
        try:
            for row in reader:
                if separator == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                    raise csv.Error  # two stray quotation marks, and the rows between them
                rows.append((start, [cell.strip() for cell in row]))
                start = reader.line_num + 1
            return iter(rows)
        except csv.Error:
            if separator != "\t":  # programs that write tabs seldom escape a quotation mark
                raise BadLine(start, "a quoted cell is not closed, or text follows it") from None
    return enumerate((list(map(str.strip, line.split(separator))) for line in lines), 1)


def _choose_columns(rows: Sequence[Row], header: Row) -> Columns:
    columns = list(zip_longest(*rows, fillvalue=""))
    filled = [at for at, column in enumerate(columns) if any(column)]
    roles = dict(enumerate(role_of(name) if name else "index" for name in header))

    def named(role: str) -> int | None:
        return next((at for at in roles if roles[at] == role), None)

    def mostly(test: Callable[[str], object], at: int) -> bool:
        cells = [cell for cell in columns[at] if cell not in _MISSING]
        return 2 * sum(bool(test(cell)) for cell in cells) >= len(cells) > 0

    numbers = [at for at in filled if mostly(lambda cell: as_count(cell) is not None, at)]
    texts = [at for at in filled if at not in numbers or mostly(has_chinese, at)] or filled
    unnamed = [at for at in texts if roles.get(at) is None] or texts
    word, *others = [at for at in roles if roles[at] == "word"] or unnamed
    for later in others:
        if later in filled and mostly(has_chinese, later):
            if word in filled and not _describes(columns[word], columns[later]):
                break
            word = later

    free = [at for at in filled if at != word and roles.get(at) is None]
    if (count := named("count")) is None:
        after = [at for at in free if at > word and _holds_counts(columns[at])]
        before = [at for at in free if at < word and at in numbers and not _counts_up(columns[at])]
        count = next(iter(after + before[::-1]), None)
    if (tag := named("tag")) is None:
        for at in free:
            is_third = count == word + 1 == at - 1
            repeats = 2 * len(set(columns[at])) <= len(columns[at])
            is_own = (is_third or repeats) and mostly(is_tag, at)
            if at != count and (is_own or mostly(KNOWN_TAGS.__contains__, at)):
                return Columns(word, count, at)
    return Columns(word, count, tag)


def _describes(first: Sequence[str], later: Sequence[str]) -> bool:
    """Whether the `first` column is the `later` one's reading, tag, id, date or category."""
    pairs = list(zip(first, later, strict=True))
    return (
        most(is_reading(a, b) or a in KNOWN_TAGS for a, b in pairs)
        or (most(is_id(a) or _is_keys(a) for a in first) and not _are_kinds(later, first))
        or 2 * len(set(first)) <= len(set(later))
    )


def _are_kinds(cells: Sequence[str], words: Sequence[str]) -> bool:
    """As in RTX4090,显卡 and java,语言."""
    return 2 * len(set(cells)) <= len(set(words)) or max(map(len, cells)) <= 2


def _holds_counts(column: Sequence[str]) -> bool:
    cells = [cell for cell in column if cell not in _MISSING and cell not in KNOWN_TAGS]
    return 2 * sum(as_count(cell) is not None for cell in cells) >= len(cells) > 0


def _counts_up(column: Sequence[str]) -> bool:
    """Whether these are the numbers of rows, of which a sample has every so manieth."""
    numbers = [int(cell[:18]) for cell in column if cell.isdecimal()]
    steps = {b - a for a, b in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0 and numbers[0] <= 1


def _after_header(top: Sequence[Row], columns: Columns) -> int:
    """The number of rows up to a header of unknown names, which shows by having no count."""
    if columns.count_at is None:
        typed = [at for at in range(columns.word) if top[-1][at : at + 1] != [""]][:1]
    else:
        typed = [columns.count_at]
    for index, row in enumerate(top[:-1]):
        if sum(map(bool, row)) > 1:
            cells = [row[at] for at in typed if at < len(row)]
            tags = KNOWN_TAGS if any(map(has_chinese, row)) else ()
            names = [cell for cell in cells if cell not in _MISSING and cell not in tags]
            is_header = names and _count_in(names[0]) is None and _is_numeric(top[index + 1], typed)
            return index + 1 if is_header else 0
    return 0


def _is_numeric(row: Row, columns: Sequence[int]) -> bool:
    return all(at < len(row) and as_count(row[at]) is not None for at in columns)
