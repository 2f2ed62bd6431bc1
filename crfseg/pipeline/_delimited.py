"""Rows of CSV and TSV."""

import cython
from cython.cimports.crfseg.pipeline._rows import (
    BAD_QUOTE,
    BLANK,
    TOO_WIDE,
    UNFINISHED,
    Rows,
    copy,
    is_line_end,
    put,
)
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.libc.string import memchr, memcpy

Byte = cython.typedef(cython.uchar)
Bytes = cython.typedef(cython.pointer[cython.const[cython.uchar]])


@cython.final
@cython.cclass
class Delimited(Rows):
    """Rows of CSV or TSV, `width` cells wide, of which the one at `index` is wanted."""

    delimiter: Byte
    index: Size
    width: Size

    def __init__(self, delimiter: str, index: int, width: int) -> None:
        self.delimiter, self.index, self.width = ord(delimiter), index, width

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, at: Size) -> Size:
        source: Bytes = self.source
        delimiter: Byte = self.delimiter
        start: Size = at
        cells: Size = 0
        while True:
            end: Size = self.quoted_end(at) if source[at] == ord('"') else at
            if end < 0:
                return end
            if end > at:
                self.unquote(at + 1, end - 1, cells == self.index)
            else:
                while source[end] != delimiter and not is_line_end(source[end]):
                    end += 1
                if cells == self.index:
                    memcpy(cython.address(self.cells[self.filled]), source + at, end - at)
                    self.filled += end - at
            cells += 1
            if cells > self.width:
                return TOO_WIDE
            if source[end] != delimiter:
                self.insert_at, self.gap = end, self.width - cells + 1 if end > start else BLANK
                return end
            at = end + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def quoted_end(self, start: Size) -> Size:
        """The end of a quoted cell; or `start`, where the quotation mark is only text.

        Many programs never quote TSV, so there a cell cannot swallow whole rows.
        """
        is_tsv: cython.bint = self.delimiter == ord("\t")
        has_line_end: cython.bint = False
        delimiters: Size = 0
        at: Size = start + 1
        while at < self.size:
            byte: Byte = self.source[at]
            at += 1
            if byte != ord('"'):
                has_line_end |= is_line_end(byte)
                delimiters += byte == self.delimiter
                if is_tsv and has_line_end and delimiters >= max(self.width - 1, 1):
                    return start
            elif self.source[at] == ord('"'):  # a line end follows every quote, at the latest
                at += 1
            elif self.source[at] == self.delimiter or is_line_end(self.source[at]):
                return at
            else:
                return BAD_QUOTE if not is_tsv and (has_line_end or delimiters) else start
        if not self.is_last:
            return UNFINISHED
        return start if is_tsv else BAD_QUOTE

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unquote(self, at: Size, end: Size, is_wanted: cython.bint) -> cython.void:
        while at < end:
            byte: Byte = self.source[at]
            at += 1 + (byte == ord('"'))
            self.lines += byte == ord("\n")
            if is_wanted:
                self.put_byte(ord("\r") if byte == ord("\n") else byte)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_cell(self, out: cython.p_uchar, cell: Bytes, size: Size, gap: Size) -> cython.p_uchar:
        at: Size
        for at in range(gap):
            out[at] = self.delimiter
        out += gap
        # Only at a cell's start does a quotation mark mislead a reader of TSV.
        is_quoted: cython.bint = memchr(cell, self.delimiter, size) != cython.NULL or (
            cell[0] == ord('"')
            if self.delimiter == ord("\t")
            else memchr(cell, ord('"'), size) != cython.NULL
        )
        if is_quoted:
            out = put(out, ord('"'))
        if is_formula(cell, size):
            out = put(out, ord("'"))
        if not is_quoted:
            return copy(out, cell, size)
        for at in range(size):
            out[0] = out[1] = cell[at]
            out += 1 + (cell[at] == ord('"'))
        return put(out, ord('"'))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_formula(cell: Bytes, size: Size) -> cython.bint:
    """Whether a spreadsheet would compute a cell: it starts with =, +, - or @ in either width."""
    first: cython.int = cell[0]
    if size >= 3 and first == 0xEF and cell[1] == 0xBC:
        first = cell[2] - 0x60
    return first == ord("=") or first == ord("+") or first == ord("-") or first == ord("@")
