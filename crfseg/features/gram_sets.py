"""The distinct n-grams that templates read in a corpus, and their attributes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crfseg.features.featureset import FeatureSet
from crfseg.features.sources import Attributes, Source
from crfseg.features.templates import FeatureTemplate
from crfseg.support.batches import batches
from crfseg.text.grams import MARGIN, Channel, Grams, PaddedText, distinct, find, keys_of

# Characters worked on at a time: enough to hide numpy's overhead, few enough to stay in cache.
_SLICE_CHARACTERS = 200_000


@dataclass(frozen=True)
class Column:
    """One template, with the attributes that its source gives the n-grams of a set."""

    template: FeatureTemplate
    attributes: Attributes


@dataclass(frozen=True)
class GramSet:
    """The distinct n-grams of one channel and shape. Every template that reads them shares this."""

    channel: Channel
    shape: tuple[int, ...]
    grams: Grams
    frequencies: NDArray[np.float64]
    columns: list[Column]


class TemplateGroup:
    """The templates that read n-grams of one channel and shape."""

    def __init__(self, templates: list[FeatureTemplate]) -> None:
        self.templates = templates
        self.channel, self.shape = templates[0].source.channel, templates[0].shape
        self.sources: list[Source] = list(dict.fromkeys(each.source for each in templates))

    def vocabulary(self) -> tuple[Grams, NDArray[np.float64]]:
        """The distinct n-grams that the sources know, and their frequencies."""
        size = 1 if self.channel is Channel.SAME else len(self.shape)
        grams, frequencies = zip(*(source.vocabulary(size) for source in self.sources), strict=True)
        # Tables that were learnt together have the same chunks.
        if all(np.array_equal(each, grams[0]) for each in grams[1:]):
            grams, frequencies = grams[:1], (np.max(frequencies, axis=0),)
        known, index = distinct(np.concatenate(grams))
        highest = np.zeros(len(known))
        np.maximum.at(highest, index, np.concatenate(frequencies))
        return known, highest

    def gram_set(self, grams: Grams, frequencies: NDArray[np.float64]) -> GramSet:
        """These distinct n-grams with their attributes, for which each source is called once."""
        described = {source: source.attributes(grams) for source in self.sources}
        columns = [Column(template, described[template.source]) for template in self.templates]
        return GramSet(self.channel, self.shape, grams, frequencies, columns)


def template_groups(features: FeatureSet) -> list[TemplateGroup]:
    groups: dict[tuple[Channel, tuple[int, ...]], list[FeatureTemplate]] = {}
    for template in features.templates:
        groups.setdefault((template.source.channel, template.shape), []).append(template)
    return list(map(TemplateGroup, groups.values()))


def collect_gram_sets(features: FeatureSet, texts: Sequence[str]) -> list[GramSet]:
    """The n-grams of the texts that have attributes, and those that the sources know besides.

    Memory follows the number of distinct n-grams, not the length of the texts.
    """
    groups = template_groups(features)
    tallies = [_Tally(group) for group in groups]
    places = sum(map(len, texts)) + MARGIN * (len(texts) + 1)
    for some in text_slices(texts):
        padded = PaddedText(some, features.folding)
        for group, tally in zip(groups, tallies, strict=True):
            tally.add(padded.grams(group.channel, group.shape), 1 / places)
    return [group.gram_set(*tally.merged()) for group, tally in zip(groups, tallies, strict=True)]


def add_up(
    parts: Sequence[tuple[Grams, NDArray[np.float64]]],
) -> tuple[Grams, NDArray[np.float64], NDArray[np.intp]]:
    """The parts' distinct n-grams, their total frequencies, and the index of each given one."""
    all_grams, frequencies = map(np.concatenate, zip(*parts, strict=True))
    grams, index = distinct(all_grams)
    return grams, np.bincount(index, frequencies).astype(np.float64), index


def text_slices(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """The texts in order, some at a time."""
    return batches(texts, _SLICE_CHARACTERS, lambda text: len(text) + MARGIN - 1)


class _Tally:
    """The frequencies of a group's n-grams, starting from those of its vocabulary."""

    def __init__(self, group: TemplateGroup) -> None:
        self._parts = [group.vocabulary()]
        is_closed = all(source.is_closed for source in group.sources)
        self._only = keys_of(self._parts[0][0]) if is_closed else None

    def add(self, grams: Grams, weight: float) -> None:
        if self._only is not None:
            keys, counts = np.unique(keys_of(grams), return_counts=True)
            index = find(self._only, keys)
            self._parts[0][1][index[index >= 0]] += counts[index >= 0] * weight
            return
        self._parts.append(add_up([(grams, np.full(len(grams), weight))])[:2])
        # Merging only when the parts have doubled keeps the time linear.
        if sum(len(grams) for grams, _ in self._parts) > 2 * len(self._parts[0][0]) + len(grams):
            self.merged()

    def merged(self) -> tuple[Grams, NDArray[np.float64]]:
        if len(self._parts) > 1:
            self._parts = [add_up(self._parts)[:2]]
        return self._parts[0]
