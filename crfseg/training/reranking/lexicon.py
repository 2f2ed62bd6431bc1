"""Building a reranker's lexicon from counts and lists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crfseg.hashing import Keys, PerfectHash, fingerprints
from crfseg.reranking.lexicon import CHARACTERS, FIRST_HAN, STEPS, Bytes, Lexicon
from crfseg.text.folding import Folding
from crfseg.text.grams import MULTIPLIERS
from crfseg.training.reranking.counts import (
    CorpusCounts,
    KeyCounts,
    Numbers,
    block_of,
    cluster,
    keys_of_words,
)

# In choosing what to keep, an occurrence in the gold is worth so many in raw text.
_GOLD_WORTH = 4


@dataclass(frozen=True)
class LexiconSources:
    """All that goes into a lexicon but the gold, which can then be left out in part.

    Attributes:
        raw: The counts of unlabelled text, if there is any.
        clustered: The counts from which words are clustered.
        lists: Up to eight lists of words.
        names: Chinese personal names. `foreign_names` are transliterated ones.
        max_words: Each takes 8.7 bytes, and each of `max_pairs` 4.6.
    """

    folding: Folding
    raw: CorpusCounts
    clustered: CorpusCounts
    lists: Sequence[Sequence[str]] = ()
    names: Sequence[str] = ()
    foreign_names: Sequence[str] = ()
    max_words: int = 1_200_000
    max_pairs: int = 2_000_000

    @cached_property
    def _clusters(self) -> tuple[KeyCounts, NDArray[np.int8]]:
        clusters, pmi = cluster(self.clustered)
        affinities = (pmi * STEPS).round().clip(-127, 127).astype(np.int8)
        return KeyCounts(self.clustered.words.keys, clusters), affinities

    def lexicon(self, sentences: Sequence[Sequence[str]]) -> Lexicon:
        """The lexicon with these gold sentences."""
        gold, raw = CorpusCounts.of([block_of(sentences)], self.folding), self.raw
        lists = [KeyCounts.of([keys_of_words(words, self.folding)]) for words in self.lists]
        keys = KeyCounts.of(each.keys for each in [gold.words, gold.splits, raw.words, *lists]).keys
        counts = [each.at(keys) for each in (gold.words, raw.words, gold.splits, raw.splits)]
        listed = sum(
            (each.at(keys).clip(max=1) << bit for bit, each in enumerate(lists)), 0 * counts[0]
        )
        worth = _GOLD_WORTH * counts[0] + counts[1] + counts[2] / 2
        worth += np.bitwise_count(listed) * (0.75 + np.minimum(counts[3], 4) / 2)
        clusters, affinities = self._clusters
        words = _table(
            keys, [*map(_logs, counts), clusters.at(keys), listed], worth, self.max_words
        )

        in_gold, in_raw = map(_pair_counts, (gold, raw))
        keys = KeyCounts.of([in_gold.keys, in_raw.keys]).keys
        counts = [in_gold.at(keys), in_raw.at(keys)]
        pairs = _table(
            keys, map(_logs, counts), _GOLD_WORTH * counts[0] + counts[1], self.max_pairs
        )

        types = {word for sentence in sentences for word in sentence if len(word) > 2}
        kinds = types, self.names, self.foreign_names
        columns = [self._letters(word[at] for word in kind) for at in (0, -1) for kind in kinds]
        alone = keys_of_words([chr(FIRST_HAN + k) for k in range(CHARACTERS)], self.folding)
        columns.append(gold.words.at(alone) + raw.words.at(alone))
        characters = _logs(np.stack(columns, axis=1))
        return Lexicon(words.pilots, words.rows, pairs.pilots, pairs.rows, characters, affinities)

    def _letters(self, letters: Iterable[str]) -> Numbers:
        places = self.folding.codes("".join(letters)) - np.uint32(FIRST_HAN)
        return np.bincount(places.clip(max=CHARACTERS - 1), minlength=CHARACTERS)


def _pair_counts(counts: CorpusCounts) -> KeyCounts:
    keys = counts.words.keys[counts.pairs[:, :2]] @ MULTIPLIERS[:2]
    order = np.argsort(keys)
    return KeyCounts(keys[order], counts.pairs[order, 2])


def _logs(counts: Numbers) -> Bytes:
    logs: Bytes = (np.log1p(counts) * STEPS).round().clip(max=255).astype(np.uint8)
    return logs


def _table(keys: Keys, columns: Iterable[ArrayLike], worth: ArrayLike, limit: int) -> PerfectHash:
    """The rows of the keys that are worth most: a fingerprint, and then the columns as bytes."""
    kept = np.argsort(np.negative(worth), kind="stable")[:limit]
    marks = fingerprints(keys[kept]).view(np.uint8).reshape(-1, 2)
    rows = np.column_stack([marks, *(np.take(each, kept).astype(np.uint8) for each in columns)])
    return PerfectHash.of(keys[kept], rows, blank=0)
