"""Deciding a word list's layout: its comments, titles, header and separator."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from crfseg.corpus.files import BOM
from crfseg.corpus.lines import BadLine, most, naming_line
from crfseg.corpus.markup import HAN
from crfseg.corpus.wordlists import patterns
from crfseg.corpus.wordlists.cells import KNOWN_TAG, NUMBER, are_categories, is_number, role_of
from crfseg.corpus.wordlists.entries import MAX_WORD_LENGTH, WordList
from crfseg.corpus.wordlists.headers import find_header
from crfseg.corpus.wordlists.jieba_layout import FOREIGN, read_jieba
from crfseg.corpus.wordlists.patterns import RowPattern, first_fitting
from crfseg.corpus.wordlists.separators import ambiguous, choose_separator
from crfseg.corpus.wordlists.tables import read_table, sample_of
from crfseg.support.compression import plain_suffix

MAX_ROW_LENGTH = 10_000
MAX_ROWS = 20_000_000

# So much of a row shows its layout.
_JUDGED_LENGTH = 300
_COMMENT = re.compile(r"(?<!\S)# ")
_CODE = re.compile(r"""[\[{(]+\s*(["']).+\1""")
_ONE_CELL = re.compile(r'"((?:[^"\t]|"")+)"')
_ONE_A_LINE = "a list has one entry a line"
_BETWEEN_WORDS = r"[,;，；、|] ?|\s+"
_SIDE_BY_SIDE = re.compile(f"[{HAN}]+(?:(?:{_BETWEEN_WORDS})[{HAN}]+){{2,}}[,;，；、。]?")
# A Chinese word, and more Chinese after it, in a row that no count and tag close.
_DESCRIBED = re.compile(
    rf"(?!.*\s{NUMBER}\s+{KNOWN_TAG}$)(\S*[{HAN}])\s+(?:{NUMBER}\s+)?([{HAN}]\S*)"
)


def parse(text: Iterable[str], name: str) -> WordList:
    with naming_line(name):
        lines = _without_comments(text)
        entries = _read(lines, is_csv=plain_suffix(str(name)) == ".csv")
        if len(longest := max(entries.words, key=len, default="")) > MAX_WORD_LENGTH:
            number = next((n for n, line in enumerate(lines, 1) if longest[:50] in line), 1)
            raise _too_long(number, MAX_WORD_LENGTH)
    return entries


def is_corpus(head: list[tuple[int, str]]) -> bool:
    """Whether a file that starts with these lines holds sentences, and not a list's rows."""
    from crfseg.corpus.detection import choose_parser  # which other readers of lists do without
    from crfseg.corpus.parsers import parse_tagged, parse_untagged

    with suppress(BadLine):
        parser = choose_parser(head)
        if parser is parse_tagged:
            return any(len(line.split()) > 1 and not _COMMENT.search(line) for _, line in head)
        if parser is not parse_untagged:
            return not most(any(map(is_number, line.split()[1:2])) for _, line in head)
    lines = [_without_comment(line[:_JUDGED_LENGTH]) for _, line in head]
    rows = [line.strip() for line in lines if line.strip()]
    chinese = [sum(not field.isascii() for field in row.split()) for row in rows]
    is_wide = most(count > 1 for count in chinese) or 10 * sum(n > 2 for n in chinese) > len(rows)
    return is_wide and not (find_header(lines) or _has_columns(rows))


def _has_columns(rows: list[str]) -> bool:
    widths = {len(row.split("\t")) for row in rows}
    fields = [row.split() for row in rows]
    return (
        _punctuated_pattern(rows) is not None
        or first_fitting(patterns.DISTINCT, rows) is not None
        or (len(rows) > 1 and len(widths) == 1 and 1 < max(widths) < 6)
        or (max(map(len, fields)) < 6 and most(any(map(is_number, row[:3])) for row in fields))
        or (len(rows) > 1 and {*map(len, fields)} == {2} and are_categories(fields))
    )


def _without_comments(text: Iterable[str]) -> list[str]:
    """A line that is dropped stays as a blank one, so that the others keep their numbers."""
    lines: list[str] = []
    for line in islice(text, MAX_ROWS + 1):
        if len(line) > MAX_ROW_LENGTH:
            raise _too_long(len(lines) + 1, MAX_ROW_LENGTH)
        if "# " in line or BOM in line:
            line = line.removeprefix(BOM)  # files joined with `cat` have several
            line = _without_comment(line)
        lines.append(line)
    if len(lines) > MAX_ROWS:
        raise BadLine(len(lines), f"a list may have at most {MAX_ROWS:,} lines")
    top = [line.strip() for line in lines[:200]]
    has_settings = "..." in top and any(line.startswith("name:") for line in top)
    if has_settings and next(filter(None, top)) == "---":  # as Rime's lists have
        _blank(lines, top.index("...") + 1)
    elif top and re.fullmatch("sep=.?", top[0]):  # a hint for Excel
        _blank(lines, 1)
    return lines


def _without_comment(line: str) -> str:
    for match in _COMMENT.finditer(line):
        before, comment = line[: match.start()], line[match.start() :]
        if not before.strip() or comment.count('"') % 2 == 0:  # or else it is in a quoted cell
            return before
    return line


def _blank(lines: list[str], count: int) -> None:
    lines[:count] = [""] * count


def _too_long(number: int, limit: int) -> BadLine:
    return BadLine(number, f"longer than the limit of {limit:,} characters; {_ONE_A_LINE}")


def _read(lines: list[str], is_csv: bool) -> WordList:
    if header := find_header(lines):
        _blank(lines, header.line)
    filled = list(filter(str.strip, lines))
    if not filled:
        return WordList()
    rows = [row[:_JUDGED_LENGTH] for row in filled[sample_of(filled)]]
    stripped = list(map(str.strip, rows))
    first = lines.index(filled[0]) + 1
    if header and header.separator != " ":
        return read_table(lines, header.separator, header.names)
    if _CODE.match("".join(filled[:2]).strip()):
        raise BadLine(first, f"this is JSON or Python: {_ONE_A_LINE}")
    if pattern := _punctuated_pattern(rows):
        return pattern.read(lines)
    is_quoted = most(map(_ONE_CELL.fullmatch, stripped))
    if not header and not is_quoted:
        if _are_run_together(stripped):
            raise BadLine(first, f"several words on a line: {_ONE_A_LINE}")
        if (separator := choose_separator(rows, is_csv, first)) != " ":
            return read_table(lines, separator, None)
    if is_quoted or is_csv:
        lines = list(map(_unquoted, lines))
        if len(filled) > 1 and role_of(filled[0].strip()) == "word":
            _blank(lines, first)
    pattern = None if is_quoted else _choose_pattern(stripped, header is not None, first)
    return pattern.read(lines) if pattern else read_jieba(lines)


def _are_run_together(rows: list[str]) -> bool:
    """Whether each row lists words side by side, rather than a word and its categories."""
    if not most(map(_SIDE_BY_SIDE.fullmatch, rows)):
        return False
    cells = [re.split(_BETWEEN_WORDS, row) for row in rows]
    if len(cells) == 1:
        return len(cells[0]) > 3 or len(cells[0][1]) > 2
    if len(set(map(len, cells))) == 1 and are_categories(cells):
        return False
    return most(len(row) > 3 and "\t" not in line for row, line in zip(cells, rows, strict=True))


def _unquoted(line: str) -> str:
    """The cell of a table with one column. The tab makes all of it the word."""
    match = _ONE_CELL.fullmatch(line.strip())
    return match[1].replace('""', '"') + "\t" if match else line


def _punctuated_pattern(rows: list[str]) -> RowPattern | None:
    rows = [row.strip() if "\t" not in row else "" for row in rows if not row.startswith("#")]
    return first_fitting(patterns.PUNCTUATED, rows)


def _choose_pattern(rows: list[str], has_header: bool, first: int) -> RowPattern | None:
    """None is jieba's layout."""
    # Among bare words, a few rows decide only if they are plainly not a word with spaces.
    wide = [row for row in rows if len(row.split()) > 1]
    if not any(map(FOREIGN.search, wide)):
        wide = rows
    if pattern := first_fitting(patterns.DISTINCT, wide):
        return pattern
    if len(rows) > 1 and (pattern := first_fitting(patterns.LESS_DISTINCT, rows)):
        return pattern
    if patterns.MORE_COLUMNS.fits(wide) or has_header:
        return patterns.MORE_COLUMNS
    described = [match for match in map(_DESCRIBED.match, rows) if match]
    if len(described) < 2 or 2 * len(described) <= len(rows):
        return None
    if are_categories([match.groups() for match in described]):
        return patterns.MORE_COLUMNS
    raise ambiguous(first, described[0].string)
