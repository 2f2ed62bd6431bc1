"""A word list as a source of features."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.wordlists import WordLists, read_word_lists
from crfseg.errors import CrfsegError
from crfseg.features.sources import Attributes, ChunkSource
from crfseg.text.folding import Folding
from crfseg.text.grams import MAX_SIZE, Grams, distinct, find, keys_of

# One template for each length of word and each place in it.
TEMPLATES = "\n".join(
    f"lexicon({','.join(map(str, range(size)))}) at {1 - size}..0"
    for size in range(1, MAX_SIZE + 1)
)
# Counts fall into bands, each this many times the last.
_BAND_RATIO = 4
_BANDS = 10


class LexiconSource(ChunkSource):
    """A source that tells whether an n-gram is a listed word, and roughly how common a one."""

    max_size = MAX_SIZE

    def __init__(self, counts: Mapping[str, float], folding: Folding) -> None:
        self.words = [word for word in counts if word.split() == [word]]
        self._total = sum(counts.values()) or 1
        self._by_size = {}
        for size in range(1, MAX_SIZE + 1):
            words = [word for word in self.words if len(word) == size]
            grams, index = distinct(folding.codes("".join(words)).reshape(-1, size))
            weights = np.array([counts[word] for word in words], float)
            self._by_size[size] = grams, np.bincount(index, weights).astype(np.float64)

    @classmethod
    def read(
        cls, lists: WordLists, folding: Folding, encoding: str | None = None
    ) -> "LexiconSource":
        """A word without a count has a count of 1."""
        entries = read_word_lists(lists, encoding)
        if not entries.words:
            raise CrfsegError("the lexicon is empty")
        return cls({word: entries.counts.get(word, 1) for word in entries.words}, folding)

    def attributes(self, grams: Grams) -> Attributes:
        listed, counts = self._by_size[grams.shape[1]]
        bands = np.digitize(counts, _BAND_RATIO ** np.arange(1, _BANDS))
        index = find(keys_of(listed), keys_of(grams))
        ids = np.append(bands, -1)[index].astype(np.int32)
        return Attributes([str(band) for band in range(_BANDS)], ids[:, None])

    def vocabulary(self, size: int) -> tuple[Grams, NDArray[np.float64]]:
        grams, counts = self._by_size[size]
        return grams, counts / self._total
