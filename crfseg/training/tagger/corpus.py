"""A tagged corpus as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from crfseg.text.gaps import cuts_between

TaggedSentence = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class TaggedText:
    """Sentences as the lines of one text. The arrays have a place for each gap.

    At the start of each word, `tags` has the number of its tag, and `wanted` says whether it is
    an example to learn from.
    """

    text: str
    cuts: NDArray[np.bool_]
    tags: NDArray[np.uint16]
    wanted: NDArray[np.bool_]

    @classmethod
    def of(cls, sentences: Iterable[TaggedSentence], tags: Sequence[str]) -> "TaggedText":
        """The text in which every word is an example."""
        numbers = {tag: number for number, tag in enumerate(tags)}
        pairs = list(chain.from_iterable((*each, ("\n", tags[0])) for each in sentences))
        words = [word for word, _ in pairs]
        cuts = cuts_between(words)
        numbered = np.zeros(len(cuts), np.uint16)
        numbered[np.flatnonzero(cuts)[:-1]] = [numbers[tag] for _, tag in pairs]
        return cls("".join(words), cuts, numbered, cuts)
