"""A parser for each format of corpus, from numbered lines to `Record`s."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, groupby, takewhile
from typing import NamedTuple

from crfseg.corpus.lines import BadLine
from crfseg.corpus.markup import CHINESE_TAG, HAN, SIGN, markup_in

NumberedLines = Iterable[tuple[int, str]]
# A line's number, and the first and last of its columns.
LabelledRow = tuple[int, str, str]

# The format is told from this much of the start of a file.
HEAD_LINES, HEAD_CHARACTERS = 200, 20_000

LINE_ID = re.compile(r"\s*\d{8}-\d\d-\d{3}-\d{3}(?:/m)?(?!\S)")
# B2 and B3 are the second and third characters in the six-label scheme. O belongs to entity
# files, and is matched so that they are refused.
LABEL = re.compile(r"(B[23]|[BIMESO?])(?:[-_](.+))?", re.IGNORECASE)
CONLLU_ROW = re.compile(
    r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?\t([^\t]+)\t[^\t]*\t([^\t]*)\t([^\t]*)(?:\t[^\t]*){5}"
)
# A tag that can be nothing else. A file that shows one may have others of any form.
TAG = re.compile(rf"[A-Za-z][\w-]*|{CHINESE_TAG}", re.ASCII)
# The word is matched lazily, so that in 电台/n]/nt it is 电台, and in km/h/q it is km/h.
TAGGED = {
    mark: re.compile(rf"(.+?){mark}([^{mark}\]]{{1,32}})(?:\](?:/?[A-Za-z][\w-]{{0,11}})?){{0,4}}")
    for mark in "/_"
}
# People's Daily gives the pinyin of a character that has several: 的{de5}.
READING = re.compile(r"(?<=[^\0-\x7f\s])\{\s*[a-zü][a-zü:1-5 ]{0,80}\}")
# KyTea's marks for a gap: joined, cut, and two for unknown.
GAP_MARKS = "-| ?"
# A character, perhaps escaped; any tags of the word that it ends; and the gap after it.
PARTIAL_UNIT = re.compile(r"(?:\\(?=[-| ?/&\\]))?(.)(?:/(?:\\.|[^-| ?\\])*+)?([-| ?]|$)")
LABELLED_GAP = re.compile(f"[{HAN}][-|][{HAN}]")


class Record(NamedTuple):
    """A sentence as a file gives it. `line` is where it starts."""

    line: int
    words: list[str]
    tags: Sequence[str] | None = None  # "" for a word that has none
    unknown: Sequence[int] = ()  # the gaps with no label, as offsets into the joined words


def peek(lines: NumberedLines) -> tuple[list[tuple[int, str]], NumberedLines]:
    """The first lines that have text, and all the lines again."""
    lines, head = iter(lines), []
    filled = characters = 0
    for number, line in lines:
        head.append((number, line))
        filled += bool(line.strip())
        characters += len(line) + 1
        if filled >= HEAD_LINES or (filled >= 3 and characters >= HEAD_CHARACTERS):
            break
    return [(number, line) for number, line in head if line.strip()], chain(head, lines)


def parse_words(lines: NumberedLines) -> Iterator[Record]:
    return (Record(number, line.split()) for number, line in lines)


def parse_untagged(lines: NumberedLines, checked_lines: float = math.inf) -> Iterator[Record]:
    """The words of a file whose format was not named. Markup is refused."""
    for number, line in lines:
        line = _without_notes(line)
        if number <= checked_lines and SIGN.search(line):
            _refuse_markup(number, line)
        yield Record(number, line.split())


def _refuse_markup(number: int, line: str) -> None:
    if markup := line[:40] if is_partial(line) else markup_in(line):
        raise BadLine(
            number,
            f"markup in a file of plain words, {markup!r}: write the whole file as words, as "
            "word/tag or as partial labels (我-们|喜 欢), or if this is text, set "
            "`corpus_format` to words",
        )


def _without_notes(line: str) -> str:
    """The line less the id and the readings that People's Daily adds."""
    if "-" in line and (line_id := LINE_ID.match(line)):
        line = line[line_id.end() :]
    return READING.sub("", line) if "{" in line else line


