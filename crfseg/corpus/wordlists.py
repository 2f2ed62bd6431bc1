"""Reading a dictionary file: one entry a line, or jieba's `word [count] [tag]`."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from crfseg.corpus.counts import word_counts
from crfseg.corpus.files import BOM, display_name, read_lines, readable_paths
from crfseg.errors import CrfsegError
from crfseg.support.paths import Paths, listed, names_files

# The parts of speech that jieba's dictionaries use.
TAGS = frozenset(
    "a ad ag an b bg c d df dg e en eng f g h i in j jn k l ln m mg mq n ng nr nrfg nrt ns nt nw "  # noqa: SIM905
    "nx nz o p q qe qg r rg rr rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y yg z zg "
    "PER LOC ORG TIME".split()
)
COUNT = re.compile(r"[0-9]+(\.[0-9]+)?")
TAG = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# As a spreadsheet saves the columns.
DELIMITED = re.compile(
    r'"?([^,;]*[^,;"\s]) ?"?([,;]) ?"?([0-9]+\.[0-9]+|[0-9]*)"?(?:\2 ?"?([a-z]*)"?)?'
)
# As pandas writes before them.
ROW_NUMBER = re.compile(r"^[0-9]+[,;](?![0-9])")


MAX_WORD_LENGTH = 1000

# A file, several files, or the words themselves.
WordLists = Paths | Iterable[str]


@dataclass
class WordList:
    """Words in the order of their list, with the counts and tags of those that have them."""

    words: list[str] = field(default_factory=list)
    counts: dict[str, float] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
    forbidden: list[str] = field(default_factory=list)  # jieba deletes a word with a count of 0


def read_word_lists(lists: WordLists | None, encoding: str | None = None) -> WordList:
    """The entries of all the lists. A later count or tag replaces an earlier one."""
    items = listed(lists)
    if not (isinstance(lists, str) or names_files(items)):
        return WordList(list(filter(None, map(str.strip, map(str, items)))))
    merged = WordList()
    for path in readable_paths(items):
        one = parse_word_list(read_lines(path, encoding), display_name(path))
        merged.words += one.words
        merged.counts |= one.counts
        merged.tags |= one.tags
        merged.forbidden += one.forbidden
    return merged


def parse_word_list(lines: Iterable[str], name: str) -> WordList:
    lines = list(lines)
    words: list[str] = []
    forbidden: list[str] = []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_WORD_LENGTH:
            raise CrfsegError(
                f"{name}, line {number}: longer than the limit of {MAX_WORD_LENGTH} characters; "
                "a dictionary has one entry a line"
            )
        line = line.removeprefix(BOM)  # files joined with `cat` have several
        fields = line.split()
        # The two common shapes first: a large file is nearly all one of them.
        if len(fields) == 3 and fields[2] in TAGS and fields[1].isdecimal():
            (words if fields[1].strip("0") else forbidden).append(fields[0])
        elif len(fields) == 1 and "," not in line and ";" not in line:
            words.append(fields[0])
        elif fields:
            readings, count = _readings(line.strip(), fields)
            is_zero = count and not count.strip("0.") and len(readings) == 1
            (forbidden if is_zero else words).extend(readings)
    counts = word_counts(lines, -1)
    return WordList(words, {w: n for w, n in counts.items() if n >= 0}, {}, forbidden)


def _readings(line: str, fields: list[str]) -> tuple[list[str], str]:
    """The entries that a line may mean, and its count. `iPhone 15` means either of two."""
    if "\t" in line:
        word, count, *_ = line.split("\t")
        if count.startswith('"'):
            word = word.removeprefix('"').removesuffix('"')
        return [word.strip() or line], count.strip(' "')
    row = DELIMITED.fullmatch(ROW_NUMBER.sub("", line))
    if row and (_ends_in_chinese(row[1]) or row[4] in TAGS):
        return [row[1].strip()], row[3]
    tag = fields.pop() if len(fields) > 1 and TAG.fullmatch(fields[-1]) else ""
    count = fields.pop() if len(fields) > 1 and COUNT.fullmatch(fields[-1]) else ""
    word = line.removesuffix(tag).rstrip().removesuffix(count).rstrip()
    if word == line:
        return [line], ""
    chinese = _ends_in_chinese(word)
    if (tag in TAGS and (count or chinese)) or (chinese and not tag):
        return [word], count
    if not tag or tag in TAGS or (chinese and count) or (tag.islower() and (chinese or count)):
        return [word, line], count
    return [line], ""


def _ends_in_chinese(word: str) -> bool:
    return unicodedata.name(word[-1], "").startswith("CJK")
