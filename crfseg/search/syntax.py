"""Terms in the syntax of each engine. All are quoted, so that none is taken for an operator."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, get_args

from crfseg.errors import CrfsegError
from crfseg.search.analysis import analyse
from crfseg.text.tokens import Token

Engine = Literal["sqlite", "tantivy", "postgresql"]


def any_term(terms: list[str], engine: Engine) -> str:
    """A query for any of the terms. With none, it is valid and finds nothing."""
    if engine == "sqlite":  # its BM25 counts each repeat
        return " OR ".join(map(_fts5_string, terms or [""]))
    if engine == "tantivy":  # its parser drops repeats
        counts = Counter(terms or [""])
        return " OR ".join(f"{_tantivy_string(term)}^{count}" for term, count in counts.items())
    if engine == "postgresql":
        return " | ".join(map(_lexeme, dict.fromkeys(terms)))
    raise CrfsegError(f"unknown engine {engine!r}: choose from {', '.join(get_args(Engine))}")


def phrase_query(text: str, engine: Engine) -> str:
    """A query for the whole text, in a table that has crfseg's tokenizer or in a `tsvector`."""
    if engine == "sqlite":
        return _fts5_string(text.replace("\0", " "))
    if engine == "postgresql":
        units: list[Token] = analyse(text, None, False, Token)
        steps = [f"<{it.start - last.start}> {_lexeme(it.text)}" for last, it in pairwise(units)]
        return " ".join([_lexeme(units[0].text), *steps]) if units else ""
    raise CrfsegError(f"`phrase` needs the engine sqlite or postgresql, not {engine!r}")


def tsvector(tokens: Iterable[Token]) -> str:
    """A term's position is its offset, counted from one."""
    return " ".join([f"{_lexeme(term)}:{start + 1}" for term, start, _ in tokens])


def _fts5_string(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _tantivy_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _lexeme(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
