"""A list of compounds as a file. data/compounds/make.py writes the one that ships."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg import bundled
from crfseg.hashing import PerfectHash
from crfseg.modelfile import ModelFile, read_model
from crfseg.segmenting.compounds import (
    LONGEST,
    OPENS_TITLE,
    SUFFIX,
    Compounds,
    fingerprints_of,
    index_entries,
)
from crfseg.text.folding import Folding, variant_folding

KIND = "compounds"
_GATE_BITS_PER_CHARACTER = 4


@dataclass(frozen=True)
class CompoundList:
    """Entries that match in either script, and in any case and width, kept as hashes.

    The same table holds the words that take no suffix, each under the complement of its key.
    """

    folding: Folding
    gates: NDArray[np.uint64]
    pilots: NDArray[np.uint16]
    fingerprints: NDArray[np.uint32]
    suffixes: NDArray[np.uint32]

    @classmethod
    def of(
        cls, entries: Iterable[str], suffixes: str = "", not_stems: Iterable[str] = ()
    ) -> "CompoundList":
        """The list of these entries.

        Each character of `suffixes` joins the word before it, unless that is in `not_stems`.
        Entries of one character, or of more than LONGEST, are left out.
        """
        folding, entries = variant_folding(), list(entries)
        gates = np.zeros(sum(map(len, entries)) * _GATE_BITS_PER_CHARACTER // 64 + 1, np.uint64)
        keys = np.union1d(_index(entries, folding, gates), ~_keys(not_stems, folding))
        pilots, rows, _ = PerfectHash.of(keys, fingerprints_of(keys))
        return cls(folding, gates, pilots, rows, folding.codes(suffixes))

    @classmethod
    def from_file(cls, file: ModelFile) -> "CompoundList":
        return cls(
            Folding(file.array("folding", np.uint32, 2)),
            file.array("gates", np.uint64, 1),
            file.array("pilots", np.uint16, 1),
            file.array("fingerprints", np.uint32, 1),
            file.array("suffixes", np.uint32, 1),
        )

    @cached_property
    def roles(self) -> NDArray[np.uint8]:
        """The roles of each code point in a compound, as bits."""
        roles = np.zeros(len(self.folding.changes), np.uint8)
        roles[ord("《")] = OPENS_TITLE
        unfolded, folded = self.folding.pairs.T
        roles[self.suffixes] = roles[unfolded[np.isin(folded, self.suffixes)]] = SUFFIX
        return roles

    def arrays(self) -> dict[str, NDArray[Any]]:
        """What `from_file` reads."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return {**arrays, "folding": self.folding.pairs}

    def marker(self, forbidden: Iterable[str] = ()) -> Compounds:
        """The marker that joins these entries, and never makes a word of `forbidden`."""
        if isinstance(forbidden, ForbiddenWords):
            return Compounds(self, forbidden.keys)
        return Compounds(self, _keys(forbidden, self.folding))


class ForbiddenWords(set[str]):
    """A set that keeps its words' sorted keys, so that a marker is quickly made after an edit."""

    def __init__(self, words: Iterable[str]) -> None:
        self.keys = np.empty(0, np.uint64)
        self.forbid(words)

    def forbid(self, words: Iterable[str]) -> None:
        if new := {word for word in words if word not in self}:
            keys = _keys(new, variant_folding())
            self.keys = np.insert(self.keys, self.keys.searchsorted(keys), keys)
            self.update(new)

    def allow(self, words: Iterable[str]) -> None:
        if old := self.intersection(words):
            keys = _keys(old, variant_folding())
            repeats = np.arange(len(keys)) - keys.searchsorted(keys)  # 學習 and 学习 share a key
            self.keys = np.delete(self.keys, self.keys.searchsorted(keys) + repeats)
            self.difference_update(old)


def compounds(forbidden: Iterable[str] = ()) -> Compounds:
    """The marker of the list that ships, which is read on the first call."""
    return _shipped().marker(forbidden)


@cache
def shipped_file() -> ModelFile:
    """The file of the list that ships, which also holds its entries' tags."""
    return read_model(bundled.COMPOUNDS)


@cache
def _shipped() -> CompoundList:
    return CompoundList.from_file(shipped_file())


def _keys(words: Iterable[str], folding: Folding) -> NDArray[np.uint64]:
    return np.sort(_index(words, folding, np.zeros(1, np.uint64)))


def _index(
    entries: Iterable[str], folding: Folding, gates: NDArray[np.uint64]
) -> NDArray[np.uint64]:
    """The entries' keys. Their gates are opened."""
    entries = [entry for entry in entries if 2 <= len(entry) <= LONGEST]
    ends = np.fromiter(map(len, entries), np.intp, len(entries)).cumsum()
    keys: NDArray[np.uint64] = index_entries(folding.codes("".join(entries)), ends, gates)
    return keys
