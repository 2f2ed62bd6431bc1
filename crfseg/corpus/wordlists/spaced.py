"""Lists whose fields are parted by spaces: jieba's layout, and those that could pass for it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from crfseg.corpus.lines import BadLine
from crfseg.corpus.markup import CHINESE_TAG, HAN, JIEBA_TAGS, KNOWN_TAGS
from crfseg.corpus.wordlists.cells import (
    KNOWN_TAG,
    NUMBER,
    PINYIN,
    TAG,
    as_count,
    has_chinese,
    is_id,
    is_number,
    is_reading,
    is_tag,
)
from crfseg.corpus.wordlists.entries import WordList

_COUNT, _TAG = rf"\s+(?P<count>{NUMBER})", rf"\s+(?P<tag>{KNOWN_TAG})"
_WORD = r"(?P<word>(?=\S*[^\0-\x7f])\S+)"
# What follows a word when a row has another layout than jieba's. Lone letters may be the word's.
FOREIGN = re.compile(
    rf"[{HAN}](?:[,;]\s*(?:{NUMBER}|{KNOWN_TAG})(?:[,;]|$)|/(?=[nv]){KNOWN_TAG}$"
    rf"|(?:\s+{NUMBER})?\s+(?:(?=[nv]|[a-z]{{2}}){KNOWN_TAG}|//|#[^#\s]+)(?!\S)"
    rf"|\s+{NUMBER}\s+(?:{CHINESE_TAG})$)"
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
PUNCTUATED = (
    CEDICT,
    WITH_READING,
    RowPattern("Sogou's code,place=phrase", re.compile(r"[a-z]+,[0-9]+=(?P<word>.+)")),
    RowPattern("'word'", re.compile(r"'(?P<word>[^']+)',?")),
)
PATTERNS = (
    CEDICT,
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


def misfit(number: int, line: str, layout: str) -> BadLine:
    return BadLine(number, f"{line.strip()[:40]!r} does not fit the list's layout, {layout}")


def read_jieba(lines: Sequence[str]) -> WordList:
    """`word [count] [tag]`, where a word may hold spaces and a count of 0 deletes it."""
    entries, deletions = WordList(), {}
    words, counts, tags = entries.words, entries.counts, entries.tags
    for number, line in enumerate(lines, 1):
        fields = line.split()
        # The common shapes first: a large file is nearly all one of them.
        if len(fields) == 1 and "," not in line and ";" not in line:
            words.append(fields[0])
        elif (
            (len(fields) == 3 and fields[2] in JIEBA_TAGS)
            or (len(fields) == 2 and has_chinese(fields[0][-1]))
        ) and (count := as_count(fields[1]) or 0) > 0:
            words.append(fields[0])
            counts[fields[0]] = count
            if len(fields) == 3:
                tags[fields[0]] = fields[2]
        elif fields:
            for word, value, tag in _meanings(number, line):
                if value == 0:
                    deletions[word] = len(words)
                else:
                    entries.add(word, value, tag)
    entries.delete(deletions)
    return entries


def _meanings(number: int, line: str) -> list[tuple[str, float | None, str]]:
    """The word, count and tag of a row; and where that may be one long word, the row as well.

    `iPhone 15` can mean either, and the longer wins where it occurs.
    """
    word, tab, columns = line.lstrip().partition("\t")
    line = line.strip()
    fields = ["", *columns.split()] if tab else line.split()
    tag = fields.pop() if len(fields) > 1 and is_tag(fields[-1]) else ""
    written = fields.pop() if len(fields) > 1 and is_number(fields[-1]) else ""
    word = word.rstrip() if tab else line.removesuffix(tag).rstrip().removesuffix(written).rstrip()
    if not tab and FOREIGN.search(word):
        raise misfit(number, line, "word [count] [tag]")
    count = as_count(written) if written else None
    parted, whole = (word, count, tag), (line, None, "")
    is_usual, is_after_chinese = not tag or tag in JIEBA_TAGS, has_chinese(word[-1])
    if tab or word == line or (is_usual and is_after_chinese) or (written and tag in KNOWN_TAGS):
        return [parted]
    if count == 0 and not tag.istitle():
        return [parted]
    is_own_tag = tag.islower() and (written or has_chinese(word))
    if is_usual or is_own_tag or (is_after_chinese and (written or tag in KNOWN_TAGS)):
        is_model_name = tag.istitle() and tag not in KNOWN_TAGS  # 小米 14 Pro
        return [(word, None, "") if is_model_name else parted, whole]
    return [whole]
