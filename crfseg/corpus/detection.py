"""Telling a corpus's format from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from crfseg.corpus import parsers
from crfseg.corpus.lines import BadLine, most
from crfseg.corpus.markup import CHINESE_TAG, HAN, Notation
from crfseg.corpus.parsers import CONLLU_ROW, LABEL, NumberedLines, Record

Parser = Callable[[NumberedLines], Iterator[Record]]

JSON_START = re.compile(r'\s*[\[{]+"')
TAG_CELL = re.compile(f'["/_(]?(?:[A-Za-z][A-Za-z0-9-]{{0,11}}|{CHINESE_TAG})[")]?')
CHINESE = re.compile(f"[{HAN}]")
# Real words seldom join Chinese characters with letters, or with symbols that prose does not use.
MARKED = re.compile(r"[A-Za-z_]|[^\w·，。！？、；：“”‘’「」…—《》,.!?%％]")
MIN_MARKED = 8


def choose_parser(head: list[tuple[int, str]]) -> Parser:
    """`head` is the first lines that have text. A layout that no parser reads is refused."""
    lines = [line for _, line in head]
    rows = parsers.tokens_of(head)
    if most(map(JSON_START.match, lines)) or (
        rows[:1] in ([["["]], [["{"]]) and '":' in "".join(lines)
    ):
        return parsers.parse_jsonl
    if most(
        CONLLU_ROW.match(line) or (row[0].isdecimal() and row.count("_") > 1)
        for line, row in zip(lines, rows, strict=True)
        if not line.startswith("#")
    ):
        return parsers.parse_conllu
    if most(map(parsers.XML.match, lines)):
        raise BadLine(head[0][0], "this is XML: write words between spaces, or word/tag")
    if _is_bies(rows):
        return parsers.parse_bies
    if any(map(parsers.LABELLED_GAP.search, lines)) and most(map(parsers.split_partial, lines)):
        return parsers.parse_partial
    if notation := Notation.of(rows):
        pairs = filter(None, map(notation.split, chain(*rows)))
        if all(len(word) == 1 and LABEL.fullmatch(tag) for word, tag in pairs):
            return parsers.parse_inline_labels
        return parsers.parse_tagged
    _refuse_markup(head, rows)
    return parsers.parse_untagged


def _is_bies(rows: list[list[str]]) -> bool:
    labelled = [r for r in rows if len(r) > 1 and len(r[0]) == 1 and LABEL.fullmatch(r[-1])]
    # A question in plain words ends in ? too, but is not as wide as the other rows.
    widths = {2} | {len(row) for row in labelled if row[-1] != "?"}
    return 2 * sum(len(row) in widths for row in labelled) > len(rows)


def _refuse_markup(head: list[tuple[int, str]], rows: list[list[str]]) -> None:
    advice = "write word/tag, or a bare character first and its BIES label last"
    if len({line for _, line in head}) > 3 and _has_tag_column(rows):
        raise BadLine(head[0][0], f"a table of tags: {advice}")
    for width in (2, 3):
        groups = [row[at : at + width] for row in rows for at in range(0, len(row), width)]
        if len(groups) >= MIN_MARKED + len(rows) and _has_tag_column(groups):
            raise BadLine(head[0][0], f"tags stand among the words: {advice}")
    chinese = [
        (number, token)
        for (number, _), row in zip(head, rows, strict=True)
        for token in filter(CHINESE.search, row)
    ]
    marked = [(number, token) for number, token in chinese if MARKED.search(token)]
    if len({token for _, token in marked}) >= MIN_MARKED and 2 * len(marked) > len(chinese):
        number, token = marked[0]
        raise BadLine(
            number, f"markup such as {token[:40]!r}: write words between spaces, or word/tag"
        )


def _has_tag_column(rows: list[list[str]]) -> bool:
    """Whether the rows make a narrow table of Chinese words and their tags."""
    width = Counter(map(len, rows)).most_common(1)[0][0]
    table = [row for row in rows if len(row) == width]
    if not 1 < width < 10 or len(table) < 0.9 * len(rows) or all(map(str.isascii, chain(*table))):
        return False
    return any(
        sum(bool(TAG_CELL.fullmatch(cell)) for cell in column) >= 0.9 * len(table)
        for column in zip(*table, strict=True)
    )
