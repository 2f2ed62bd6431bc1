"""What the tables of every kind share."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from crfseg.errors import CrfsegError

_NAMES_SHOWN = 30


class Rows(NamedTuple):
    """Some rows: each one's text in the wanted column, and all of them as they are stored."""

    texts: list[str | None]
    stored: Any


class TableReader(Protocol):
    """A reader of one table. `name` is what messages call it, and `names` are its columns."""

    name: str
    kind: str
    names: list[str]

    def blocks(self) -> Iterator[Rows]:
        """All the rows, in order. They can be read only once."""


def find_column(column: str, names: Sequence[str], table: str) -> int:
    """Where `column` is among the `names`."""
    if column not in names:
        raise no_such_column(column, names, table)
    if (count := names.count(column)) > 1:
        raise CrfsegError(f"{table} has {count} columns named {column!r}")
    return names.index(column)


def no_such_column(column: str, names: Sequence[str], table: str) -> CrfsegError:
    shown = ", ".join(repr(name[:40]) for name in names[:_NAMES_SHOWN]) or "none"
    more = ", ..." * (len(names) > _NAMES_SHOWN)
    return CrfsegError(f"{table} has no column {column!r}; it has {shown}{more}")
