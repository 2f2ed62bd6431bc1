"""Sentences laid end to end, which is how every network here reads them.

`codes` is PAD, a sentence, PAD, the next sentence, ..., PAD. Row j is the gap between codes[j] and
codes[j + 1], so a sentence of n characters has n + 1 rows, its two ends among them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from crfseg.corpus import Corpus
from crfseg.text.folding import PAD, Folding

EDGE = ord(PAD)


@dataclass(frozen=True)
class Stream:
    """A batch of sentences as one sequence of code points."""

    codes: Tensor
    # Each sentence's first row, then the number of rows.
    offsets: NDArray[np.int64]

    @staticmethod
    def of(sentences: Sequence[str], folding: Folding, device: torch.device) -> "Stream":
        offsets = np.cumsum([0, *(len(sentence) + 1 for sentence in sentences)])
        codes = folding.codes(PAD.join(["", *sentences, ""])).view(np.int32)
        codes[offsets] = EDGE
        return Stream(torch.from_numpy(codes).to(device), offsets)

    def __len__(self) -> int:
        return int(self.offsets[-1])

    def shuffled_rows(self, random: np.random.Generator) -> Tensor:
        """Every row's number, sentence by sentence in a random order."""
        order = random.permutation(len(self.offsets) - 1)
        sizes = np.diff(self.offsets)[order]
        shifts = self.offsets[order] - (np.cumsum(sizes) - sizes)
        return torch.from_numpy(np.arange(len(self)) + shifts.repeat(sizes)).to(self.codes.device)


def gold_cuts(sentences: Corpus, device: torch.device) -> Tensor:
    """For each row of the sentences' stream, whether a word starts or ends there."""
    lengths = chain.from_iterable((*map(len, words), 1) for words in sentences)
    ends = np.cumsum(np.fromiter(lengths, np.int64))
    cuts = torch.zeros(int(ends[-1]), dtype=torch.bool)
    cuts[0] = cuts[ends[:-1]] = True
    return cuts.to(device)
