"""Telling what parts the columns of a word list that has no header."""

import re
from collections import Counter
from collections.abc import Sequence

from crfseg.corpus.lines import BadLine, most
from crfseg.corpus.markup import KNOWN_TAGS
from crfseg.corpus.wordlists.cells import are_categories, as_count, has_chinese, is_id, is_number

SEPARATORS = {
    "\t": "tabs",
    ",": "commas",
    ";": "semicolons",
    **{mark: repr(mark) for mark in "，；|/:：="},
}

# A comma or semicolon in 1,000元, 2,4,6-三硝基甲苯 or N,N-二甲基苯胺 is part of the word.
_INNER_MARK = re.compile(
    r"(?<=[0-9])[,;](?=[0-9]{3}(?![0-9,;\s]|$)|(?:[0-9],)*[0-9]'?-)|(?<=[NOS]),(?=[NOS]'?-)"
)


def choose_separator(rows: Sequence[str], is_csv: bool, first_line: int) -> str:
    """That which sets off a count or a tag in the most rows, or else which most rows have."""
    typed: Counter[str] = Counter()
    present: Counter[str] = Counter()
    led: Counter[str] = Counter()
    for row in rows:
        row = _INNER_MARK.sub("", row)
        fields = row.strip().rpartition("\t")[2].split()
        if len(fields) > 1 and _is_column(fields[-1]) and not _ends_cell(fields):
            typed["\t" if "\t" in row.strip() and not is_number(fields[0]) else " "] += 1
        elif "\t" in row.strip():
            typed["\t"] += 1
        elif "\t" in row.lstrip():
            present["\t"] += 1
        elif row.strip("0123456789,;. "):  # 360,5 may be a number or a row
            marks = [mark for mark in SEPARATORS if mark in row.strip()]
            present.update(marks)
            for mark in marks:
                is_led = _is_column(row.partition(mark)[0].strip())
                (led if is_led else typed)[mark] += _sets_off_column(row, mark)
    # Among bare words, 2,4-D is a word too: only most rows can put a column before it.
    for mark, count in led.items():
        if 2 * present[mark] > len(rows):
            typed[mark] += count
        elif not is_csv:
            present[mark] -= count
    for mark, count in typed.most_common():
        # The rarer marks occur inside words too, as in 元/t, so a stray row is not enough.
        needed = 0 if mark in " \t" else present[mark] if mark in ",;" else len(rows)
        if 2 * count > needed and (mark != "\t" or count > typed[" "]):
            return mark
    for mark in SEPARATORS:
        if 2 * present[mark] > len(rows):
            cells = [list(map(str.strip, row.split(mark))) for row in rows if mark in row]
            if mark == "\t" or _is_table(cells, mark in ",;") or (is_csv and mark in ",;"):
                return mark
            if len(cells) > 1 and mark != "，" and most(has_chinese(row[0]) for row in cells):
                raise ambiguous(first_line, mark.join(cells[0]))
    return "," if is_csv and present[","] else " "


def ambiguous(number: int, row: str) -> BadLine:
    return BadLine(
        number,
        f"cannot tell whether {row[:40]!r} is one entry or has columns: put a tab after each entry",
    )


def _is_column(cell: str) -> bool:
    return cell in KNOWN_TAGS or bool(is_number(cell))


def _ends_cell(fields: Sequence[str]) -> bool:
    """Whether the space before the last field only pads a separator, as in `word, 5`."""
    return fields[-2][-1] in SEPARATORS and len(fields) + len(fields[0]) > 3


def _sets_off_column(row: str, mark: str) -> bool:
    cells = [cell.strip(' "') for cell in row.split(mark)]
    typed = [cell in KNOWN_TAGS or as_count(cell) is not None for cell in cells if cell]
    return any(typed) and not all(typed)


def _is_table(rows: Sequence[Sequence[str]], is_usual_mark: bool) -> bool:
    """Whether a mark parts columns of text, and not the halves of sayings: 一不做,二不休."""
    if not any(map(any, rows)):
        return False
    if is_usual_mark and most(
        not all(row[:2])
        or row[0].startswith('"')
        or is_id(row[0])
        or bool(has_chinese(row[0])) != bool(has_chinese(row[1]))
        for row in rows
    ):
        return True
    if not most(has_chinese(row[1]) for row in rows):
        return False
    if len(rows) == 1:
        return is_usual_mark and len(rows[0][1]) <= 2 < len(rows[0][0])
    has_short_cell = any(len(cell) <= 2 for row in rows for cell in row[:2])
    return are_categories(rows) or (is_usual_mark and has_short_cell)
