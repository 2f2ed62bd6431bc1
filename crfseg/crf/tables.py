"""Tables of rows, one row for all that an n-gram adds to the scores around it.

A row is a run of lanes, which lie over the chain's scores (a cut, a single, a cut, ...) from lane
`start`, counted from the cut before the n-gram.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crfseg.text.grams import Channel, Grams, distinct, keys_of


@dataclass(frozen=True)
class Table:
    """Rows in nats, for distinct n-grams of one shape in the order of their keys."""

    channel: Channel
    shape: tuple[int, ...]
    start: int
    grams: Grams
    rows: NDArray[np.float32]
    frequencies: NDArray[np.float64]

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        return keys_of(self.grams)

    def holds_ngrams_of(self, size: int) -> bool:
        return ngram_size(self.channel, self.shape) == size

    def select(self, keep: NDArray[np.bool_]) -> "Table":
        return replace(
            self, grams=self.grams[keep], rows=self.rows[keep], frequencies=self.frequencies[keep]
        )

    def spanning(self, start: int, end: int) -> "Table":
        """The table with zero lanes added to reach from `start` to `end`, if it is shorter."""
        before, after = self.start - start, end - self.start - self.rows.shape[1]
        if before < 0 or after < 0 or before == after == 0:
            return self
        return replace(self, start=start, rows=np.pad(self.rows, [(0, 0), (before, after)]))

    def including(self, grams: Grams) -> "Table":
        """The table with a zero row for each of `grams` that it lacks."""
        merged, index = distinct(np.concatenate([self.grams, grams]))
        rows = np.zeros((len(merged), self.rows.shape[1]), np.float32)
        frequencies = np.zeros(len(merged))
        own = index[: len(self.grams)]
        rows[own], frequencies[own] = self.rows, self.frequencies
        return replace(self, grams=merged, rows=rows, frequencies=frequencies)


def ngram_size(channel: Channel, shape: tuple[int, ...]) -> int:
    """How many adjacent characters a table's n-grams are, or 0 if they are anything else."""
    return len(shape) if channel is Channel.CHARS and shape == tuple(range(len(shape))) else 0


def empty_table(size: int) -> Table:
    """A table for n-grams of this size, with lanes from the cut before one to the cut after it."""
    start, width = 0, 2 * size + 1
    grams, rows = np.empty((0, size), np.uint32), np.empty((0, width), np.float32)
    return Table(Channel.CHARS, tuple(range(size)), start, grams, rows, np.empty(0))
