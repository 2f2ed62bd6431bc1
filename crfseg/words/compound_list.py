"""A list of compounds as a file. data/make_compounds.py writes the one that ships."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg import bundled
from crfseg.crf import hashing
from crfseg.crf.packing import perfect_hash
from crfseg.modelfile import read_model, write_model
from crfseg.support.paths import StrPath
from crfseg.text.characters import Category, case_changes, categories
from crfseg.text.folding import Folding
from crfseg.words.compounds import MAX_SIZE, Compounds, index_entries

KIND = "compounds"
_GATES_PER_ENTRY = 1.25


@dataclass(frozen=True)
class CompoundList:
    """Entries that match in either script, and in any case and width, kept as hashes."""

    folding: Folding
    gates: NDArray[np.int8]
    pilots: NDArray[np.uint16]
    fingerprints: NDArray[np.uint32]

    @classmethod
    def of(cls, entries: Iterable[str]) -> "CompoundList":
        """Entries of one character, or of more than MAX_SIZE, are left out."""
        folding, entries = entry_folding(), list(entries)
        gates = np.zeros(int(len(entries) * _GATES_PER_ENTRY) + 1, np.int8)
        keys, fingerprints = _index(entries, folding, gates)
        pilots, slots = perfect_hash(keys)
        rows = np.zeros(slots, np.uint32)
        rows[hashing.locate(keys, pilots, slots)] = fingerprints
        return cls(folding, gates, pilots, rows)

    @classmethod
    def read(cls, path: StrPath) -> "CompoundList":
        file = read_model(path)
        return cls(
            Folding(file.array("folding", np.uint32, 2)),
            file.array("gates", np.int8, 1),
            file.array("pilots", np.uint16, 1),
            file.array("fingerprints", np.uint32, 1),
        )

    def write(self, path: StrPath, header: Mapping[str, Any]) -> None:
        write_model(path, KIND, header, {**vars(self), "folding": self.folding.pairs})

    def marker(self, forbidden: Iterable[str] = ()) -> Compounds:
        """The marker that joins these entries, and never makes a word of `forbidden`."""
        keys, _ = _index(forbidden, self.folding, np.zeros(1, np.int8))
        return Compounds(self.folding.changes, self.gates, self.pilots, self.fingerprints, keys)


def compounds(forbidden: Iterable[str] = ()) -> Compounds:
    """The marker of the list that ships, which is read on the first call."""
    return _shipped().marker(forbidden)


@cache
def entry_folding() -> Folding:
    """Traditional to simplified, and the rest to narrow lower case."""
    scripts = Folding.default().changes
    changes = np.where((categories() == Category.HAN) & (scripts > 0), scripts, case_changes())
    codes = np.flatnonzero(changes).astype(np.uint32)
    return Folding(np.stack([codes, codes ^ changes[codes]], axis=1))


@cache
def _shipped() -> CompoundList:
    return CompoundList.read(bundled.COMPOUNDS)


def _index(
    entries: Iterable[str], folding: Folding, gates: NDArray[np.int8]
) -> tuple[NDArray[np.uint64], NDArray[np.uint32]]:
    """The distinct keys in order, with their fingerprints."""
    entries = [entry for entry in entries if 2 <= len(entry) <= MAX_SIZE]
    ends = np.fromiter(map(len, entries), np.intp, len(entries)).cumsum()
    keys, fingerprints = index_entries(folding.codes("".join(entries)), ends, gates)
    keys, firsts = np.unique(keys, return_index=True)
    return keys, fingerprints[firsts]
