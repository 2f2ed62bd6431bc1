"""A tokenizer for SQLite's FTS5.

FTS5 finds a phrase by consecutive positions, and ranks it as it does a term. So a position is one
character, or a run of letters or digits, and the words are left to the query. No model has a part
in the index, which stays valid when the model or the dictionaries change.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from crfseg.search.analysis import analyse
from crfseg.support.extras import require
from crfseg.text.dictionary import plain_form

apsw, fts5 = require("apsw", "sqlite"), require("apsw.fts5", "sqlite")

_NAME_SIGNS = re.compile("[+＋]{2}|[#＃]")


def register(connection: Any) -> None:
    """Let an `apsw.Connection` make and open tables with `tokenize='crfseg'`."""
    if not isinstance(connection, apsw.Connection):
        raise TypeError("expected an apsw.Connection: sqlite3 cannot add a tokenizer")
    connection.register_fts5_tokenizer("crfseg", fts5.StringTokenizer(lambda *_: _tokenize))


def _tokenize(text: str, reason: int, locale: str | None) -> Iterator[tuple[Any, ...]]:
    """Each unit's offsets and terms. A document has both its terms, and a query the stricter."""
    is_query = reason & apsw.FTS5_TOKENIZE_QUERY
    units = [*analyse(text, None, False, tuple), ("", -1, -1)]
    for (unit, start, end), (following, next_start, _) in pairwise(units):
        if next_start == end and not (unit.isascii() or following.isascii()):
            stricter = unit + following  # so that 国家 is not found in 中国，家里
        elif unit.isalpha() and unit.isascii() and (signs := _NAME_SIGNS.match(text, end)):
            stricter, end = unit + plain_form(signs[0]), signs.end()  # nor C++ in C
        else:
            yield start, end, unit
            continue
        yield (start, end, stricter) if is_query else (start, end, unit, stricter)
