"""The layouts of word lists that are neither jieba's nor a table: a pattern for each."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from crfseg.corpus.markup import HAN, KNOWN_TAGS
from crfseg.corpus.wordlists.cells import (
    KNOWN_TAG,
    NUMBER,
    PINYIN,
    TAG,
    as_count,
    is_id,
    is_number,
    is_reading,
)
from crfseg.corpus.wordlists.entries import WordList, misfit

_COUNT, _TAG = rf"\s+(?P<count>{NUMBER})", rf"\s+(?P<tag>{KNOWN_TAG})"
_WORD = r"(?P<word>(?=\S*[^\0-\x7f])\S+)"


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
            if self is CEDICT and line.startswith("#"):
                continue
            if match := self.pattern.fullmatch(line):
                fields = match.groupdict()
                count = fields.get("count") or fields.get("leading_count")
                entries.add(fields["word"], as_count(count) if count else None, fields.get("tag"))
                if fields.get("variant") not in (None, fields["word"]):
                    entries.add(fields["variant"])
            elif len(line.split()) > 1:
                raise misfit(number, line, self.description)
            elif line:
                entries.add(line)
        return entries


def first_fitting(patterns: Sequence[RowPattern], rows: Sequence[str]) -> RowPattern | None:
    return next((pattern for pattern in patterns if pattern.fits(rows)), None)


def _has_tags_first(match: re.Match[str]) -> bool:
    is_own_tag = match["tag"].islower() and not match["word"].isascii()
    is_tagged = match["tag"] in KNOWN_TAGS or is_own_tag or bool(match["more"])
    return is_tagged and bool(match["count"]) and " " not in match["word"]


def _has_reading(match: re.Match[str]) -> bool:
    reading = match["reading"]
    is_word = reading in KNOWN_TAGS or (
        reading.isascii() and reading.isalpha() and reading.istitle()
    )
    return not is_word and is_reading(reading, match["word"])


CEDICT = RowPattern(
    "CC-CEDICT's traditional simplified [pinyin] /gloss/",
    re.compile(r"(?P<variant>\S+) (?P<word>\S+) \[.*\](?: \{.*\})?(?: /.*)?"),
)
WITH_READING = RowPattern(
    "word pinyin [count]",
    re.compile(
        rf"(?P<word>\S*?[^\s,;])(?:\s+|\s*[=:：(（\[]\s*)(?P<reading>{PINYIN})[)）\]]?(?:{_COUNT})?"
    ),
    _has_reading,
)
# Their own commas, bars or colons would pass for a table's.
PUNCTUATED = (
    CEDICT,
    WITH_READING,
    RowPattern("Sogou's code,place=phrase", re.compile(r"[a-z]+,[0-9]+=(?P<word>.+)")),
    RowPattern("'word'", re.compile(r"'(?P<word>[^']+)',?")),
)
# Even a few such rows among bare words show the layout.
DISTINCT = (
    WITH_READING,
    RowPattern(
        "[count] pinyin word [count]",
        re.compile(
            rf"(?:\{{?(?P<leading_count>[0-9]+)\}}?\s+)?(?P<reading>{PINYIN})\s+{_WORD}(?:{_COUNT})?"
        ),
        _has_reading,
    ),
    RowPattern(
        "word tag count",
        re.compile(
            rf"(?P<word>\S+|.+?(?=\s+\S+\s+{NUMBER}))\s+(?P<tag>{TAG}(?=\s)|{KNOWN_TAG})"
            rf"(?:{_COUNT}(?P<more>(?:\s+{TAG}\s+{NUMBER})*))?"
        ),
        _has_tags_first,
    ),
)
# One such row could be a word, so these need several.
LESS_DISTINCT = (
    RowPattern(
        "count word [tag]",
        re.compile(rf"(?P<leading_count>{NUMBER})\s+(?P<word>.+?)(?:{_COUNT})?(?:{_TAG})?"),
        lambda match: not is_number(match["word"]),
    ),
    RowPattern(
        "a number or a bullet, and a word",
        re.compile(
            r"(?:[0-9]{1,9}(?:[、)）]|\.(?![0-9]))\s*|[-*•]\s+)"
            rf"(?P<word>\S.*?)(?:(?<=[{HAN}]){_COUNT})?(?:{_TAG})?"
        ),
    ),
    RowPattern(
        "a tag or a code, and a word",
        re.compile(rf"(?:(?P<tag>{KNOWN_TAG})|(?P<code>[!-~]+))\s+{_WORD}(?:{_COUNT})?"),
        lambda match: match["tag"] or (len(match["code"]) > 6 and is_id(match["code"])),
    ),
    RowPattern("word/tag [count]", re.compile(rf"{_WORD}[/_](?P<tag>{KNOWN_TAG})(?:{_COUNT})?")),
    RowPattern(
        "a word and its count, as in word(5) or word - 5",
        re.compile(
            r"(?P<word>\S.*?)(?:\s*(?:[(（@、]|-{2,}|[-=]>)\s*|\s+-\s+|\s+(?=[0-9]+次))"
            r"(?P<count>[0-9]{1,18})次?[)）]?"
        ),
    ),
    RowPattern("a word and a comma", re.compile(rf"{_WORD}[，；、]")),
)
MORE_COLUMNS = RowPattern(
    "a word and then its columns",
    re.compile(rf"(?P<word>\S+)(?:{_COUNT})?(?:{_TAG})?(?P<more>\s.*)?"),
    lambda match: match["more"] and (match["tag"] or (match["count"] and "." in match["more"])),
)
