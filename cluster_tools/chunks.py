"""Chunks: overlapping runs of one to three characters, each packed into one integer."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIZES = (1, 2, 3)
CODE_BITS = 21
LINE_END = ord("\n")

Codes = NDArray[np.uint32]
Keys = NDArray[np.uint64]


def encode(lines: Iterable[str]) -> Codes:
    """Text as this library reads it: code points, with a line end after each line."""
    text = "".join(f"{line}\n" for line in lines)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def pack_codes(grams: Codes) -> Keys:
    """One key for each row of code points. Keys sort as the chunks do."""
    keys = grams[:, 0].astype(np.uint64)
    for column in grams.T[1:]:
        keys <<= CODE_BITS
        keys |= column
    return keys


def unpack(keys: Keys, size: int) -> Codes:
    shifts = np.arange(size, dtype=np.uint64)[::-1] * np.uint64(CODE_BITS)
    return ((keys[:, None] >> shifts) & np.uint64(2**CODE_BITS - 1)).astype(np.uint32)


def pack_tokens(tokens: Sequence[str], size: int) -> Keys:
    if any(len(token) != size for token in tokens):
        raise ValueError(f"every chunk must have {size} characters")
    return pack_codes(encode(tokens).reshape(-1, size + 1)[:, :size])


def windows(text: Codes, size: int) -> tuple[Keys, NDArray[np.bool_]]:
    """The key of the chunk that starts at each position, and whether it lies within one line."""
    padded = np.append(text, np.full(size, LINE_END, np.uint32))
    grams = np.lib.stride_tricks.sliding_window_view(padded, size)[: len(text)]
    return pack_codes(grams), np.logical_and.reduce([column != LINE_END for column in grams.T])


@dataclass(frozen=True, eq=False)
class Chunks:
    """A table of distinct chunks of one size, in key order. Subclasses add its columns."""

    size: int
    keys: Keys

    def __len__(self) -> int:
        return len(self.keys)

    def parts(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def checksum(self) -> int:
        checksum = 0
        for part in self.parts().values():
            checksum = zlib.crc32(np.ascontiguousarray(part).data, checksum)
        return checksum

    def grams(self) -> Codes:
        """The chunks as rows of code points."""
        return unpack(self.keys, self.size)

    def tokens(self) -> list[str]:
        text = self.grams().astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        return [text[start : start + self.size] for start in range(0, len(text), self.size)]

    def find(self, keys: Keys) -> NDArray[np.intp]:
        """The row of each key, or -1."""
        rows = np.full(len(keys), -1, np.intp)
        if len(self):
            order = keys.argsort()  # a search for sorted keys stays in the cache
            wanted = keys[order]
            found = self.keys.searchsorted(wanted).clip(max=len(self) - 1)
            rows[order] = np.where(self.keys[found] == wanted, found, -1)
        return rows

    def row(self, token: str) -> int:
        """The row of one chunk. Raises KeyError if it has none."""
        row = self.find(pack_tokens([token], self.size))[0] if len(token) == self.size else -1
        if row < 0:
            raise KeyError(token)
        return int(row)
