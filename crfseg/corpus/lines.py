"""What the parsers of corpora, word lists and tables share."""

from collections.abc import Iterator
from contextlib import contextmanager

from crfseg.errors import CrfsegError


class BadLine(Exception):
    """A line's number, and what is wrong with it."""


@contextmanager
def naming_line(name: str) -> Iterator[None]:
    """Turn a `BadLine` into the error that users see."""
    try:
        yield
    except BadLine as error:
        number, reason = error.args
        raise CrfsegError(f"{name}, line {number}: {reason}") from None
