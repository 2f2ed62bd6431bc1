"""A parser for each format of corpus, from numbered lines to `Record`s."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from crfseg.corpus.lines import BadLine
from crfseg.corpus.markup import HAN, Notation, leftover_markup, without_readings

NumberedLines = Iterable[tuple[int, str]]

# The format is told from this much of the start of a file.
HEAD_LINES, HEAD_CHARACTERS = 200, 20_000

LINE_ID = re.compile(r"\d{8}-\d\d-\d{3}-\d{3}(?:/m)?")
# B2 and B3 are the second and third characters in the six-label scheme. O belongs to entity
# files, and is matched so that they are refused.
LABEL = re.compile(r"(B[23]|[BIMESO?])(?:[-_].+)?", re.IGNORECASE)
CONLLU_ROW = re.compile(
    r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?\t([^\t]+)\t[^\t]*\t([^\t]*)\t([^\t]*)(?:\t[^\t]*){5}"
)
XML = re.compile(r"\s*<[A-Za-z?][\w:-]* [\w:-]+=|.*</[\w:-]+>\s*$")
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


def tokens_of(head: NumberedLines) -> list[list[str]]:
    return [without_readings(line[:HEAD_CHARACTERS]).split() or [""] for _, line in head]


def parse_words(lines: NumberedLines) -> Iterator[Record]:
    return (Record(number, line.split()) for number, line in lines)


def parse_untagged(lines: NumberedLines) -> Iterator[Record]:
    """As `parse_words`, for a file that may yet turn to another format after its first lines."""
    for number, line in lines:
        line = without_readings(line)
        words = _without_line_id(line.split())
        if other := _other_format(line, words):
            raise BadLine(
                number,
                f"{other} in a file of plain words: keep one format to a file, or if it is text, "
                "set `corpus_format` to words",
            )
        yield Record(number, words)


def _without_line_id(tokens: list[str]) -> list[str]:
    return tokens[1:] if tokens and LINE_ID.fullmatch(tokens[0]) else tokens


def _other_format(line: str, words: list[str]) -> str | None:
    if "\t_\t" in line and CONLLU_ROW.fullmatch(line):
        return "CoNLL-U"
    if "<" in line and XML.match(line):
        return "XML"
    if token := leftover_markup(line, words):
        return f"word/tag ({token[-40:]!r})"
    if ("|" in line or "-" in line) and len(line) > 5 and LABELLED_GAP.search(line):
        return "partial labels" if split_partial(line) else None
    return None


def parse_tagged(lines: NumberedLines) -> Iterator[Record]:
    head, lines = peek(lines)
    notation = Notation.of(tokens_of(head)) or Notation()
    for number, line in lines:
        tokens = _without_line_id(without_readings(line).split())
        pairs = list(filter(None, map(notation.split, tokens)))
        if len(pairs) < len(tokens):
            bare = next(token for token in tokens if not notation.split(token))
            raise BadLine(number, f"expected {notation.example}, found {bare[:40]!r}")
        yield Record(number, [word for word, _ in pairs], [tag for _, tag in pairs])


def parse_inline_labels(lines: NumberedLines) -> Iterator[Record]:
    head, lines = peek(lines)
    marks_ends = _marks_ends(tag for record in parse_tagged(head) for tag in record.tags or ())
    for number, characters, labels, _ in parse_tagged(lines):
        rows = [(number, *pair) for pair in zip(characters, labels or (), strict=True)]
        yield _join_labelled(number, rows, marks_ends)


def parse_bies(lines: NumberedLines) -> Iterator[Record]:
    head, lines = peek(lines)
    marks_ends = _marks_ends(line.split()[-1] for _, line in head)
    for paragraph in _paragraphs(lines):
        rows = [_split_labelled(number, line) for number, line in paragraph]
        marks_ends = marks_ends or _marks_ends(label for _, _, label in rows)
        yield _join_labelled(rows[0][0], rows, marks_ends)


def _marks_ends(labels: Iterable[str]) -> bool:
    """Whether the scheme has E and S, so that a word goes on after B or I. With B and I alone,
    a label says nothing of the gap after it."""
    return any(label[0] in "ESes" for label in labels)


def _paragraphs(lines: NumberedLines) -> Iterator[list[tuple[int, str]]]:
    for filled, paragraph in groupby(lines, lambda numbered: bool(numbered[1].strip())):
        if filled:
            yield list(paragraph)


def _split_labelled(number: int, line: str) -> tuple[int, str, str]:
    fields = line.split()
    if len(fields) > 1:
        return number, fields[0], fields[-1]
    if line[0].isspace():
        return number, " ", fields[0]
    raise BadLine(number, f"expected a character and its label, found {line[:40]!r}")


def _join_labelled(line: int, rows: Iterable[tuple[int, str, str]], marks_ends: bool) -> Record:
    units = []
    gap = "|"  # what the label before says of the gap after it
    for number, character, written in rows:
        label = match[1].upper() if (match := LABEL.fullmatch(written)) else "O"
        if label == "O":
            raise BadLine(number, f"expected the label B, I, M, E, S or ?, found {written[:40]!r}")
        if label in ("B", "S"):
            gap = "|"
        elif label != "?":
            if gap == "|":
                raise BadLine(number, f"the label {label} continues a word that no B has begun")
            gap = "-"
        units.append((gap, character))
        gap = "|" if label in ("E", "S") else "-" if marks_ends and label != "?" else "?"
    return _join_units(line, units)


def _join_units(line: int, units: Iterable[tuple[str, str]]) -> Record:
    """From each character with the mark of the gap before it. Whitespace is a cut."""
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
    """By default the tags are XPOS, or UPOS in a file whose first sentence has no XPOS."""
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
