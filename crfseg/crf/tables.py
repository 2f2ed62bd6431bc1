"""Tables of rows, one row for all that an n-gram adds to the scores around it.

A row is a run of lanes, which lie over the chain's scores (a cut, a single, a cut, ...) from lane
`start`, counted from the cut before the n-gram. `Table` holds floats and can be edited;
`PackedTable` is what a model stores and the decoder reads.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crfseg.crf import _hashing
from crfseg.features.grams import MAX_OFFSET, MAX_SIZE, Channel, Grams, distinct, find, keys_of
from crfseg.lattice import UNITS_PER_NAT
from crfseg.text.folding import PAD

# Zero rows at both ends, so that the decoder can load 16 bytes around any row.
GUARD_ROWS = 4
# A gated table is read only where its bit is set. The low bits come from the trigram's row, and
# say which longer n-grams start with it; the decoder sets this one where a character repeats.
REPEAT_GATE = 0x80

_TRIGRAM = (0, 1, 2)
_KEYS_PER_BUCKET = 4
_LOAD = 0.98


@dataclass(frozen=True)
class Table:
    """`grams` are distinct and in the order of their keys; `rows` are in nats."""

    channel: Channel
    shape: tuple[int, ...]
    start: int
    grams: Grams
    rows: NDArray[np.float32]
    frequencies: NDArray[np.float64]

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        return keys_of(self.grams)

    @property
    def bytes_per_row(self) -> float:
        header = 3 if self.shape == _TRIGRAM else 2
        return float(header + self.rows.shape[1]) / _LOAD + 2 / _KEYS_PER_BUCKET

    @property
    def extends_trigram(self) -> bool:
        size = len(self.shape)
        return self.channel is Channel.CHARS and size > 3 and self.shape == tuple(range(size))

    def select(self, keep: NDArray[np.bool_]) -> "Table":
        return replace(
            self, grams=self.grams[keep], rows=self.rows[keep], frequencies=self.frequencies[keep]
        )

    def including(self, grams: Grams) -> "Table":
        """With a zero row for each of `grams` that it lacks."""
        merged, index = distinct(np.concatenate([self.grams, grams]))
        rows = np.zeros((len(merged), self.rows.shape[1]), np.float32)
        frequencies = np.zeros(len(merged))
        own = index[: len(self.grams)]
        rows[own], frequencies[own] = self.rows, self.frequencies
        return replace(self, grams=merged, rows=rows, frequencies=frequencies)


@dataclass(frozen=True)
class PackedTable:
    """A row is a fingerprint, a byte of gates if `has_gates`, and a signed byte for each lane."""

    channel: Channel
    shape: tuple[int, ...]
    start: int
    multipliers: tuple[int, ...]  # from each lane's byte to the chain's units
    gate: int
    has_gates: bool
    reads_padding: bool
    pilots: NDArray[np.uint16]
    rows: NDArray[np.int8]
    # The n-gram of each row, in a table that is to be edited again. The decoder never reads it.
    grams: Grams | None = None

    def __post_init__(self) -> None:
        """Check all that the decoder indexes with."""
        width = len(self.multipliers)
        sound = (
            0 < len(self.shape) <= MAX_SIZE
            and all(0 <= offset <= 2 * MAX_OFFSET for offset in self.shape)
            and width >= 3
            and -2 * MAX_OFFSET <= self.start <= 2 * MAX_OFFSET + 3 - width
            and all(0 < multiplier < 256 for multiplier in self.multipliers)
            and 0 <= self.gate < 256
            and 0 < len(self.pilots) < 1 << 32
            and 2 * GUARD_ROWS < len(self.rows) < 1 << 32
            and self.rows.shape[1] == 2 + self.has_gates + width
            and (self.grams is None or len(self.grams) == len(self.rows))
        )
        if not sound:
            raise ValueError("a table's dimensions do not fit together")

    def count_rows(self) -> int:
        return int(self.rows.any(axis=1).sum())


def pack(tables: Sequence[Table]) -> list[PackedTable]:
    """Quantise and hash tables, of which no two have the same channel and shape."""
    tables = [table.select(table.rows.any(axis=1)) for table in tables]
    tables = [table for table in tables if len(table.grams)]
    longer = [table for table in tables if table.extends_trigram]
    if not longer:
        return [_pack(table) for table in tables]

    others = [each for each in tables if (each.channel, each.shape) != (Channel.CHARS, _TRIGRAM)]
    trigrams = next(
        (each for each in tables if (each.channel, each.shape) == (Channel.CHARS, _TRIGRAM)),
        empty_table(3, start=0, width=3),
    ).including(np.concatenate([table.grams[:, :3] for table in longer]))
    gates = np.zeros(len(trigrams.grams), np.uint8)
    for table in longer:
        gates[find(trigrams.keys, keys_of(table.grams[:, :3]))] |= _gate(table)
    return [_pack(trigrams, gates), *map(_pack, others)]


def empty_table(size: int, start: int, width: int) -> Table:
    """For runs of `size` characters."""
    grams, rows = np.empty((0, size), np.uint32), np.empty((0, width), np.float32)
    return Table(Channel.CHARS, tuple(range(size)), start, grams, rows, np.empty(0))


def _gate(table: Table) -> int:
    if table.extends_trigram:
        return 1 << len(table.shape) - 4
    return REPEAT_GATE if table.channel is Channel.SAME and table.shape[1] <= 2 else 0


def _pack(table: Table, gates: NDArray[np.uint8] | None = None) -> PackedTable:
    units = table.rows * UNITS_PER_NAT
    multipliers = np.ceil(np.abs(units).max(axis=0) / 127).clip(1, 255)
    lanes = np.rint(units / multipliers).clip(-127, 127).astype(np.int8)

    pilots = np.zeros(len(lanes) // _KEYS_PER_BUCKET + 1, np.uint16)
    slot_count = int(len(lanes) / _LOAD) + 1
    while (placed := _hashing.place(table.keys, pilots, slot_count)) is None:
        slot_count += slot_count // 20 + 1
    slots, fingerprints = placed

    header = [fingerprints.astype("<u2").view(np.int8).reshape(-1, 2)]
    if gates is not None:
        header.append(gates.view(np.int8)[:, None])
    content = np.hstack([*header, lanes])
    rows = np.zeros((slot_count + 2 * GUARD_ROWS, content.shape[1]), np.int8)
    rows[GUARD_ROWS + slots] = content
    return PackedTable(
        channel=table.channel,
        shape=table.shape,
        start=table.start,
        multipliers=tuple(multipliers.astype(int).tolist()),
        gate=_gate(table),
        has_gates=gates is not None,
        reads_padding=bool((table.grams[:, 0] == ord(PAD)).any()),
        pilots=pilots,
        rows=rows,
    )
