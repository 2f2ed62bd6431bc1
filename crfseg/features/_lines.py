"""The loop of `export`: a line of attributes for each character."""

from collections.abc import Callable

import cython
import numpy as np
from cython.cimports.cpython.conversion import PyOS_double_to_string
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.libc.string import memcpy, strlen

_LINES = cython.declare(Size, 64)  # built side by side
_BUFFER_BYTES = cython.declare(Size, 1 << 18)
_LONGEST_VALUE = len(":-1.23457e-38")
# Text is copied 16 bytes at a time, which takes no call, so there must be room after it.
_SLACK = bytes(16)


@cython.final
@cython.cclass
class Field:
    """One template's part of a line: a prefix and a name for each attribute.

    `names` has a line for each attribute. The character at `place` has the attributes
    `ids[index[place + shift]]`.
    """

    prefix: cython.const[cython.uchar][::1]
    prefix_size: Size
    names: cython.const[cython.uchar][::1]
    starts: cython.const[Size][::1]
    ids: cython.const[cython.int][:, ::1]
    values: cython.const[cython.float][:, ::1]
    has_values: cython.bint
    index: cython.const[cython.int][::1]
    shift: Size
    most_bytes: Size

    def __init__(
        self, prefix: bytes, names: bytes, attributes: object, index: np.ndarray, shift: Size
    ) -> None:
        self.prefix, self.prefix_size, self.names = prefix + _SLACK, len(prefix), names + _SLACK
        starts = np.append(0, np.flatnonzero(np.frombuffer(names, np.uint8) == ord("\n")) + 1)
        self.starts, self.ids = starts, np.ascontiguousarray(attributes.ids)
        self.index, self.shift = index, shift
        self.has_values = attributes.values is not None
        if self.has_values:
            self.values = np.ascontiguousarray(attributes.values)
        longest = len(prefix) + np.diff(starts).max(initial=0) + _LONGEST_VALUE
        self.most_bytes = longest * self.ids.shape[1]

    @cython.cfunc
    def extend(
        self, ends: cython.pp_uchar, places: cython.pointer[cython.const[Size]], count: Size
    ) -> cython.void:
        """Add to the ends of some lines. A template at a time keeps all this in registers."""
        prefix, prefix_size = cython.address(self.prefix[0]), self.prefix_size
        names, starts = cython.address(self.names[0]), cython.address(self.starts[0])
        index, ids = cython.address(self.index[0]) + self.shift, cython.address(self.ids[0, 0])
        width: Size = self.ids.shape[1]
        k: Size
        line: Size
        for k in range(width):
            for line in range(count):
                gram: Size = index[places[line]]
                number: Size = ids[gram * width + k]
                if number < 0:
                    continue
                end: cython.p_uchar = _append(ends[line], prefix, prefix_size)
                end = _append(end, names + starts[number], starts[number + 1] - 1 - starts[number])
                if self.has_values and self.values[gram, k] != 1:
                    end = _append_value(end, self.values[gram, k])
                ends[line] = end


def write_lines(
    fields: list[Field],
    labels: cython.const[cython.uchar][::1],
    places: cython.const[Size][::1],
    write: Callable[[memoryview], object],
) -> None:
    """Write the lines in batches, with a blank one after each sentence."""
    field: Field
    longest: Size = len(b"B\n\n" + _SLACK)
    for field in fields:
        longest += field.most_bytes
    pending: cython.uchar[:, ::1] = np.empty((_LINES, longest), np.uint8)
    addresses: Size[::1] = np.empty(_LINES, np.intp)
    ends = cython.cast(cython.pp_uchar, cython.address(addresses[0]))
    buffer = memoryview(bytearray(_BUFFER_BYTES + _LINES * longest))
    content: cython.uchar[::1] = buffer
    filled: Size = 0
    total: Size = places.shape[0]
    first: Size = 0
    line: Size
    while first < total:
        count: Size = min(total - first, _LINES)
        for line in range(count):
            pending[line, 0], ends[line] = labels[first + line], cython.address(pending[line, 1])
        for field in fields:
            field.extend(ends, cython.address(places[first]), count)
        for line in range(count):
            i: Size = first + line
            ends[line][0] = ends[line][1] = ord("\n")
            size: Size = ends[line] + 1 - cython.address(pending[line, 0])
            size += i + 1 == total or places[i + 1] != places[i] + 1
            memcpy(cython.address(content[filled]), cython.address(pending[line, 0]), size)
            filled += size
        first += count
        if filled >= _BUFFER_BYTES or first == total:
            write(buffer[:filled])
            filled = 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _append(out: cython.p_uchar, text: cython.p_const_uchar, size: Size) -> cython.p_uchar:
    memcpy(out, text, 16)
    if size > 16:
        memcpy(out, text, size)
    return out + size


@cython.cfunc
def _append_value(out: cython.p_uchar, value: cython.double) -> cython.p_uchar:
    # Unlike C's printf, this pays no heed to the locale.
    text: cython.p_char = PyOS_double_to_string(value, b"g", 6, 0, cython.NULL)
    size: Size = strlen(text)
    out[0] = ord(":")
    memcpy(out + 1, text, size)
    PyMem_Free(text)
    return out + 1 + size