def tagged_tokens(lines: NumberedLines) -> list[str]:
    return [token for _, line in lines for token in _without_notes(line[:HEAD_CHARACTERS]).split()]


def opening_pairs(tokens: list[str]) -> tuple[str, list[tuple[str, str]]]:
    """The mark before the tags, / or _, and each word and tag up to the first that lacks it."""
    matches = {mark: list(takewhile(bool, map(TAGGED[mark].fullmatch, tokens))) for mark in TAGGED}
    mark = max(matches, key=lambda mark: len(matches[mark]))
    return mark, [(match[1], match[2]) for match in matches[mark] if match]


def parse_tagged(lines: NumberedLines) -> Iterator[Record]:
    head, lines = peek(lines)
    mark, _ = opening_pairs(tagged_tokens(head))
    split = TAGGED[mark].fullmatch
    for number, line in lines:
        words, tags = [], []
        for token in _without_notes(line).split():
            if not (match := split(token)):
                raise BadLine(number, f"expected word{mark}tag, found {token[:40]!r}")
            words.append(_ungrouped(match[1]) if token[0] == "[" else match[1])
            tags.append(match[2])
        if len(words) > 1 and all(mark in word[1:] for word in words):
            raise BadLine(number, f"expected word{mark}tag, found more fields in {token[:40]!r}")
        yield Record(number, words, tags)


def _ungrouped(word: str) -> str:
    """The word less the brackets that open groups, as in [北京/ns 大学/n]nt, unless it is one."""
    leading = len(word) - len(word.lstrip("["))
    unmatched = word.count("[") - word.count("]")
    return word[max(0, min(leading, unmatched, len(word) - 1)) :]


def parse_inline_labels(lines: NumberedLines) -> Iterator[Record]:
    head, lines = peek(lines)
    marks_ends = _marks_ends(tag for record in parse_tagged(head) for tag in record.tags or ())
    for number, characters, labels, _ in parse_tagged(lines):
        rows = [(number, *pair) for pair in zip(characters, labels or (), strict=True)]
        yield _join_labelled(number, rows, marks_ends)


def parse_bies(lines: NumberedLines) -> Iterator[Record]:
    head, lines = peek(lines)
    marks_ends = _marks_ends(line.split()[-1] for _, line in head)
    for rows in labelled_columns(lines):
        marks_ends = marks_ends or _marks_ends(label for _, _, label in rows)
        yield _join_labelled(rows[0][0], rows, marks_ends)


def labelled_columns(lines: NumberedLines) -> Iterator[list[LabelledRow]]:
    """The sentences of a file that has a character or word on each line, and its label last."""
    for paragraph in _paragraphs(lines):
        yield [_split_labelled(number, line) for number, line in paragraph]


def _marks_ends(labels: Iterable[str]) -> bool:
    """Whether the scheme has E and S, so that a word goes on after B or I. With B and I alone,
    a label says nothing of the gap after it."""
    return any(label[0] in "ESes" for label in labels)


def _paragraphs(lines: NumberedLines) -> Iterator[list[tuple[int, str]]]:
    for filled, paragraph in groupby(lines, lambda numbered: bool(numbered[1].strip())):
        if filled:
            yield list(paragraph)


def _split_labelled(number: int, line: str) -> LabelledRow:
    fields = line.split()
    if len(fields) > 1:
        return number, fields[0], fields[-1]
    if line[0].isspace():
        return number, " ", fields[0]
    raise BadLine(number, f"expected a character and its label, found {line[:40]!r}")


def _join_labelled(line: int, rows: Iterable[LabelledRow], marks_ends: bool) -> Record:
    """A word's tag is the type in the label of its first character: B-nr gives nr."""
    units, types = [], []
    gap = "|"  # what the label before says of the gap after it
    for number, character, written in rows:
        if not (match := LABEL.fullmatch(written)) or (label := match[1].upper()) == "O":
            raise BadLine(number, f"expected the label B, I, M, E, S or ?, found {written[:40]!r}")
        if label in ("B", "S"):
            gap = "|"
        elif label != "?":
            if gap == "|":
                raise BadLine(number, f"the label {label} continues a word that no B has begun")
            gap = "-"
        units.append((gap, character))
        types += [match[2] or ""] * len(character.strip())
        gap = "|" if label in ("E", "S") else "-" if marks_ends and label != "?" else "?"
    record = _join_units(line, units)
    if not any(types):
        return record
    starts = accumulate(map(len, record.words[:-1]), initial=0)
    return record._replace(tags=[types[start] for start in starts])


