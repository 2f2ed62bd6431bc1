"""Rows that are no table's: an entry alone, or as jieba, HanLP, Sogou or CC-CEDICT write it.

Each row is read by its own form, whatever the other rows are.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from crfseg.corpus.lines import BadLine
from crfseg.corpus.markup import HAN, JIEBA_TAGS, KNOWN_TAGS, TONED
from crfseg.corpus.wordlists.cells import (
    KNOWN_TAG,
    NUMBER,
    TAG,
    as_count,
    has_chinese,
    is_number,
    is_reading,
    is_tag,
)
from crfseg.corpus.wordlists.entries import WordList

Entry = tuple[str, float | None, str | None]

# A large dictionary repeats a few thousand counts.
_REMEMBERED_COUNTS = 4096

_PINYIN = rf"(?P<reading>(?i:'?[a-zü{TONED}][a-zü{TONED}1-5:'|, ]*?))"
_COUNT = rf"(?:\s+(?P<count>{NUMBER}))?"
# Rows whose own commas and spaces part nothing: a quoted entry, CC-CEDICT's and Sogou's.
_MARKED_ROWS = [
    re.compile(r'"(?P<word>(?:[^"]|"")+)"[,;]*'),
    re.compile(r"(?P<traditional>\S+) (?P<word>\S+) \[[^]]*\](?: \{.*\})? /.*"),
    re.compile(r"[a-z]+,[0-9]+=(?P<word>.+)"),
    re.compile(rf"(?P<word>\S+)\s+{_PINYIN}{_COUNT}"),
    re.compile(rf"(?:\{{(?P<count>[0-9]+)\}}\s+)?{_PINYIN}\s+(?P<word>[^\0-\x7f\s]+)"),
]
_HANLP = re.compile(rf"(\S+)\s+({TAG})\s+({NUMBER})((?:\s+{TAG}\s+{NUMBER})*)")

# A row of parts that may be one phrase or several words.
_PART = re.compile(r"\d*+[^\W\d]\w*+[+#]*+")
_SEPARATOR = rf"(?:[,，；、] ?|(?<=[{HAN}])[/=](?=[{HAN}]))"
_PARTS = re.compile(rf"(?:{_PART.pattern}{_SEPARATOR})+(?:{_PART.pattern}。?|(?<!,))")
_SIDE_BY_SIDE = re.compile(rf"[{HAN}][,;，；、]?\s+[{HAN}]|[{HAN}]\|[{HAN}]")
# What may be part of a word, but is more often a number, code or note beside it.
_BEFORE_WORD = re.compile(
    rf"(?:(?:[0-9]+[.)）]?|[!-~]*[0-9]{{3}}[!-~]*|[-*•;]|//|(?=[nv]){KNOWN_TAG})\s+"
    rf"|[0-9]+[.、)）]|')[{HAN}]"
)
_AFTER_WORD = re.compile(
    rf"[{HAN}](?:\s*(?:[,;，；|:：=@]|\s-\s)\s*{NUMBER}(?![\w.])|\s*[(（][0-9]+[)）]$"
    rf"|[/,;，；|](?=[nv]){KNOWN_TAG}\b|\s+[0-9]+次$|\s+{NUMBER}\s+(?:[{HAN}]|[0-9]+\.[0-9])"
    rf"|(?:\s+{NUMBER})?\s+(?:(?=[nv]|[a-z]{{2}}){KNOWN_TAG}|//|#[^#\s]+)\s)"
)
ONE_A_LINE = "write one entry a line"
_LAYOUT = "write `word [count] [tag]`, or put an entry in double quotes"


def read_rows(rows: Iterable[tuple[int, str]], parts: bool) -> WordList:
    """The entries of these numbered rows. A count of 0 in jieba's layout deletes its word."""
    entries, deletions = WordList(), {}
    words, counts, tags = entries.words, entries.counts, entries.tags
    count_of = lru_cache(_REMEMBERED_COUNTS)(as_count)
    for number, row in rows:
        fields = row.split()
        # The common shapes first: a large file is nearly all one of them.
        if len(fields) == 1 and fields[0].isalnum():
            words.append(fields[0])
        elif (
            (len(fields) == 3 and fields[2] in JIEBA_TAGS)
            or (len(fields) == 2 and has_chinese(fields[0][-1]))
        ) and (count := count_of(fields[1]) or 0) > 0:
            words.append(fields[0])
            counts[fields[0]] = count
            if len(fields) == 3:
                tags[fields[0]] = fields[2]
        elif marked := marked_entries(row):
            for entry in marked:
                entries.add(*entry)
        elif _PARTS.fullmatch(row := row.strip()) and not _AFTER_WORD.search(row):
            words += [row, *_PART.findall(row)] if parts else [row]
        elif fields:
            for word, value, tag in _jieba_entries(number, row, parts):
                if value == 0 and isinstance(value, int):  # 0.0 is a score
                    deletions[word] = len(words)
                else:
                    entries.add(word, value, tag)
    entries.delete(deletions)
    return entries


