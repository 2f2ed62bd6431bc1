"""Tables as a model stores them: a byte for each lane, behind a perfect hash."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.gram_codec import compress_grams, decompress_grams
from crfseg.crf.tables import Table, empty_table, ngram_size
from crfseg.hashing import KEYS_PER_BUCKET, LOAD, PerfectHash, fingerprints
from crfseg.lattice.labels import UNITS_PER_NAT
from crfseg.text.folding import PAD
from crfseg.text.grams import MAX_OFFSET, MAX_SIZE, Channel, distinct, find, keys_of

# The lanes that the decoder's window takes from a character, a bigram and a trigram.
WINDOW = {1: (-4, 7), 2: (-2, 7), 3: (0, 7)}
# What a lane holds for a weight of zero.
ZERO = 128
# With more, a sum of rows could overflow the chain's 16-bit scores.
MAX_STEP = 32


@dataclass(frozen=True)
class PackedTable:
    """A table as the decoder reads it.

    A row is a fingerprint, a byte of gates if `has_gates`, and `width` lanes around ZERO.
    The first row is blank, and the hash's slots follow it. The gates on a trigram's row say which
    longer n-grams start with it, so that the decoder seldom looks for one in vain. `packed_grams`
    lists the n-grams, and is read only to edit the model.
    """

    channel: Channel
    shape: tuple[int, ...]
    start: int
    width: int
    has_gates: bool
    reads_padding: bool
    pilots: NDArray[np.uint16]
    rows: NDArray[np.uint8]
    packed_grams: NDArray[np.uint8]

    def __post_init__(self) -> None:
        """Check all that the decoder indexes with."""
        sound = (
            0 < len(self.shape) <= MAX_SIZE
            and all(0 <= offset <= 2 * MAX_OFFSET for offset in self.shape)
            and self.width >= 3
            and -2 * MAX_OFFSET <= self.start <= 2 * MAX_OFFSET + 3 - self.width
            and PerfectHash(self.pilots, self.rows, first=1).fits
            and self.rows.shape[1] == 2 + self.has_gates + self.width
        )
        if not sound:
            raise ValueError("a table's dimensions do not fit together")

    @property
    def is_windowed(self) -> bool:
        size = ngram_size(self.channel, self.shape)
        fits = WINDOW.get(size) == (self.start, self.start + self.width)
        return fits and (size == 3 or not self.has_gates)

    def look_up(self, keys: NDArray[np.uint64]) -> NDArray[np.uint8]:
        """The only row that can be each key's."""
        return PerfectHash(self.pilots, self.rows, first=1).look_up(keys)

    def count_rows(self) -> int:
        return int((self.rows[:, -self.width :] != ZERO).any(axis=1).sum())


def bytes_per_row(table: Table) -> float:
    size, width = table.grams.shape[1], table.rows.shape[1]
    packed_grams = 0.7 * size
    return float((2 + table.holds_ngrams_of(3) + width) / LOAD + 2 / KEYS_PER_BUCKET + packed_grams)


def trigram_gate(table: Table | PackedTable) -> int | None:
    """The bit of a trigram's gates that announces this table's n-grams, if they are that long."""
    size = ngram_size(table.channel, table.shape)
    return size - 4 if size > 3 else None


def pack(tables: Sequence[Table], step: int | None = None) -> tuple[list[PackedTable], int]:
    """The packed tables, and their step: how many of the chain's units a lane counts in."""
    largest = max((float(np.abs(table.rows).max(initial=0)) for table in tables), default=0)
    step = step or int(np.clip(np.ceil(largest * UNITS_PER_NAT / 127), 1, MAX_STEP))
    tables = [_absorb_unigram_error(table, tables, step) for table in tables]
    tables = [table.select(np.count_nonzero(_lanes(table, step), axis=1) > 0) for table in tables]
    tables = [table for table in tables if len(table.grams)]
    longer = [(table, gate) for table in tables if (gate := trigram_gate(table)) is not None]
    if not longer:
        return [_pack(table, step) for table in tables], step

    trigrams = next((table for table in tables if table.holds_ngrams_of(3)), empty_table(3))
    trigrams = trigrams.including(np.concatenate([table.grams[:, :3] for table, _ in longer]))
    gates = np.zeros(len(trigrams.grams), np.uint8)
    for table, gate in longer:
        gates[find(trigrams.keys, keys_of(table.grams[:, :3]))] |= 1 << gate
    others = [_pack(table, step) for table in tables if not table.holds_ngrams_of(3)]
    return [_pack(trigrams, step, gates), *others], step


def unpack(table: PackedTable, step: int) -> Table:
    """The table that packs to this one, without its frequencies."""
    size = 1 if table.channel is Channel.SAME else len(table.shape)
    grams, _ = distinct(decompress_grams(table.packed_grams, size, len(table.rows)))
    lanes = table.look_up(keys_of(grams))[:, -table.width :].astype(np.float32) - ZERO
    rows = lanes * np.float32(step / UNITS_PER_NAT)
    return Table(table.channel, table.shape, table.start, grams, rows, np.zeros(len(grams)))


def blank_table(size: int) -> PackedTable:
    return _pack(empty_table(size), step=1)


def _absorb_unigram_error(table: Table, tables: Sequence[Table], step: int) -> Table:
    """A bigram takes on what rounding costs its first character, so that the two err only once."""
    characters = next((each for each in tables if each.holds_ngrams_of(1)), None)
    if not table.holds_ngrams_of(2) or characters is None:
        return table
    first = max(table.start, characters.start)
    last = min(each.start + each.rows.shape[1] for each in (table, characters))
    lanes = np.arange(first, last)
    lost = characters.rows - _lanes(characters, step) * np.float32(step / UNITS_PER_NAT)
    lost = np.pad(lost[:, lanes - characters.start], [(0, 1), (0, 0)])  # what index -1 finds
    rows = table.rows.copy()
    rows[:, lanes - table.start] += lost[find(characters.keys, keys_of(table.grams[:, :1]))]
    return replace(table, rows=rows)


def _lanes(table: Table, step: int) -> NDArray[np.int8]:
    steps = np.rint(table.rows * (UNITS_PER_NAT / step))
    return np.asarray(steps.clip(-127, 127), np.int8)


def _pack(table: Table, step: int, gates: NDArray[np.uint8] | None = None) -> PackedTable:
    if span := WINDOW.get(ngram_size(table.channel, table.shape)):
        table = table.spanning(*span)
    width = table.rows.shape[1]
    heads = fingerprints(table.keys).view(np.uint8).reshape(-1, 2)
    if gates is not None:
        heads = np.column_stack([heads, gates])
    rows = np.hstack([heads, _lanes(table, step).view(np.uint8) ^ ZERO])
    hashed = PerfectHash.of(table.keys, rows, blank=[0] * heads.shape[1] + [ZERO] * width)
    return PackedTable(
        channel=table.channel,
        shape=table.shape,
        start=table.start,
        width=width,
        has_gates=gates is not None,
        reads_padding=bool((table.grams[:, 0] == ord(PAD)).any()),
        pilots=hashed.pilots,
        rows=hashed.rows,
        packed_grams=compress_grams(table.grams),
    )
