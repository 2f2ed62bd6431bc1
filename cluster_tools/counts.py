"""Counting chunks, and what stands next to them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cluster_tools.blocks import DEFAULT_WORK, Work
from cluster_tools.chunks import LINE_END, SIZES, Chunks, Codes, Keys, windows
from cluster_tools.errors import ClusterError

# In a sequence of rows: no chunk starts here because the line ends, or the chunk is too rare.
BREAK, RARE = -2, -1

Rows = NDArray[np.int32]
Tally = tuple[Keys, NDArray[np.int64]]


def add_tallies(tallies: Iterable[Tally]) -> Tally:
    """Sum the counts of equal keys. Memory follows the distinct keys, not the input."""
    held: list[Tally] = [(np.empty(0, np.uint64), np.empty(0, np.int64))]
    waiting = 0
    for tally in tallies:
        held.append(tally)
        waiting += len(tally[0])
        if waiting > len(held[0][0]):
            held, waiting = [_sum(held)], 0
    return _sum(held)


def _sum(tallies: list[Tally]) -> Tally:
    keys, counts = (np.concatenate(column) for column in zip(*tallies, strict=True))
    if not len(keys):
        return keys, counts
    order = keys.argsort(kind="stable")  # which merges the sorted runs
    keys, counts = keys[order], counts[order]
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    return keys[firsts], np.add.reduceat(counts, firsts)


@dataclass(frozen=True, eq=False)
class Counts(Chunks):
    """A table of chunks, with how often each occurs."""

    counts: NDArray[np.int64]

    def frequent(self, min_count: int, max_chunks: int) -> NDArray[np.bool_]:
        """Which chunks reach `min_count`, raised until at most `max_chunks` do."""
        if len(self) > max_chunks:
            first_left_out = np.partition(self.counts, -max_chunks - 1)[-max_chunks - 1]
            min_count = max(min_count, int(first_left_out) + 1)
        return self.counts >= min_count


def count_chunks(text: Codes, size: int, work: Work = DEFAULT_WORK) -> Counts:
    """Count the chunks of `size` characters. None spans a line end."""
    if size not in SIZES:
        raise ClusterError(f"chunks have 1, 2 or 3 characters, not {size}")

    def count(start: int, end: int) -> Tally:
        keys, whole = _block_windows(text, size, start, end)
        return np.unique(keys[whole], return_counts=True)

    return Counts(size, *add_tallies(work.blocks(len(text), count)))


def merge_counts(parts: Iterable[Counts]) -> Counts:
    """The counts of a text, from the counts of its parts."""
    parts = list(parts)
    if len({part.size for part in parts}) != 1:
        raise ClusterError("only counts of one chunk size can be merged")
    return Counts(parts[0].size, *add_tallies((part.keys, part.counts) for part in parts))


def chunk_rows(text: Codes, chunks: Chunks, work: Work = DEFAULT_WORK) -> Rows:
    """The text as a sequence: the row in `chunks` of the chunk at each position."""
    return np.concatenate([np.empty(0, np.int32), *row_blocks(text, chunks, work)])


def row_blocks(text: Codes, chunks: Chunks, work: Work = DEFAULT_WORK) -> Iterator[Rows]:
    """The sequence of `chunk_rows`, a block at a time."""

    def look_up(start: int, end: int) -> Rows:
        keys, whole = _block_windows(text, chunks.size, start, end)
        return np.where(whole, chunks.find(keys), BREAK).astype(np.int32)

    return work.blocks(len(text), look_up)


def _block_windows(text: Codes, size: int, start: int, end: int) -> tuple[Keys, NDArray[np.bool_]]:
    keys, whole = windows(text[start : end + size - 1], size)
    return keys[: end - start], whole[: end - start]


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs of neighbours, with how often each `first` has each `second` beside it."""

    first: NDArray[np.int32]
    second: NDArray[np.int32]
    counts: NDArray[np.int64]


def count_pairs(
    first: Rows, second: Rows | Codes, work: Work = DEFAULT_WORK, *, offset: int = 1
) -> Pairs:
    """Count `first[i], second[i + offset]`, leaving out negative values.

    Code points are taken to have line ends beyond both ends of the text.
    """
    beyond = LINE_END if second.dtype == np.uint32 else BREAK

    def count(start: int, end: int) -> Tally:
        left, right = first[start:end].astype(np.int64), np.full(end - start, beyond, np.int64)
        skipped = max(0, -(start + offset))
        beside = second[start + offset + skipped : max(0, end + offset)]
        right[skipped : skipped + len(beside)] = beside
        keys = (left << 32 | right)[(left >= 0) & (right >= 0)]
        return np.unique(keys.view(np.uint64), return_counts=True)

    keys, counts = add_tallies(work.blocks(len(first), count))
    return Pairs((keys >> 32).astype(np.int32), keys.astype(np.int32), counts)
