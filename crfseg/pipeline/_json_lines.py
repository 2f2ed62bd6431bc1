"""Rows of JSON Lines."""

import cython
from cython.cimports.crfseg.pipeline._rows import (
    BAD_JSON,
    BLANK,
    EMPTY_OBJECT,
    KEY_TAKEN,
    NO_TEXT,
    NOT_TEXT,
    Rows,
    copy,
    is_line_end,
    put,
)
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.libc.string import memchr, memcmp, memcpy

Byte = cython.typedef(cython.uchar)
Bytes = cython.typedef(cython.pointer[cython.const[cython.uchar]])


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
        self.filled: Size = mark
        if self.is_new_key(key, size):
            return KEY_TAKEN
        is_wanted: cython.bint = size == self.key_size and memcmp(key, self.key_bytes, size) == 0
        at = self.skip_spaces(at)
        if self.source[at] != ord(":"):
            return BAD_JSON
        at = self.skip_spaces(at + 1)
        if not is_wanted:
            return self.value_end(at)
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
