"""A word with its place in a text."""

from typing import NamedTuple


class Token(NamedTuple):
    """A word of a text, which is `text[start:end]`."""

    text: str
    start: int
    end: int