def marked_entries(row: str) -> list[Entry]:
    """The entries of a row that shows where its word ends, or none for any other row."""
    text = row.strip()
    for match in filter(None, (pattern.fullmatch(text) for pattern in _MARKED_ROWS)):
        fields = match.groupdict()
        word, reading = fields["word"].replace('""', '"').strip(), fields.get("reading")
        if word and (reading is None or _is_surely_reading(reading, word)):
            scripts = dict.fromkeys([word, fields.get("traditional", word)])
            return [(each, as_count(fields.get("count") or ""), None) for each in scripts]
    if text and "\t" in row.lstrip():
        return [(text, None, None)]
    if hanlp := _HANLP.fullmatch(text):
        word, tag, count, more_tags = hanlp.groups()
        entry = word, as_count(count), tag
        if more_tags or (tag in KNOWN_TAGS and (has_chinese(word[-1]) or tag[0] in "nv")):
            return [entry]
        if tag in KNOWN_TAGS or (tag.islower() and has_chinese(word)):  # vitamin c 5
            return [entry, (text[: hanlp.end(2)], entry[1], None)]
    return []


def _is_surely_reading(reading: str, word: str) -> bool:
    """Whether this is the word's pinyin, and no tag, nor a model's name as in 小米 mini."""
    may_be_word = reading.isascii() and reading.isalpha() and len(word) == 2
    return not may_be_word and reading not in KNOWN_TAGS and is_reading(reading, word)


def _jieba_entries(number: int, row: str, parts: bool) -> list[Entry]:
    """The word, count and tag of a row; and where that may be one long word, the row as well.

    `iPhone 15` can mean either, and the longer wins where it occurs.
    """
    if has_chinese(row.strip(",;")[:1]):  # a table's row, whose other cells are empty
        row = row.strip(",;").strip()
    fields = row.split()
    tag = fields.pop() if len(fields) > 1 and is_tag(fields[-1]) else ""
    written = fields.pop() if len(fields) > 1 and is_number(fields[-1]) else ""
    word = row.removesuffix(tag).rstrip().removesuffix(written).rstrip()
    if _AFTER_WORD.search(row) or (_BEFORE_WORD.match(row) and not (written and tag)):
        raise BadLine(number, f"cannot tell which part of {row[:40]!r} is the word: {_LAYOUT}")
    if parts and not written and _SIDE_BY_SIDE.search(row):
        raise BadLine(number, f"{row[:40]!r} may be several words: {ONE_A_LINE}, or quote it")
    count = as_count(written) if written else None
    parted, whole = (word, count, tag), (row, None, "")
    is_usual, is_after_chinese = not tag or tag in JIEBA_TAGS, has_chinese(word[-1])
    if word == row or (is_usual and is_after_chinese) or (written and tag in KNOWN_TAGS):
        return [parted]
    if count == 0 and not tag.istitle():
        return [parted]
    is_own_tag = tag.islower() and (written or has_chinese(word))
    if is_usual or is_own_tag or (is_after_chinese and (written or tag in KNOWN_TAGS)):
        is_model_name = tag.istitle() and tag not in KNOWN_TAGS  # 小米 14 Pro
        return [(word, None, "") if is_model_name else parted, whole]
    return [whole]
