"""Cuts texts that lie one after another as UTF-8, without the GIL."""

import cython
import numpy as np
from cython.cimports.crfseg.support.kernels import Size, WritableChars
from cython.cimports.crfseg.text.marker import CUT
from cython.cimports.crfseg.text.marker_chain import MarkerChain, check
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t

Bytes = cython.typedef(cython.pointer[cython.const[uint8_t]])


def word_starts(
    marker_chain: MarkerChain, data: cython.const[uint8_t][::1], offsets: cython.const[int64_t][::1]
) -> tuple[np.ndarray, np.ndarray]:
    """Where in `data` each word starts, and how many words each row has.

    Row `i` is `data[offsets[i]:offsets[i + 1]]`. The caller has checked that it is valid UTF-8.
    """
    rows: Size = offsets.shape[0] - 1
    longest: Size = np.diff(offsets).max()
    codes: uint32_t[::1] = np.empty(longest + 1, np.uint32)
    chars: WritableChars = cython.cast(WritableChars, cython.address(codes[0]))
    gaps: cython.schar[::1] = np.empty(longest + 1, np.int8)
    starts: int64_t[::1] = np.empty(offsets[rows] - offsets[0] + 1, np.int64)
    counts: int64_t[::1] = np.zeros(rows, np.int64)
    failed: cython.int = 0
    words: Size = 0
    row: Size
    i: Size
    with cython.nogil:
        for row in range(rows):
            if offsets[row] == offsets[row + 1]:
                continue
            # Every character's start is listed first, and then those of words move to the front.
            own: cython.pointer[int64_t] = cython.address(starts[words])
            length: Size = _decode(
                cython.address(data[0]), offsets[row], offsets[row + 1], chars, own
            )
            failed = marker_chain.run_markers(
                chars, cython.address(length), 1, cython.address(gaps[0])
            )
            if failed:
                break
            count: Size = 0
            for i in range(length):
                own[count] = own[i]
                count += gaps[i] == CUT
            counts[row] = count
            words += count
    check(failed)
    return starts.base[:words], counts.base


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _decode(
    data: Bytes, at: Size, end: Size, chars: WritableChars, starts: cython.pointer[int64_t]
) -> Size:
    """Fill in each character and its first byte's place. Returns how many there are."""
    length: Size = 0
    while at < end:
        starts[length] = at
        code: uint32_t = data[at]
        if code >> 4 == 0xE:
            code = (code & 0xF) << 12 | (data[at + 1] & 0x3F) << 6 | data[at + 2] & 0x3F
            at += 3
        elif code < 0x80:
            at += 1
        elif code < 0xE0:
            code = (code & 0x1F) << 6 | data[at + 1] & 0x3F
            at += 2
        else:
            code = (code & 7) << 18 | (data[at + 1] & 0x3F) << 12
            code |= (data[at + 2] & 0x3F) << 6 | data[at + 3] & 0x3F
            at += 4
        chars[length] = code
        length += 1
    return length
