"""Telling a corpus's format from how it opens. Its parser then refuses a line that does not fit."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from crfseg.corpus import parsers
from crfseg.corpus.lines import BadLine
from crfseg.corpus.markup import has_tag_column, markup_in
from crfseg.corpus.parsers import LABEL, NumberedLines, Record

Parser = Callable[[NumberedLines], Iterator[Record]]

_JSON = re.compile(r'[\[{]+"|[\[{]\n[\[{\s]*"')
# The header of a CSV, or of the TSV that `segment` writes.
_HEADER = re.compile(r'[\w"]*(?:,"?[^\W\d][\w"]*)+\n|.*\twords\n')
_CONLLU = re.compile(r"(?:#.*\n)*[0-9][0-9.-]*(?:(?:\t[^\t\n]+){9}| .* _ _)")


def choose_parser(head: list[tuple[int, str]]) -> Parser:
    """The parser for a file whose first lines with text are `head`."""
    lines = [line.strip() for _, line in head]
    opening = "\n".join(lines)
    if _JSON.match(opening):
        return parsers.parse_jsonl
    if _CONLLU.match(opening) and "_" in opening:  # ten words between tabs leave no field blank
        return parsers.parse_conllu
    if _is_bies([line.split() for _, line in head]):
        return parsers.parse_bies
    if any(map(parsers.is_partial, lines)) and parsers.split_partial(lines[0]):
        return parsers.parse_partial
    tokens = parsers.tagged_tokens(head)
    _, pairs = parsers.opening_pairs(tokens)
    if _are_tagged(pairs, len(tokens)):
        is_labelled = all(len(word) == 1 and LABEL.fullmatch(tag) for word, tag in pairs)
        return parsers.parse_inline_labels if is_labelled else parsers.parse_tagged
    if _HEADER.match(opening):
        raise BadLine(head[0][0], "this is a table: save its column of words alone, with no header")
    if has_tag_column(lines):
        raise BadLine(
            head[0][0],
            "tags stand among the words: write word/tag, or a character and its BIES label on each "
            "line, or if it is text, set `corpus_format` to words",
        )
    return parsers.parse_untagged


def _is_bies(rows: list[list[str]]) -> bool:
    """Whether the first two rows are labelled characters. The label ? alone proves nothing."""
    rows = [row for row in rows if not (len(row) == 1 and LABEL.fullmatch(row[0]))]  # of spaces
    labelled = list(
        takewhile(lambda row: len(row) > 1 and len(row[0]) == 1 and LABEL.fullmatch(row[-1]), rows)
    )
    return len(labelled) >= min(2, len(rows)) and any(row[-1] != "?" for row in labelled)


def _are_tagged(pairs: list[tuple[str, str]], tokens: int) -> bool:
    """Whether the first words prove a tagged corpus, as TCP/IP, 元/kg and 输入/输出 do not."""
    if len(pairs) == 1:
        return tokens == 1 and markup_in("/".join(pairs[0])) is not None
    return any(not word.isascii() and parsers.TAG.fullmatch(tag) for word, tag in pairs)
