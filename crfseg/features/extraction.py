"""The attributes of every character of a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from crfseg.features.featureset import FeatureSet
from crfseg.features.gram_sets import Column, GramSet, add_up, template_groups
from crfseg.text.grams import PaddedText

# Attributes gathered at a time: enough to hide numpy's overhead, few enough to stay in cache.
_BATCH_ATTRIBUTES = 1 << 18


@dataclass(frozen=True)
class AttributeBatch:
    """The attributes of some sentences. Character `i` has `ids` and `values` from `ends[i]` on."""

    lengths: list[int]
    ids: NDArray[np.int32]
    values: NDArray[np.float32] | None
    ends: list[int]


class Extraction:
    """The features of some sentences. Each source is called once for each distinct n-gram.

    `indexes` has, for each column, the number of the n-gram that starts at each padded place.
    """

    def __init__(
        self, features: FeatureSet, sentences: Sequence[str], *, with_vocabulary: bool = False
    ) -> None:
        """`with_vocabulary` adds the n-grams that the sources know and the sentences lack."""
        self.padded = PaddedText(sentences, features.folding)
        self.gram_sets: list[GramSet] = []
        self.columns: list[Column] = []
        self.indexes: list[NDArray[np.int32]] = []
        for group in template_groups(features):
            seen = self.padded.grams(group.channel, group.shape)
            known = [group.vocabulary()] if with_vocabulary else []
            grams, frequencies, index = add_up([(seen, np.full(len(seen), 1 / len(seen))), *known])
            self.gram_sets.append(gram_set := group.gram_set(grams, frequencies))
            self.columns += gram_set.columns
            self.indexes += [index[: len(seen)].astype(np.int32)] * len(gram_set.columns)
        # In the whole extraction, each column's attributes are numbered from here.
        self.first_ids = [0, *accumulate(len(each.attributes.names) for each in self.columns)]

    @cached_property
    def names(self) -> list[str]:
        """The names of the attributes, as CRFsuite knows them."""
        prefixed = ((f"{each.template}=", each.attributes.names) for each in self.columns)
        return [prefix + name for prefix, names in prefixed for name in names]

    @property
    def is_weighted(self) -> bool:
        return any(column.attributes.values is not None for column in self.columns)

    def count_occurrences(self) -> int:
        """An estimate of how many attributes all the characters have together."""
        total = 0
        for column, index in zip(self.columns, self.indexes, strict=True):
            ids = column.attributes.ids
            uses = np.bincount(index[self.padded.places], minlength=len(ids))
            total += int(uses @ (ids >= 0).sum(axis=1))
        return total

    def batches(self) -> Iterator[AttributeBatch]:
        bounds = self.padded.bounds
        width = sum(column.attributes.ids.shape[1] for column in self.columns)
        firsts = np.unique(bounds[:-1] * width // _BATCH_ATTRIBUTES, return_index=True)[1]
        for first, last in pairwise([*firsts, len(bounds) - 1]):
            yield self._gather(bounds[first : last + 1])

    def _gather(self, bounds: NDArray[np.intp]) -> AttributeBatch:
        places = self.padded.places[bounds[0] : bounds[-1]]
        weighted = self.is_weighted
        ids, values = [], []
        for column, all_index, first_id in zip(
            self.columns, self.indexes, self.first_ids, strict=False
        ):
            index = all_index[places + column.template.offsets[0]]
            own = column.attributes.ids[index]
            ids.append(np.where(own < 0, -1, own + first_id))
            if column.attributes.values is not None:
                values.append(column.attributes.values[index])
            elif weighted:
                values.append(np.ones(own.shape, np.float32))
        table = np.hstack(ids)
        present = table >= 0
        return AttributeBatch(
            lengths=np.diff(bounds).tolist(),
            ids=table[present],
            values=np.hstack(values)[present] if weighted else None,
            ends=[0, *present.sum(axis=1).cumsum().tolist()],
        )
