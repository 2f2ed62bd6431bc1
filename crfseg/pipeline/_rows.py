"""Takes one column out of a block of CSV, TSV or JSON Lines, and puts a new one in.

Both work on UTF-8, without the GIL. The column comes out as a text with a line for each row, so
that it can be segmented and written like any other, and all else is copied byte for byte.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memchr, memcmp, memcpy

from crfseg.corpus.lines import BadLine

Size = cython.typedef(cython.Py_ssize_t)
Byte = cython.typedef(cython.uchar)
Bytes = cython.typedef(cython.pointer[cython.const[cython.uchar]])

# What a scan returns in place of a position. PROBLEMS words the errors.
UNFINISHED = cython.declare(Size, -1)
BAD_QUOTE = cython.declare(Size, -2)
TOO_WIDE = cython.declare(Size, -3)
BAD_JSON = cython.declare(Size, -4)
NOT_TEXT = cython.declare(Size, -5)
KEY_TAKEN = cython.declare(Size, -6)
PROBLEMS = {
    BAD_QUOTE: "a quoted cell is not closed, or text follows it",
    TOO_WIDE: "the row has more cells than the header",
    BAD_JSON: "expected one JSON object on the line",
    NOT_TEXT: "the value to segment is not a string",
    KEY_TAKEN: "the object already has the key that its words would get",
}
# A row's gap is the number of delimiters before its new cell, or else one of these.
BLANK = cython.declare(Size, -1)
NO_TEXT = cython.declare(Size, -2)
EMPTY_OBJECT = cython.declare(Size, -3)


@cython.cclass
class Rows:
    """The whole rows at the start of a block. A subclass scans a row, and writes its new cell."""

    data: bytes
    source: Bytes
    size: Size
    is_last: cython.bint
    cells: Byte[::1]
    filled: Size
    table: Size[:, ::1]  # for each row, where its new cell goes, and its gap
    insert_at: Size
    gap: Size
    count = cython.declare(Size, visibility="readonly")
    with_text = cython.declare(Size, visibility="readonly")  # rows that have the column
    consumed = cython.declare(Size, visibility="readonly")  # bytes
    lines = cython.declare(Size, visibility="readonly")

    def scan(self, data: bytes, first_line: int, is_last: bool) -> None:
        """`data` ends with a line end. Unless it `is_last`, an open quote waits for more."""
        if self.data is not None or (data and not data.endswith((b"\r", b"\n"))):
            raise ValueError("expected one block of whole lines")
        self.data, self.source, self.size, self.is_last = data, data, len(data), is_last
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, at: Size) -> Size:
        """Takes the row's cell, sets `insert_at` and `gap`, and returns where its line end is."""
        return UNFINISHED

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_cell(self, out: cython.p_uchar, cell: Bytes, size: Size, gap: Size) -> cython.p_uchar:
        return out

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def put_byte(self, byte: Byte) -> cython.void:
        self.cells[self.filled] = byte
        self.filled += 1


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
                self.with_text += end > start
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
        has_delimiter: cython.bint = False
        at: Size = start + 1
        while at < self.size:
            byte: Byte = self.source[at]
            at += 1
            if byte != ord('"'):
                has_line_end |= is_line_end(byte)
                has_delimiter |= byte == self.delimiter
                if is_tsv and has_line_end and has_delimiter:
                    return start
            elif self.source[at] == ord('"'):  # a line end follows every quote, at the latest
                at += 1
            elif self.source[at] == self.delimiter or is_line_end(self.source[at]):
                return at
            else:
                return BAD_QUOTE if not is_tsv and (has_line_end or has_delimiter) else start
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


