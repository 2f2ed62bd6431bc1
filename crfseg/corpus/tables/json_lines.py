"""Tables in JSON Lines, whose objects keep their text when members are added."""

import json
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from math import isnan
from typing import Any

import msgspec

from crfseg.corpus.lines import BadLine, naming_line
from crfseg.corpus.table_kinds import JSON_LINES
from crfseg.corpus.tables.table import Rows, find_column

_decode = msgspec.json.Decoder(dict).decode


class JsonLinesTable:
    """An object on each line. Its `names` are the keys of the objects in the first block."""

    kind = JSON_LINES

    def __init__(self, name: str, blocks: Iterator[str], column: str) -> None:
        first = next(blocks, "")
        self.name, self._column, self._blocks = name, column, chain([first], blocks)
        with naming_line(name):
            records = _records(first.encode().splitlines(), 1)
        self.names = list(dict.fromkeys(chain.from_iterable(records)))
        if records:
            find_column(column, self.names, name)

    def blocks(self, new_keys: Collection[str] = ()) -> Iterator[Rows]:
        """An object that has one of the `new_keys` is refused."""
        number, column = 1, self._column
        with naming_line(self.name):
            for block in filter(None, self._blocks):
                lines = block.encode().splitlines(keepends=True)
                records = _records(lines, number)
                for key in new_keys:
                    if taken := [at for at, record in enumerate(records, number) if key in record]:
                        advice = "set the new keys apart with `prefix`"
                        raise BadLine(taken[0], f"the object has a key {key!r} already: {advice}")
                texts = [record.get(column) for record in records]
                if not set(map(type, texts)) <= {str, type(None)}:
                    texts = [_text(value, at) for at, value in enumerate(texts, number)]
                yield Rows(texts, lines)
                number += len(lines)

    @staticmethod
    def extended(rows: Rows, objects: Sequence[bytes]) -> bytes:
        """The rows, each with the members of its object added."""
        pieces: list[bytes] = []
        for text, line, more in zip(*rows, objects, strict=True):
            body, brace, end = line.rpartition(b"}")
            comma = b"," if text is not None or b'"' in body else b""
            pieces += (body, comma, more[1:], end) if brace else (line,)
        return b"".join(pieces)


def _records(lines: list[bytes], first_number: int) -> list[dict[str, Any]]:
    try:
        return list(map(_decode, lines))
    except (ValueError, RecursionError):
        return [_lenient_record(line, number) for number, line in enumerate(lines, first_number)]


def _lenient_record(line: bytes, number: int) -> dict[str, Any]:
    """Python's `json` also writes NaN and lone surrogates, which strict JSON has not."""
    try:
        record = json.loads(line.decode(), strict=False) if line.strip() else {}
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise BadLine(number, "expected one JSON object on the line")
    return record


def _text(value: object, number: int) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and isnan(value):
        return None
    raise BadLine(number, "the value in the column is not a string")
