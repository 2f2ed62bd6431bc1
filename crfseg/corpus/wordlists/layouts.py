"""Reading a list's lines: without comments, and as a table or row by row."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from crfseg.corpus.files import BOM
from crfseg.corpus.lines import BadLine, naming_line
from crfseg.corpus.wordlists.cells import KNOWN_TAG, NUMBER, TAG, has_chinese, role_of
from crfseg.corpus.wordlists.entries import MAX_WORD_LENGTH, WordList
from crfseg.corpus.wordlists.rows import ONE_A_LINE, read_rows
from crfseg.corpus.wordlists.tables import find_delimiter, known_header, read_table
from crfseg.support.compression import plain_suffix

MAX_ROW_LENGTH = 10_000
MAX_ROWS = 20_000_000

_COMMENT = re.compile(r"(?<!\S)#!? ")
_CODE = re.compile(r"""[\[{(]+\s*(["'])\w.*\1""")
# A count and a tag that share the cell after a tab.
_SHARED_CELL = re.compile(rf"(?<=\t)(?:{NUMBER} +{TAG}|{KNOWN_TAG} +{NUMBER})\s*$")


def parse(text: Iterable[str], name: str, parts: bool) -> WordList:
    with naming_line(name):
        lines = _without_comments(text)
        entries = _read(lines, plain_suffix(str(name)) == ".csv", parts)
        if len(longest := max(entries.words, key=len, default="")) > MAX_WORD_LENGTH:
            number = next((n for n, line in enumerate(lines, 1) if longest[:50] in line), 1)
            raise _too_long(number, MAX_WORD_LENGTH)
    return entries


def is_corpus(head: list[tuple[int, str]]) -> bool:
    """Whether a file that starts with these lines holds sentences, and not a list's rows."""
    from crfseg.corpus.detection import choose_parser  # which other readers of lists do without
    from crfseg.corpus.parsers import parse_untagged

    with suppress(BadLine):
        if choose_parser(head) is not parse_untagged:
            return True
    lines = [line for _, line in head]
    try:
        _read(_without_comments(lines), is_csv=False, parts=True)
    except BadLine:
        return any(sum(map(bool, map(has_chinese, line.split()))) > 1 for line in lines)
    return False


def _without_comments(text: Iterable[str]) -> list[str]:
    """The lines without their comments. One that is left blank stays, to keep the numbering."""
    lines: list[str] = []
    last_comment = -1
    for line in islice(text, MAX_ROWS + 1):
        if len(line) > MAX_ROW_LENGTH:
            raise _too_long(len(lines) + 1, MAX_ROW_LENGTH)
        if "#" in line or BOM in line:
            line = _before_comment(line.removeprefix(BOM))  # files joined by `cat` have several
            if not line or (line == "#" and last_comment == len(lines)):
                line, last_comment = "", len(lines) + 1
        lines.append(line)
    if len(lines) > MAX_ROWS:
        raise BadLine(len(lines), f"a list may have at most {MAX_ROWS:,} lines")
    return lines


def _before_comment(line: str) -> str:
    for match in _COMMENT.finditer(line):
        before, comment = line[: match.start()], line[match.start() :]
        if not before.strip() or comment.count('"') % 2 == 0:  # or else it is in a quoted cell
            return before
    return line


def _too_long(number: int, limit: int) -> BadLine:
    return BadLine(number, f"longer than the limit of {limit:,} characters: {ONE_A_LINE}")


def _read(lines: list[str], is_csv: bool, parts: bool) -> WordList:
    first = next((at for at, line in enumerate(lines) if line.strip()), None)
    if first is None:
        return WordList()
    if _CODE.match("".join(lines[first : first + 2]).strip()):
        raise BadLine(first + 1, f"this is JSON or Python: {ONE_A_LINE}")
    header, fields = known_header(lines, is_csv), lines[first].split(" ")
    is_spaced_header = len(fields) > 1 and all(map(role_of, fields))
    if is_spaced_header or re.fullmatch("sep=.?", lines[first]):  # the second is a hint for Excel
        lines[first] = ""
    delimiter = header.delimiter if header else find_delimiter(lines, is_csv)
    if not delimiter:
        return read_rows(enumerate(lines, 1), parts)
    if delimiter == "\t" and not header:
        lines = [_with_own_cells(line) if " " in line else line for line in lines]
    return read_table(lines, delimiter, header, parts)


def _with_own_cells(line: str) -> str:
    """The row with a tab between its count and its tag, if only a space parts them."""
    return _SHARED_CELL.sub(lambda cell: "\t".join(cell[0].split()), line)