@cython.final
@cython.cclass
class JsonLines(Rows):
    """Objects, of which the value of `key` is wanted. None may have one of `new_keys`.

    A new cell is the members to add, and `nulls` are those for an object with no text.
    """

    key: bytes
    key_bytes: Bytes
    key_size: Size
    new_keys: cython.const[Byte][::1]
    nulls: cython.const[Byte][::1]

    def __init__(self, key: str, new_keys: list[str], nulls: bytes) -> None:
        self.key = key.encode("utf-8", "surrogatepass")
        self.key_bytes, self.key_size = self.key, len(self.key)
        self.new_keys, self.nulls = "".join(f"{name}\n" for name in new_keys).encode(), nulls

    def spare_bytes(self) -> int:
        return len(self.nulls) + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, at: Size) -> Size:
        source: Bytes = self.source
        start: Size = self.filled
        at = self.skip_spaces(at)
        self.insert_at, self.gap = at, BLANK
        if is_line_end(source[at]):
            return at
        if source[at] != ord("{"):
            return BAD_JSON
        self.gap = EMPTY_OBJECT
        if source[self.skip_spaces(at + 1)] == ord("}"):
            at = self.skip_spaces(at + 1)
        while source[at] != ord("}"):
            self.gap = max(self.gap, NO_TEXT)
            at = self.member(self.skip_spaces(at + 1), start)
            if at < 0:
                return at
            at = self.skip_spaces(at)
            if source[at] != ord(",") and source[at] != ord("}"):
                return BAD_JSON
        self.insert_at = at
        at = self.skip_spaces(at + 1)
        return at if is_line_end(source[at]) else BAD_JSON

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def member(self, at: Size, cell_start: Size) -> Size:
        """Returns where the key's value ends. Of equal keys the last counts, as in `json`."""
        mark: Size = self.filled
        at = self.string(at, True)
        if at < 0:
            return at
        key: Bytes = cython.address(self.cells[mark])
        size: Size = self.filled - mark
        self.filled = mark
        if self.is_new_key(key, size):
            return KEY_TAKEN
        is_wanted: cython.bint = size == self.key_size and memcmp(key, self.key_bytes, size) == 0
        at = self.skip_spaces(at)
        if self.source[at] != ord(":"):
            return BAD_JSON
        at = self.skip_spaces(at + 1)
        if not is_wanted:
            return self.value_end(at)
        self.with_text += 1
        self.filled, self.gap = cell_start, NO_TEXT
        if self.source[at] == ord('"'):
            self.gap = 1
            return self.string(at, True)
        # Python writes a missing value of pandas as NaN.
        is_missing: cython.bint = self.source[at] == ord("n") or self.source[at] == ord("N")
        return self.value_end(at) if is_missing else NOT_TEXT

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_new_key(self, key: Bytes, size: Size) -> cython.bint:
        start: Size = 0
        end: Size
        for end in range(self.new_keys.shape[0]):
            if self.new_keys[end] == ord("\n"):
                name: Bytes = cython.address(self.new_keys[start])
                if end - start == size and memcmp(key, name, size) == 0:
                    return True
                start = end + 1
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def value_end(self, start: Size) -> Size:
        """Only brackets and strings are checked, since the value is copied as it is."""
        depth: Size = 0
        at: Size = start
        while at >= 0 and not is_line_end(self.source[at]):
            byte: Byte = self.source[at]
            if byte == ord('"'):
                at = self.string(at, False)
                if depth == 0:
                    return at
                continue
            if depth == 0 and (byte == ord(",") or byte == ord("}")):
                return at if at > start else BAD_JSON
            depth += (byte == ord("{")) + (byte == ord("["))
            depth -= (byte == ord("}")) + (byte == ord("]"))
            at += 1
        return BAD_JSON

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def string(self, at: Size, is_wanted: cython.bint) -> Size:
        """Returns where it ends. If it `is_wanted`, its text is added to the cells."""
        source: Bytes = self.source
        if source[at] != ord('"'):
            return BAD_JSON
        at += 1
        while True:
            start: Size = at
            while (
                source[at] != ord('"') and source[at] != ord("\\") and not is_line_end(source[at])
            ):
                at += 1
            if is_wanted:
                memcpy(cython.address(self.cells[self.filled]), source + start, at - start)
                self.filled += at - start
            if source[at] != ord("\\"):
                return at + 1 if source[at] == ord('"') else BAD_JSON
            code: cython.int = escaped(source + at)
            if code < 0:
                return BAD_JSON
            at += 6 if source[at + 1] == ord("u") else 2
            if 0xD800 <= code < 0xDC00 and source[at] == ord("\\"):
                low: cython.int = escaped(source + at)
                if 0xDC00 <= low < 0xE000:
                    code = 0x10000 + (code - 0xD800 << 10) + low - 0xDC00
                    at += 6
            if is_wanted:
                self.put_character(ord("\r") if code == ord("\n") else code)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_character(self, code: cython.int) -> cython.void:
        following: cython.int = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
        self.put_byte((0xFF80 >> following if following else 0) | code >> 6 * following)
        while following:
            following -= 1
            self.put_byte(0x80 | code >> 6 * following & 0x3F)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def skip_spaces(self, at: Size) -> Size:
        while self.source[at] == ord(" ") or self.source[at] == ord("\t"):
            at += 1
        return at

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_cell(self, out: cython.p_uchar, cell: Bytes, size: Size, gap: Size) -> cython.p_uchar:
        if gap != EMPTY_OBJECT:
            out = put(out, ord(","))
        if gap > 0:
            return copy(out, cell, size)
        return copy(out, cython.address(self.nulls[0]), self.nulls.shape[0])


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def escaped(escape: Bytes) -> cython.int:
    """The code of the JSON escape that starts with this backslash, or -1."""
    letters: cython.p_const_char = b'"\\/bfnrt'
    meanings: cython.p_const_char = b'"\\/\b\f\n\r\t'
    digits: cython.p_const_char = b"0123456789abcdefABCDEF"
    found = cython.cast(cython.p_const_char, memchr(letters, escape[1], 8))
    if found:
        return meanings[found - letters]
    if escape[1] != ord("u"):
        return -1
    code: cython.int = 0
    at: cython.int
    for at in range(2, 6):
        found = cython.cast(cython.p_const_char, memchr(digits, escape[at], 22))
        if not found:
            return -1
        code = 16 * code + (found - digits if found - digits < 16 else found - digits - 6)
    return code


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_formula(cell: Bytes, size: Size) -> cython.bint:
    """Whether a spreadsheet would compute a cell: it starts with =, +, - or @ in either width."""
    first: cython.int = cell[0]
    if size >= 3 and first == 0xEF and cell[1] == 0xBC:
        first = cell[2] - 0x60
    return first == ord("=") or first == ord("+") or first == ord("-") or first == ord("@")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_line_end(byte: Byte) -> cython.bint:
    return byte == ord("\n") or byte == ord("\r")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def copy(out: cython.p_uchar, source: Bytes, size: Size) -> cython.p_uchar:
    memcpy(out, source, size)
    return out + size


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def put(out: cython.p_uchar, byte: Byte) -> cython.p_uchar:
    out[0] = byte
    return out + 1
