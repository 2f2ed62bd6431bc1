"""Reading texts with their entities, from labelled columns or from JSON Lines."""

import io
import json
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from crfseg.corpus.files import BOM, Text, read_lines
from crfseg.corpus.formats import corpus_texts
from crfseg.corpus.lines import BadLine, naming_line
from crfseg.corpus.parsers import LabelledRow, labelled_columns, peek
from crfseg.support.paths import listed

Span = tuple[int, int, str]

# M is BMES's I, and L and U are BILOU's E and S.
_LABEL = re.compile(r"O|([BIMELSU])[-_](.+)")
_JSON = re.compile(r'\s*[\[{]\s*(?:["{]|$)')
_SPAN_LISTS = ("entities", "spans", "label", "labels")
_KIND_FIELDS = ("type", "kind", "label")
_JSON_FORM = '{"text": "…", "entities": [{"start": 0, "end": 2, "type": "…"}]}'


class MarkedText(NamedTuple):
    """A text with its entities in order, as start, end and kind. `line` is where it starts."""

    line: int
    text: str
    spans: list[Span]


def entity_corpora(corpora: Any, encoding: str | None = None) -> list[Text]:
    """As `corpus_texts`, but in memory a record may also be a dict."""
    if not isinstance(corpora, str):
        corpora = [
            json.dumps(it, default=int) if type(it) is dict else it for it in listed(corpora)
        ]
    return corpus_texts(corpora, encoding)


def read_marked_texts(source: Text) -> Iterator[MarkedText]:
    """A scheme's first E or S label makes it one in which every later entity needs its end."""
    head, lines = peek(enumerate((line.removeprefix(BOM) for line in source.lines), 1))
    with naming_line(source.name):
        if head and _JSON.match(head[0][1]):
            yield from (_from_json(number, line) for number, line in lines if line.strip())
            return
        unended, marks_ends = None, False
        for rows in labelled_columns(lines):
            rows = [row for row in rows if row[1] != "-DOCSTART-"]
            marks_ends = marks_ends or any(label[0] in "ELSU" for *_, label in rows)
            if rows:
                marked, first_unended = _from_columns(rows)
                unended = unended or first_unended
                if marks_ends and unended:
                    raise BadLine(
                        unended, "the entity has no E or S label, as others in the file do"
                    )
                yield marked


def is_entity_file(given: object, encoding: str | None) -> bool:
    """Whether this is a file that opens as only one of entities can. A pipe is not looked into."""
    if not isinstance(given, str | os.PathLike) or not Path(given).is_file():
        return False
    lines = [line for _, line in peek(enumerate(read_lines(given, encoding)))[0]]
    if lines and _JSON.match(lines[0]):
        keys = set(re.findall(r'(?<!\\)"(\w+)"\s*:', lines[0]))
        return "words" not in keys and not keys.isdisjoint(_SPAN_LISTS)
    labels = [line.split()[-1] for line in lines]
    return "O" in labels and all(map(_LABEL.fullmatch, labels[:3]))


def _from_columns(rows: list[LabelledRow]) -> tuple[MarkedText, int | None]:
    """Also the last line of the first entity that no label ends."""
    text, spans, unended = io.StringIO(), list[Span](), list[int]()
    before, open_kind = "", None
    for number, token, written in rows:
        if not (label := _LABEL.fullmatch(written)):
            raise BadLine(number, f"expected a label such as O or B-TYPE, found {written[:40]!r}")
        position, kind = label.groups()
        # Latin words have a space between them, but single letters spell one.
        if len(before + token) > 2 and re.fullmatch("[A-Za-z0-9]{2}", before[-1:] + token[0]):
            text.write(" ")
        start, before = text.tell(), token
        text.write(token)
        if position in ("I", "M", "E", "L"):
            if kind != open_kind:
                raise BadLine(number, f"the label {written[:40]} continues no entity of its type")
            start, _ = spans.pop()[0], unended.pop()
        if kind:
            spans.append((start, text.tell(), kind))
        open_kind = kind if position in ("B", "I", "M") else None
        if open_kind:
            unended.append(number)
    return _checked(rows[0][0], text.getvalue(), spans), next(iter(unended), None)


def _from_json(number: int, line: str) -> MarkedText:
    try:
        record = json.loads(line)
        text = record["text"]
        listed = next(record[name] for name in _SPAN_LISTS if name in record)
        given = list(_named_spans(listed))
        is_sound = type(text) is str and all(
            (type(start), type(end), type(kind)) == (int, int, str) and kind
            for start, end, kind, _ in given
        )
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration, RecursionError):
        is_sound = False
    if not is_sound:
        raise BadLine(number, f"expected JSON on one line: {_JSON_FORM}")
    for start, end, _, name in given:
        if not 0 <= start < end <= len(text):
            raise BadLine(number, f"the span from {start} to {end} is empty or outside the text")
        if name not in (None, text[start:end]):
            found = f"from {start} up to {end} the text has {text[start:end][:40]!r}"
            raise BadLine(number, f"{found}, and not {str(name)[:40]!r}")
    return _checked(number, text, sorted({span[:3] for span in given}))


def _named_spans(listed: Any) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Each start, end and kind, with its text or None."""
    if isinstance(listed, dict):  # CLUENER's, whose ends are inclusive
        for kind, names in listed.items():
            for name, places in names.items():
                yield from ((start, last + 1, kind, name) for start, last in places)
        return
    for span in listed:
        if isinstance(span, dict):
            kind = next((span[name] for name in _KIND_FIELDS if name in span), None)
            yield span["start"], span["end"], kind, span.get("text")
        else:
            start, end, kind = span
            yield start, end, kind, None


def _checked(number: int, text: str, spans: list[Span]) -> MarkedText:
    """Whitespace at the edge of a span is no part of it."""
    trimmed = []
    for start, end, kind in spans:
        if not kind.isprintable():
            raise BadLine(number, f"the type {kind[:40]!r} has a character that cannot be shown")
        if name := text[start:end].strip():
            first = text.index(name, start)
            trimmed.append((first, first + len(name), kind))
    for one, other in pairwise(trimmed):
        if other[0] < one[1]:
            names = " and ".join(repr(text[start:end][:40]) for start, end, _ in (one, other))
            raise BadLine(number, f"the entities {names} overlap")
    return MarkedText(number, text, trimmed)
