"""Takes one column out of a block of CSV, TSV or JSON Lines, and puts a new one in.

Both work on UTF-8, without the GIL. The column comes out as a text with a line for each row, so
that it can be segmented and written like any other, and all else is copied byte for byte.
"""

import cython
import numpy as np
from cython.cimports.crfseg.pipeline._rows import (
    BAD_JSON,
    BAD_QUOTE,
    BLANK,
    KEY_TAKEN,
    NOT_TEXT,
    TOO_WIDE,
    UNFINISHED,
    copy,
)
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.libc.string import memchr

from crfseg.corpus.lines import BadLine

Byte = cython.typedef(cython.uchar)
Bytes = cython.typedef(cython.pointer[cython.const[cython.uchar]])

PROBLEMS = {
    BAD_QUOTE: "a quoted cell is not closed, or text follows it",
    TOO_WIDE: "the row has more cells than the header",
    BAD_JSON: "expected one JSON object on the line",
    NOT_TEXT: "the value to segment is not a string",
    KEY_TAKEN: "the object already has the key that its words would get",
}


class Rows:
    """The whole rows at the start of a block. A subclass scans a row, and writes its new cell."""

    def scan(self, data: bytes, first_line: int, is_last: bool) -> None:
        """`data` ends with a line end. Unless it `is_last`, an open quote waits for more."""
        if data and not data.endswith((b"\r", b"\n")):
            raise ValueError("expected a block of whole lines")
        self.data, self.source, self.size, self.is_last = data, data, len(data), is_last
        self.filled = self.count = self.lines = self.consumed = 0
        self.cells = np.empty(self.size + 1, np.uint8)
        self.table = np.empty((self.size + 1, 2), np.intp)
        end: Size = 0
        with cython.nogil:
            while self.consumed < self.size:
                filled: Size = self.filled
                lines: Size = self.lines
                end = self.row(self.consumed)
                if end < 0:
                    self.filled, self.lines = filled, lines
                    break
                self.put_byte(ord("\n"))
                self.table[self.count, 0], self.table[self.count, 1] = self.insert_at, self.gap
                self.count += 1
                self.lines += 1
                is_pair: cython.bint = end + 1 < self.size and self.source[end] == ord("\r")
                self.consumed = end + 1 + (is_pair and self.source[end + 1] == ord("\n"))
        if end < UNFINISHED:
            raise BadLine(first_line + self.lines, PROBLEMS[end])

    def column(self) -> str:
        r"""A line for each row. A line end inside a cell becomes "\r", which is as good a space."""
        return str(np.asarray(self.cells)[: self.filled].data, "utf-8", "surrogatepass")

    def extended(self, new_cells: bytes) -> bytes:
        """The rows, each with its line of `new_cells` added."""
        if new_cells.count(b"\n") != self.count:
            raise ValueError("expected a line for each row")
        gaps = np.asarray(self.table)[: self.count, 1].clip(0).sum()
        room = self.consumed + 2 * len(new_cells) + gaps + self.count * self.spare_bytes() + 1
        output: Byte[::1] = np.empty(room, np.uint8)
        out: cython.p_uchar = cython.address(output[0])
        cell: Bytes = new_cells
        cells_end: Bytes = cell + cython.cast(Size, len(new_cells))
        copied: Size = 0
        row: Size
        with cython.nogil:
            for row in range(self.count):
                out = copy(out, self.source + copied, self.table[row, 0] - copied)
                copied = self.table[row, 0]
                size: Size = cython.cast(Bytes, memchr(cell, ord("\n"), cells_end - cell)) - cell
                if self.table[row, 1] != BLANK:
                    out = self.put_cell(out, cell, size, self.table[row, 1])
                cell += size + 1
            out = copy(out, self.source + copied, self.consumed - copied)
        return np.asarray(output)[: out - cython.address(output[0])].tobytes()

    def spare_bytes(self) -> int:
        """The most that `put_cell` writes besides the cell, doubled, and its gap."""
        return 3

    def row(self, at):  # type: ignore[no-untyped-def]
        """Takes the row's cell, sets `insert_at` and `gap`, and returns where its line end is."""
        return UNFINISHED

    def put_cell(self, out, cell, size, gap):  # type: ignore[no-untyped-def]
        return out

    def put_byte(self, byte):  # type: ignore[no-untyped-def]
        self.cells[self.filled] = byte
        self.filled += 1
