"""Labelled sentences, encoded once for the many passes of the online trainer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.examples import Example
from crfseg.crf.tables import Table
from crfseg.features.gram_sets import text_slices
from crfseg.hashing import PerfectHash
from crfseg.text.folding import Folding
from crfseg.text.gaps import Gaps
from crfseg.text.grams import MARGIN, PaddedText, keys_of


@dataclass(frozen=True)
class Batch:
    """A batch of encoded sentences, as `_updates` reads them.

    Sentence `s` has the characters from `bounds[s]`, and the n-grams from `gram_bounds[s]`. These
    are numbered through all the tables, and come in the order of the places at which they start.
    `counts` has how many start at each place: a sentence's own, and half a margin on each side.
    `gaps` has each sentence's labels, one more than it has characters.
    """

    grams: NDArray[np.int32]
    counts: NDArray[np.uint16]
    gaps: Gaps
    bounds: NDArray[np.intp]
    gram_bounds: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.bounds) - 1


class BatchEncoder:
    """An encoder of sentences as the n-grams of some tables. `firsts` numbers each one's first."""

    def __init__(self, tables: Sequence[Table], folding: Folding) -> None:
        self._tables, self._folding = tables, folding
        self.firsts = np.cumsum([0, *(len(table.grams) for table in tables)])
        self._finders = [_Finder(*each) for each in zip(tables, self.firsts, strict=False)]

    def encode(self, examples: Sequence[Example]) -> Batch:
        texts = [example.text for example in examples]
        if not all(texts) or any(len(each.gaps) != len(each.text) + 1 for each in examples):
            raise ValueError("an example needs a text, and a label for each of its gaps")
        # These grow in place, where joining the parts would take twice the memory.
        grams, counts, sizes = bytearray(), bytearray(), [np.zeros(1, np.intp)]
        for some in text_slices(texts):
            found, owned = self._look_up(PaddedText(some, self._folding))
            present = found >= 0
            at_each_place = present.sum(axis=0, dtype=np.uint16)
            grams += found.T[present.T].data
            counts += at_each_place.data
            sizes.append(np.add.reduceat(at_each_place, owned, dtype=np.intp))
        gaps = np.frombuffer(b"".join(example.gaps for example in examples), np.int8)
        bounds = np.cumsum([0, *map(len, texts)])
        return Batch(
            np.frombuffer(grams, np.int32),
            np.frombuffer(counts, np.uint16),
            gaps,
            bounds,
            np.concatenate(sizes).cumsum(),
        )

    def _look_up(self, padded: PaddedText) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """Each table's n-gram at each place, or -1; and the first place of each sentence."""
        lengths = np.diff(padded.bounds).astype(np.int32)
        firsts = padded.places[padded.bounds[:-1]] - MARGIN
        inner = slice(MARGIN // 2, -MARGIN // 2)
        place = np.arange(len(padded.chars) - MARGIN) - firsts.repeat(lengths + MARGIN)
        lane = (2 * place - MARGIN).astype(np.int32)
        lanes_left = 2 * lengths.repeat(lengths + MARGIN) - lane
        found = np.empty((len(self._tables), len(lane)), np.int32)
        for table, finder, grams in zip(self._tables, self._finders, found, strict=True):
            grams[:] = finder.find(keys_of(padded.grams(table.channel, table.shape))[inner])
            misses = (lane <= -table.start - table.rows.shape[1]) | (lanes_left <= table.start)
            grams[misses] = -1
        return found, firsts


class _Finder:
    """A map from keys to n-grams' numbers. A binary search would take five times as long."""

    def __init__(self, table: Table, first: int) -> None:
        rows = np.stack([table.keys.view(np.int64), first + np.arange(len(table.keys))], axis=1)
        self._table = PerfectHash.of(table.keys, rows, blank=-1)

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        owners, numbers = self._table.look_up(keys).T
        return np.where(owners == keys.view(np.int64), numbers, -1).astype(np.int32)