def _join_units(line: int, units: Iterable[tuple[str, str]]) -> Record:
    """A sentence, from each character with the mark of the gap before it. Whitespace is a cut."""
    pieces, unknown = [" "], []
    offset = 0
    for gap, character in units:
        if character.isspace():
            pieces.append(" ")
            continue
        if gap == "|":
            pieces.append(" ")
        elif gap != "-" and pieces[-1] != " ":
            unknown.append(offset)
        pieces.append(character)
        offset += len(character)
    return Record(line, "".join(pieces).split(), None, unknown)


def parse_partial(lines: NumberedLines) -> Iterator[Record]:
    for number, line in lines:
        if (units := split_partial(line)) is None:
            raise BadLine(number, "expected -, | or a space between every two characters")
        yield _join_units(number, units)


def is_partial(line: str) -> bool:
    """Whether a line has a mark between every two characters, and labels some gap."""
    return bool(("-" in line or "|" in line) and LABELLED_GAP.search(line) and split_partial(line))


def split_partial(line: str) -> list[tuple[str, str]] | None:
    """Each character of a line in KyTea's partial format, after the mark of the gap before it."""
    line = line.strip()
    if len(line) % 2 and not line[1::2].strip(GAP_MARKS):
        return list(zip("|" + line[1::2], line[::2], strict=True))
    units, gap, position = [], "|", 0
    while position < len(line):
        if not (unit := PARTIAL_UNIT.match(line, position)):
            return None
        units.append((gap, unit[1]))
        gap, position = unit[2], unit.end()
    return units


def parse_conllu(lines: NumberedLines, use_xpos: bool | None = None) -> Iterator[Record]:
    """The sentences of CoNLL-U. By default the tags are XPOS, or UPOS if the first has none."""
    for paragraph in _paragraphs(lines):
        rows = list(_conllu_words(paragraph))
        if rows:
            if use_xpos is None:
                use_xpos = any(xpos != "_" for _, _, xpos in rows)
            tags = [(xpos if use_xpos else upos).strip("_ ") for _, upos, xpos in rows]
            yield Record(paragraph[0][0], [word for word, _, _ in rows], tags)


def _conllu_words(paragraph: NumberedLines) -> Iterator[tuple[str, str, str]]:
    """FORM, UPOS and XPOS. A multiword token stands for its parts, and has the first one's tags."""
    token, parts = "", range(0)
    for number, line in paragraph:
        if line.startswith("#"):
            continue
        if not (row := CONLLU_ROW.fullmatch(line.strip(" ").rstrip("\t"))):
            raise BadLine(number, "expected CoNLL-U: an id and nine more fields, with tabs")
        first, mark, last, form, upos, xpos = row.groups()
        if mark == "-":
            token, parts = form, range(int(first), int(last) + 1)
        elif mark is None:
            if int(first) in parts:
                form, token = token, ""
            yield from ((word, upos, xpos) for word in form.split())


def parse_jsonl(lines: NumberedLines) -> Iterator[Record]:
    for number, line in lines:
        try:
            record = json.loads(line) if line.strip() else []
            words = record["words"] if isinstance(record, dict) else record
            sentence = " ".join(words).split() if isinstance(words, list) else None
        except (ValueError, LookupError, TypeError, RecursionError):
            sentence = None
        if sentence is None:
            raise BadLine(number, 'expected JSON on one line: ["word", ...] or {"words": [...]}')
        tags = record.get("tags") if isinstance(record, dict) else None
        if isinstance(tags, list) and len(tags) == len(words):
            pairs = zip(words, tags, strict=True)
            tags = [tag if isinstance(tag, str) else "" for w, tag in pairs for _ in w.split()]
        else:
            tags = None
        yield Record(number, sentence, tags)
