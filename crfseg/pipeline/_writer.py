"""Writes a block of lines and its cuts as UTF-8 in an output format, without the GIL."""

import cython
from cython.cimports.cpython.mem import PyMem_Free, PyMem_RawFree, PyMem_RawRealloc
from cython.cimports.cpython.unicode import PyUnicode_AsUCS4Copy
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
    """One block in one format. A subclass writes a line, from the pieces offered here."""

    chars: cython.pointer[cython.Py_UCS4]
    length: cython.Py_ssize_t
    cuts: cython.const[cython.uchar][::1]
    line_number: cython.Py_ssize_t
    buffer: cython.p_char
    position: cython.p_char
    limit: cython.p_char

    def __dealloc__(self) -> None:
        PyMem_Free(self.chars)
        PyMem_RawFree(self.buffer)

    def write(
        self, text: str, cuts: cython.const[cython.uchar][::1], first_line: cython.Py_ssize_t = 1
    ) -> bytes:
        """`cuts[i]` says whether a token starts at `text[i]`. A writer serves one call."""
        if self.chars:
            raise ValueError("this writer has been used")
        if cuts.shape[0] != len(text) + 1:
            raise ValueError("a text has one gap more than it has characters")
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
        needed: cython.Py_ssize_t = characters * CHARACTER_BYTES + FRAME_BYTES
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
    def put_number(self, number: cython.size_t, digits: cython.Py_ssize_t = 1) -> cython.void:
        """In decimal, padded with zeros to so many digits."""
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
        start = self.skip_spaces(start, end)
        while start < end:
            stop: cython.Py_ssize_t = self.word_end(start, end)
            self.reserve(stop - start + size)
            for i in range(start, stop):
                self.put_character(self.chars[i])
            start = self.skip_spaces(stop, end)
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
            start = self.skip_spaces(stop, end)
            if start == stop and start < end:
                self.put("\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n")
            else:
                self.put("\t_\t_\t_\t_\t_\t_\t_\t_\n")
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
    """An object for each line: its text, its words, their offsets and perhaps confidences."""

    confidences: cython.const[cython.float][::1]

    def __init__(self, confidences: cython.const[cython.float][::1]) -> None:
        """`confidences[i]` belongs to the word that starts at `text[i]`. It may be empty."""
        self.confidences = confidences

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def line(self, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        self.put('{"text":')
        self.put_string(start, end)
        self.put(',"words":[')
        self.put_list(start, end, "w")
        self.put('],"offsets":[')
        self.put_list(start, end, "o")
        if self.confidences.shape[0] >= self.length:
            self.put('],"confidences":[')
            self.put_list(start, end, "c")
        self.put("]}\n")
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def put_list(
        self, line_start: cython.Py_ssize_t, end: cython.Py_ssize_t, field: cython.char
    ) -> cython.int:
        """The items of "words", "offsets" or "confidences", by the field's first letter."""
        start: cython.Py_ssize_t = self.skip_spaces(line_start, end)
        while start < end:
            stop: cython.Py_ssize_t = self.word_end(start, end)
            self.reserve(stop - start)
            if field == "w":
                self.put_string(start, stop)
            elif field == "o":
                self.put("[")
                self.put_number(start - line_start)
                self.put(",")
                self.put_number(stop - line_start)
                self.put("]")
            else:
                rounded: cython.size_t = lround(self.confidences[start] * 10000)
                self.put_number(rounded // 10000)
                self.put(".")
                self.put_number(rounded % 10000, 4)
            start = self.skip_spaces(stop, end)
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
            # JSON allows the last three as they are, but many readers take them for line ends.
            if code < 0x20 or code in (0x85, 0x2028, 0x2029):
                self.put("\\u")
                for shift in range(12, -4, -4):
                    self.put_character(digits[code >> shift & 15])
                continue
            if code in (0x22, 0x5C):
                self.put("\\")
            self.put_character(code)
        self.put('"')
