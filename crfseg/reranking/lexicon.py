"""What a reranker knows of words, of pairs of words and of characters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

CLUSTERS = 256
# A table of characters covers the common Han block. Its last row stands for all others.
FIRST_HAN, CHARACTERS = 0x4E00, 0x5201
# A byte holds log(1 + count), or an affinity, in so many steps to a nat. So does a feature.
STEPS = 16
SLOT_BITS = 18


class Lexicon(NamedTuple):
    """Counts from a labelled corpus, the *gold*, and from *raw* text as the CRF cut it.

    Attributes:
        word_rows: A perfect hash with `word_pilots`. After a string's fingerprint come its counts
            as a word in gold and raw, those as several words, its cluster, and a bit for each word
            list that has it.
        pair_rows: The same with `pair_pilots`, for two words in a row: their gold and raw counts.
        characters: How many of the gold's words, of Chinese names and of foreign names each starts,
            the same for ends, and how often it is a word by itself.
        affinities: The pointwise mutual information of one cluster and the next.
    """

    word_pilots: NDArray[np.uint16]
    word_rows: Bytes
    pair_pilots: NDArray[np.uint16]
    pair_rows: Bytes
    characters: Bytes
    affinities: NDArray[np.int8]

    def fits(self) -> bool:
        """Whether a kernel may read the arrays."""
        widths = self.word_rows.shape[1], self.pair_rows.shape[1]
        shapes = widths, self.characters.shape, self.affinities.shape
        sizes = len(self.word_pilots), len(self.pair_pilots)
        slots = len(self.word_rows) - 1, len(self.pair_rows) - 1
        return shapes == ((8, 4), (CHARACTERS, 7), (CLUSTERS, CLUSTERS)) and min(sizes + slots) > 0
