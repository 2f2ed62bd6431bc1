"""Tables for a terminal, where a Chinese character takes two columns."""

import unicodedata
from collections.abc import Container, Sequence


def aligned(rows: Sequence[Sequence[str]], right: Container[int], widest: int) -> list[str]:
    """A line for each row. The columns numbered in `right` are flush right.

    A cell wider than `widest` pushes on the rest of its own row, and no other.
    """
    cells = [list(map(printable, row)) for row in rows]
    widths = [min(max(map(_width, column)), widest) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return padding + cell if column in right else cell + padding

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in cells]


def printable(text: str) -> str:
    """Spell out what is invisible, or would be a command to the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def _width(text: str) -> int:
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in spacing)
