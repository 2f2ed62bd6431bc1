"""The attributes of every character of a corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from crfseg.features.featureset import FeatureSet
from crfseg.features.sources import Attributes, Source
from crfseg.features.templates import Template
from crfseg.text.grams import Channel, Grams, PaddedText, distinct

# Attributes gathered at a time: enough to hide numpy's overhead, few enough to stay in cache.
_BATCH_ATTRIBUTES = 1 << 18


@dataclass
class GramSet:
    """The distinct n-grams of one channel and shape. Every template that reads them shares this."""

    channel: Channel
    shape: tuple[int, ...]
    grams: Grams
    frequencies: NDArray[np.float64]
    index: NDArray[np.int32]  # of the n-gram that starts at each place of the padded text
    columns: list["Column"] = field(default_factory=list)


@dataclass(frozen=True)
class Column:
    """One template's attributes. In the whole extraction, they are numbered from `first_id`."""

    template: Template
    attributes: Attributes
    first_id: int


@dataclass(frozen=True)
class AttributeBatch:
    """Some whole sentences. Character `i` has `ids[ends[i]:ends[i + 1]]`, and `values` alike."""

    lengths: list[int]
    ids: NDArray[np.int32]
    values: NDArray[np.float32] | None
    ends: list[int]


class Extraction:
    """Applies templates to sentences, calling each source once for each distinct n-gram."""

    def __init__(
        self, features: FeatureSet, sentences: Sequence[str], *, with_vocabulary: bool = False
    ) -> None:
        """`with_vocabulary` adds the n-grams that the sources know and the sentences lack."""
        self.padded = PaddedText(sentences, features.folding)
        self.gram_sets: list[GramSet] = []
        self.names: list[str] = []
        groups: dict[tuple[Channel, tuple[int, ...]], list[Template]] = {}
        for template in features.templates:
            groups.setdefault((template.source.channel, template.shape), []).append(template)
        for (channel, shape), templates in groups.items():
            sources = list(dict.fromkeys(template.source for template in templates))
            gram_set = self._collect(channel, shape, sources if with_vocabulary else [])
            described = {source: source.attributes(gram_set.grams) for source in sources}
            for template in templates:
                attributes, prefix = described[template.source], f"{template}="
                gram_set.columns.append(Column(template, attributes, len(self.names)))
                self.names += [prefix + name for name in attributes.names]
            self.gram_sets.append(gram_set)

    def _collect(self, channel: Channel, shape: tuple[int, ...], sources: list[Source]) -> GramSet:
        seen = self.padded.grams(channel, shape)
        known = [source.vocabulary(seen.shape[1]) for source in sources]
        grams, index = distinct(np.concatenate([seen, *(grams for grams, _ in known)]))
        in_corpus, elsewhere = index[: len(seen)], index[len(seen) :]
        frequencies = np.zeros(len(grams))
        np.maximum.at(frequencies, elsewhere, np.concatenate([[], *(each for _, each in known)]))
        frequencies += np.bincount(in_corpus, minlength=len(grams)) / len(seen)
        return GramSet(channel, shape, grams, frequencies, in_corpus.astype(np.int32))

    @property
    def columns(self) -> list[Column]:
        return [column for gram_set in self.gram_sets for column in gram_set.columns]

    @property
    def is_weighted(self) -> bool:
        return any(column.attributes.values is not None for column in self.columns)

    def count_occurrences(self) -> int:
        """About how many attributes all the characters have together."""
        total = 0
        for gram_set in self.gram_sets:
            uses = np.bincount(gram_set.index[self.padded.places], minlength=len(gram_set.grams))
            for column in gram_set.columns:
                total += int(uses @ (column.attributes.ids >= 0).sum(axis=1))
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
        for gram_set in self.gram_sets:
            for column in gram_set.columns:
                index = gram_set.index[places + column.template.offsets[0]]
                own = column.attributes.ids[index]
                ids.append(np.where(own < 0, -1, own + column.first_id))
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
