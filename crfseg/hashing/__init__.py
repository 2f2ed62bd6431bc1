"""The perfect hash behind every table that a kernel looks keys up in."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crfseg.hashing.slots import choose_pilots, fingerprints, locate

__all__ = ["KEYS_PER_BUCKET", "LOAD", "PerfectHash", "fingerprints"]

KEYS_PER_BUCKET = 4
LOAD = 0.98

Keys = NDArray[np.uint64]


class PerfectHash(NamedTuple):
    """A table that gives each of its keys a row of its own, in one probe.

    No key is stored, so an absent key finds some other row. A row that must be recognised holds a
    fingerprint, or the whole key. `first` is the row of slot 0: 1 where the rows open with a blank
    one, which kernels read in place of a stranger's.
    """

    pilots: NDArray[np.uint16]
    rows: NDArray[Any]
    first: int = 0

    @classmethod
    def of(cls, keys: Keys, rows: NDArray[Any], blank: ArrayLike | None = None) -> "PerfectHash":
        """The table with a row for each of the distinct `keys`.

        A `blank` row opens the table and fills its free slots. Otherwise those hold zeros.
        """
        pilots, slot_count = _pilots(np.sort(keys))
        first = int(blank is not None)
        table = cls(pilots, np.zeros((first + slot_count, *rows.shape[1:]), rows.dtype), first)
        if blank is not None:
            table.rows[:] = blank
        table.rows[table.places(keys)] = rows
        return table

    @property
    def fits(self) -> bool:
        """Whether a kernel may probe it: it has a bucket and a slot, numbered in 32 bits."""
        return 0 < len(self.pilots) < 1 << 32 and self.first < len(self.rows) < 1 << 32

    def places(self, keys: Keys) -> NDArray[np.intp]:
        """The number of the only row that can be each key's."""
        slots: NDArray[np.intp] = locate(keys, self.pilots, len(self.rows) - self.first)
        return self.first + slots

    def look_up(self, keys: Keys) -> NDArray[Any]:
        """The only row that can be each key's."""
        return self.rows.take(self.places(keys), axis=0)


def _pilots(sorted_keys: Keys) -> tuple[NDArray[np.uint16], int]:
    """The pilots, and the number of slots that they spread the keys over."""
    pilots = np.zeros(len(sorted_keys) // KEYS_PER_BUCKET + 1, np.uint16)
    slot_count = int(len(sorted_keys) / LOAD) + 1
    while not choose_pilots(sorted_keys, pilots, slot_count):
        slot_count += slot_count // 50 + 1
        pilots = np.zeros(len(pilots) + len(pilots) // 10 + 1, np.uint16)
    return pilots, slot_count
