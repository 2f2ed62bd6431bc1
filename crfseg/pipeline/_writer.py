"""Writes a block of lines and its cuts as UTF-8 in an output format, without the GIL."""

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Free, PyMem_RawFree, PyMem_RawRealloc
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
from cython.cimports.crfseg.support.kernels import check_gaps
from cython.cimports.libc.math import lround
from cython.cimports.libc.string import memcpy, strlen

# No format spends more on a character (a JSON escape, or a line of BIES), nor on the numbers
# and fixed text around one word or line.
CHARACTER_BYTES = cython.declare(cython.Py_ssize_t, 7)
FRAME_BYTES = cython.declare(cython.Py_ssize_t, 96)

# str.isspace, which needs the GIL, as a table. U+3000 is the last space.
SPACES = cython.declare(cython.uchar[0x3001])
for code in range(0x3001):
    SPACES[code] = chr(code).isspace()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_space(code: cython.uint) -> cython.bint:
    return code < 0x3001 and SPACES[code]


@cython.cclass
class Writer:
    """A writer of one block. A subclass writes a line in its format, from these pieces."""

    chars: cython.pointer[cython.Py_UCS4]
    length: cython.Py_ssize_t
    cuts: cython.const[cython.uchar][::1]
    kept: cython.const[cython.uchar][::1]
    tags: cython.const[cython.ushort][::1]
    labels: cython.const[cython.uchar][::1]
    label_ends: cython.Py_ssize_t[::1]
    is_filtered: cython.bint
    is_tagged: cython.bint
    frame_bytes: cython.Py_ssize_t
    line_number: cython.Py_ssize_t
    buffer: cython.p_char
    position: cython.p_char
    limit: cython.p_char

    def __cinit__(self) -> None:
        self.frame_bytes = FRAME_BYTES

    def __dealloc__(self) -> None:
        PyMem_Free(self.chars)
        PyMem_RawFree(self.buffer)

    def set_tags(self, tags: cython.const[cython.ushort][::1], labels: list[bytes]) -> None:
        """The word that starts at `text[i]` is written with `labels[tags[i]]`."""
        self.tags, self.labels, self.is_tagged = tags, b"".join(labels) + b"\0", True
        self.label_ends = np.cumsum([0, *map(len, labels)], dtype=np.intp)
        self.frame_bytes += max(map(len, labels))

    def set_kept(self, kept: cython.const[cython.uchar][::1]) -> None:
        """The word that starts at `text[i]` is written only if `kept[i]`."""
        self.kept, self.is_filtered = kept, True

    def write(
        self, text: str, cuts: cython.const[cython.uchar][::1], first_line: cython.Py_ssize_t = 1
    ) -> bytes:
        """`cuts[i]` says whether a token starts at `text[i]`. A writer serves one call."""
        if self.chars:
            raise ValueError("this writer has been used")
        check_gaps(cuts.shape[0], len(text))
        if (self.is_tagged and len(self.tags) < len(text)) or (
            self.is_filtered and len(self.kept) < len(text)
        ):
            raise ValueError("expected a value for each character")
        self.chars, self.length = PyUnicode_AsUCS4Copy(text), len(text)
        self.cuts, self.line_number = cuts, first_line
        start: cython.Py_ssize_t = 0
        end: cython.Py_ssize_t
        with cython.nogil:
            self.reserve(self.length)
            while start < self.length:
                end = start
                while end < self.length and self.chars[end] != "\n":
                    end += 1
                self.reserve(end - start)
                self.line(start, end)
                self.line_number += 1
                start = end + 1
        return self.buffer[: self.position - self.buffer]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def line(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def skip_spaces(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
        while start < end and is_space(self.chars[start]):
            start += 1
        return start

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def next_word(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
        start = self.skip_spaces(start, end)
        while self.is_filtered and start < end and not self.kept[start]:
            start = self.skip_spaces(self.word_end(start, end), end)
        return start

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def word_end(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
        start += 1
        while start < end and not self.cuts[start]:
            start += 1
        return start

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(-1)
    def reserve(self, characters: cython.Py_ssize_t) -> cython.int:
        """Make room for a word or line of so many characters. The `put` methods rely on it."""
        needed: cython.Py_ssize_t = characters * CHARACTER_BYTES + self.frame_bytes
        if self.limit - self.position >= needed:
            return 0
        used: cython.Py_ssize_t = self.position - self.buffer
        grown = cython.cast(cython.p_char, PyMem_RawRealloc(self.buffer, 2 * used + needed))
        if not grown:
            with cython.gil:
                raise MemoryError
        self.buffer, self.position, self.limit = grown, grown + used, grown + 2 * used + needed
        return 0

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def put(self, literal: cython.p_const_char) -> cython.void:
        size: cython.Py_ssize_t = strlen(literal)
        memcpy(self.position, literal, size)
        self.position += size

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def put_tag(self, start: cython.Py_ssize_t) -> cython.void:
        tag: cython.Py_ssize_t = min(self.tags[start], self.label_ends.shape[0] - 2)
        at: cython.Py_ssize_t
        for at in range(self.label_ends[tag], self.label_ends[tag + 1]):
            self.position[0] = self.labels[at]
            self.position += 1

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def put_number(self, number: cython.size_t, digits: cython.Py_ssize_t = 1) -> cython.void:
        """Write a number in decimal, padded with zeros to so many digits."""
        size: cython.Py_ssize_t = 1
        rest: cython.size_t = number
        while rest >= 10:
            rest //= 10
            size += 1
        out: cython.p_char = self.position
        size = max(size, digits)
        self.position += size
        while size:
            size -= 1
            out[size] = ord("0") + number % 10
            number //= 10

    @cython.cfunc
    @cython.final
    @cython.nogil
    @cython.exceptval(check=False)
    def put_character(self, code: cython.uint) -> cython.void:
        out: cython.p_char = self.position
        if code < 0x80:
            out[0] = code
            self.position = out + 1
        elif code < 0x800:
            out[0], out[1] = 0xC0 | code >> 6, 0x80 | code & 0x3F
            self.position = out + 2
        elif code < 0x10000:
            out[0], out[1], out[2] = 0xE0 | code >> 12, 0x80 | code >> 6 & 0x3F, 0x80 | code & 0x3F
            self.position = out + 3
        else:
            out[0], out[1] = 0xF0 | code >> 18, 0x80 | code >> 12 & 0x3F
            out[2], out[3] = 0x80 | code >> 6 & 0x3F, 0x80 | code & 0x3F
            self.position = out + 4


@cython.final
@cython.cclass
class Words(Writer):
    """A line of words, with a separator between them."""

    separator: cython.const[cython.uchar][::1]

    def __init__(self, separator: bytes) -> None:
        self.separator = separator

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def line(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        size: cython.Py_ssize_t = self.separator.shape[0]
        i: cython.Py_ssize_t
        start = self.next_word(start, end)
        while start < end:
            stop: cython.Py_ssize_t = self.word_end(start, end)
            self.reserve(stop - start + size)
            for i in range(start, stop):
                self.put_character(self.chars[i])
            if self.is_tagged:
                self.put_tag(start)
            start = self.next_word(stop, end)
            if start < end:
                for i in range(size):
                    self.position[0] = self.separator[i]
                    self.position += 1
        self.put("\n")
        return 0


@cython.final
@cython.cclass
class Bies(Writer):
    """A character and its label a line, and a blank line after each line of the input."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def line(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        labels: cython.p_const_char = "IEBS"
        i: cython.Py_ssize_t
        for i in range(start, end):
            if is_space(self.chars[i]):
                continue
            self.put_character(self.chars[i])
            first: cython.bint = self.cuts[i] != 0 or i == start
            last: cython.bint = self.cuts[i + 1] != 0 or i + 1 == end
            self.put("\t")
            self.put_character(labels[2 * first + last])
            self.put("\n")
        self.put("\n")
        return 0


@cython.final
@cython.cclass
class Conllu(Writer):
    """A CoNLL-U sentence for each line that has words: the format has no empty sentence."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def line(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        start = self.skip_spaces(start, end)
        if start == end:
            return 0
        while is_space(self.chars[end - 1]):
            end -= 1
        self.put("# sent_id = ")
        self.put_number(self.line_number)
        self.put("\n# text = ")
        self.put_field(start, end)
        self.put("\n")
        number: cython.Py_ssize_t = 0
        while start < end:
            stop: cython.Py_ssize_t = self.word_end(start, end)
            number += 1
            self.reserve(stop - start)
            self.put_number(number)
            self.put("\t")
            self.put_field(start, stop)
            self.put("\t_\t")
            if self.is_tagged:
                self.put_tag(start)
            else:
                self.put("_\t_")
            start = self.skip_spaces(stop, end)
            if start == stop and start < end:
                self.put("\t_\t_\t_\t_\tSpaceAfter=No\n")
            else:
                self.put("\t_\t_\t_\t_\t_\n")
        self.put("\n")
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_field(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
        """A run of whitespace becomes one space: a tab or form feed would break the table."""
        i: cython.Py_ssize_t
        for i in range(start, end):
            if not is_space(self.chars[i]):
                self.put_character(self.chars[i])
            elif not is_space(self.chars[i - 1]):
                self.put(" ")


@cython.final
@cython.cclass
class Jsonl(Writer):
    """For each line, an object with some lists, and perhaps the line's text."""

    factors: cython.const[cython.float][::1]
    with_text: cython.bint
    fields: cython.const[cython.uchar][::1]
    openings: cython.const[cython.uchar][::1]

    def __init__(
        self,
        factors: cython.const[cython.float][::1],
        lists: list[tuple[str, bytes]],
        with_text: bool,
    ) -> None:
        """A word's confidence is the product of the `factors` of its characters, if any.

        `lists` has each field with the JSON that opens its list.
        """
        self.factors, self.with_text = factors, with_text
        self.fields = "".join(field[0] for field, _ in lists).encode()
        self.openings = b"".join(opening + b"\0" for _, opening in lists)
        self.frame_bytes += len(self.openings)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def line(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        self.put("{")
        if self.with_text:
            self.put('"text":')
            self.put_string(start, end)
        opening = cython.cast(cython.p_const_char, cython.address(self.openings[0]))
        i: cython.Py_ssize_t
        for i in range(self.fields.shape[0]):
            self.reserve(0)
            if i or self.with_text:
                self.put(",")
            self.put(opening)
            opening += strlen(opening) + 1
            self.put_list(start, end, self.fields[i])
            self.put("]")
        self.put("}\n")
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def put_list(
        self, line_start: cython.Py_ssize_t, end: cython.Py_ssize_t, field: cython.char
    ) -> cython.int:
        """Write the items of "words", "offsets", "tags" or "confidences", by the initial."""
        if (field == "t" and not self.is_tagged) or (
            field == "c" and self.factors.shape[0] < self.length
        ):
            return 0
        start: cython.Py_ssize_t = self.next_word(line_start, end)
        i: cython.Py_ssize_t
        while start < end:
            stop: cython.Py_ssize_t = self.word_end(start, end)
            self.reserve(stop - start)
            if field == "w":
                self.put_string(start, stop)
            elif field == "t":
                self.put_tag(start)
            elif field == "o":
                self.put("[")
                self.put_number(start - line_start)
                self.put(",")
                self.put_number(stop - line_start)
                self.put("]")
            else:
                confidence: cython.double = 1
                for i in range(start, stop):
                    confidence *= self.factors[i]
                rounded: cython.size_t = lround(confidence * 10000)
                self.put_number(rounded // 10000)
                self.put(".")
                self.put_number(rounded % 10000, 4)
            start = self.next_word(stop, end)
            if start < end:
                self.put(",")
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def put_string(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.void:
        digits: cython.p_const_char = "0123456789abcdef"
        i: cython.Py_ssize_t
        shift: cython.int
        self.put('"')
        for i in range(start, end):
            code: cython.uint = self.chars[i]
            # UTF-8 has no lone surrogates, and many readers take the last three for line ends.
            if code < 0x20 or code >> 11 == 0x1B or code in (0x85, 0x2028, 0x2029):
                self.put("\\u")
                for shift in range(12, -4, -4):
                    self.put_character(digits[code >> shift & 15])
                continue
            if code in (0x22, 0x5C):
                self.put("\\")
            self.put_character(code)
        self.put('"')
