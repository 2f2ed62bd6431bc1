"""Lists whose fields are parted by spaces: jieba's layout, and those that could pass for it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from crfseg.corpus.markup import HAN, JIEBA_TAGS, KNOWN_TAGS
from crfseg.corpus.parsers import BadLine
from crfseg.corpus.wordlists.cells import (
    KNOWN_TAG,
    NUMBER,
    PINYIN,
    TAG,
    as_count,
    has_chinese,
    is_number,
    is_reading,
    is_tag,
)
from crfseg.corpus.wordlists.entries import WordList

_COUNT, _TAG = rf"\s+(?P<count>{NUMBER})", rf"\s+(?P<tag>{KNOWN_TAG})"
# What follows a word when a row has another layout than jieba's. Lone letters may be the word's.
FOREIGN = re.compile(
    rf"[{HAN}](?:[,;]\s*(?:{NUMBER}|{KNOWN_TAG})(?:[,;]|$)"
    rf"|(?:\s+{NUMBER})?\s+(?:(?=[nv]|[a-z]{{2}}){KNOWN_TAG}|#[^#\s]+)(?!\S))"
)


class RowPattern(NamedTuple):
    """A layout in which every row that is more than a bare word matches one pattern."""

    description: str
    pattern: re.Pattern[str]
    # Whether a row that matches could hardly be in jieba's layout instead.
    is_evidence: Callable[[re.Match[str]], object] = bool

    def fits(self, rows: Sequence[str]) -> bool:
        matches = filter(None, map(self.pattern.fullmatch, rows))
        return 2 * sum(bool(self.is_evidence(match)) for match in matches) > len(rows)

    def read(self, lines: Sequence[str]) -> WordList:
        entries = WordList()
        for number, line in enumerate(map(str.strip, lines), 1):
            if match := self.pattern.fullmatch(line):
                fields = match.groupdict()
                count = fields.get("count") or fields.get("leading_count")
                entries.add(fields["word"], as_count(count) if count else None, fields.get("tag"))
                if fields.get("variant") not in (None, fields["word"]):
                    entries.add(fields["variant"])
            elif self is CEDICT and line.startswith("#"):
                continue
            elif len(line.split()) > 1:
                raise misfit(number, line, self.description)
            elif line:
                entries.add(line)
        return entries


def _has_tags_first(match: re.Match[str]) -> bool:
    is_own_tag = match["tag"].islower() and not match["word"].isascii()
    return " " not in match["word"] and (
        match["tag"] in KNOWN_TAGS or is_own_tag or bool(match["more"])
    )


def _has_reading(match: re.Match[str]) -> bool:
    reading = match["reading"]
    is_word = reading in JIEBA_TAGS or (
        reading.isascii() and reading.isalpha() and reading.istitle()
    )
    return not is_word and is_reading(reading, match["word"])


CEDICT = RowPattern(
    "CC-CEDICT's traditional simplified [pinyin] /gloss/",
    re.compile(r"(?P<variant>[^#\s]\S*) (?P<word>\S+) \[.*\](?: \{.*\})?(?: /.*)?"),
)
COUNT_FIRST = RowPattern(
    "count word [tag]",
    re.compile(rf"(?P<leading_count>{NUMBER})\s+(?P<word>.+?)(?:{_COUNT})?(?:{_TAG})?"),
    lambda match: not is_number(match["word"]),
)
MORE_COLUMNS = RowPattern(
    "a word and then its columns",
    re.compile(rf"(?P<word>\S+)(?:{_COUNT})?(?:{_TAG})?(?P<more>\s.*)?"),
    lambda match: match["more"] and (match["tag"] or (match["count"] and "." in match["more"])),
)
PATTERNS = (
    CEDICT,
    RowPattern(
        "word pinyin [count]",
        re.compile(rf"(?P<word>\S+)\s+(?P<reading>{PINYIN})(?:{_COUNT})?"),
        _has_reading,
    ),
    RowPattern(
        "pinyin word [count]",
        re.compile(rf"(?P<reading>{PINYIN})\s+(?P<word>\S*[^\0-\x7f]\S*)(?:{_COUNT})?"),
        _has_reading,
    ),
    RowPattern(
        "word tag count",
        re.compile(rf"(?P<word>.+?)\s+(?P<tag>{TAG}){_COUNT}(?P<more>(?:\s+{TAG}\s+{NUMBER})*)"),
        _has_tags_first,
    ),
)


def misfit(number: int, line: str, layout: str) -> BadLine:
    return BadLine(number, f"{line.strip()[:40]!r} does not fit the list's layout, {layout}")


def read_jieba(lines: Sequence[str]) -> WordList:
    """`word [count] [tag]`, where a word may hold spaces and a count of 0 deletes it."""
    entries = WordList()
    words, counts, tags = entries.words, entries.counts, entries.tags
    for number, line in enumerate(lines, 1):
        fields = line.split()
        # The common shapes first: a large file is nearly all one of them.
        if len(fields) == 1 and "," not in line and ";" not in line:
            words.append(fields[0])
        elif (
            len(fields) == 3
            and fields[2] in JIEBA_TAGS
            and fields[1].isdecimal()
            and (count := int(fields[1][:18]))
        ):
            word = fields[0]
            words.append(word)
            counts[word], tags[word] = count, fields[2]
        elif len(fields) == 2 and is_number(fields[1]) and has_chinese(fields[0][-1]):
            _add_or_delete(entries, fields[0], fields[1], "")
        elif fields:
            _read_jieba_row(entries, number, line, fields)
    return entries


def _read_jieba_row(entries: WordList, number: int, line: str, fields: list[str]) -> None:
    word, tab, columns = line.lstrip().partition("\t")
    line = line.strip()
    if tab:
        fields = ["", *columns.split()]
    tag = fields.pop() if len(fields) > 1 and is_tag(fields[-1]) else ""
    count = fields.pop() if len(fields) > 1 and is_number(fields[-1]) else ""
    word = word.rstrip() if tab else line.removesuffix(tag).rstrip().removesuffix(count).rstrip()
    if not tab and FOREIGN.search(word):
        raise misfit(number, line, "word [count] [tag]")
    is_after_chinese = bool(has_chinese(word[-1]))
    is_own_tag = tag.islower() and (count or has_chinese(word))
    is_deleted = count and as_count(count) == 0 and (not tag or tag.islower() or tag.isupper())
    if (
        tab
        or word == line
        or is_deleted
        or (tag in KNOWN_TAGS and count)
        or (is_after_chinese and (not tag or tag in JIEBA_TAGS))
    ):
        _add_or_delete(entries, word, count, tag)
        return
    # `iPhone 15` may be a word with its count, or one word. The longer wins where it occurs.
    if not tag or tag in JIEBA_TAGS or is_own_tag or (is_after_chinese and tag in KNOWN_TAGS):
        _add_or_delete(entries, word, count, tag)
    elif is_after_chinese and count:
        entries.add(word, *((as_count(count), tag) if tag.isupper() else ()))
    entries.add(line)


def _add_or_delete(entries: WordList, word: str, count: str, tag: str) -> None:
    value = as_count(count) if count else None
    if value == 0:
        entries.forbidden.append(word)
    else:
        entries.add(word, value, tag)
