"""Sources: what an n-gram means as a feature.

A source is the one definition of its features. Extraction and the compiler both read it, so a new
kind of feature is a new subclass and nothing else.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crfseg.text.folding import PAD
from crfseg.text.grams import Channel, Grams, spell


@dataclass(frozen=True)
class Attributes:
    """The attributes of some n-grams: `g` has `names[ids[g, k]]`, weighted by `values[g, k]`.

    An id of -1 is no attribute. Without `values`, every weight is 1.
    """

    names: Sequence[str]
    ids: NDArray[np.int32]
    values: NDArray[np.float32] | None = None

    def __post_init__(self) -> None:
        if self.ids.max(initial=-1) >= len(self.names):  # kernels index with them
            raise ValueError("an attribute has no name")


class Source(ABC):
    """A kind of feature. If it `is_closed`, only the n-grams of its vocabulary have attributes."""

    channel = Channel.CHARS
    is_closed = False
    is_real_valued = False

    @abstractmethod
    def attributes(self, grams: Grams) -> Attributes:
        """The attributes of distinct, folded n-grams."""

    def vocabulary(self, size: int) -> tuple[Grams, NDArray[np.float64]]:
        """The n-grams that deserve a row even if the corpus lacks them, and their frequencies.

        A frequency is per character of text. Pruning keeps the frequent.
        """
        return np.empty((0, size), np.uint32), np.empty(0)

    def refusal(self, shape: tuple[int, ...]) -> str | None:
        """Why this source cannot serve n-grams with these offsets from their start, if so."""
        return None


class Chars(Source):
    """A source whose attribute is the n-gram itself."""

    def attributes(self, grams: Grams) -> Attributes:
        # No text folds to a capital, so this name for the padding is unambiguous.
        names = spell(np.where(grams == ord(PAD), np.uint32(ord("B")), grams))
        return Attributes(names, np.arange(len(grams), dtype=np.int32)[:, None])


class Classes(Chars):
    """A source whose attribute is the classes of the n-gram's characters."""

    channel = Channel.CLASSES


class Same(Source):
    """A source with one attribute, present when the characters are all the same."""

    channel = Channel.SAME
    is_closed = True

    def attributes(self, grams: Grams) -> Attributes:
        return Attributes(["1"], grams.astype(np.int32) - 1)

    def vocabulary(self, size: int) -> tuple[Grams, NDArray[np.float64]]:
        return np.ones((1, 1), np.uint32), np.zeros(1)

    def refusal(self, shape: tuple[int, ...]) -> str | None:
        return "it compares two or more offsets" if len(shape) < 2 else None


class ChunkSource(Source):
    """A source that knows runs of adjacent characters, up to a length."""

    is_closed = True
    max_size: int

    def refusal(self, shape: tuple[int, ...]) -> str | None:
        if shape != tuple(range(len(shape))) or len(shape) > self.max_size:
            return f"it takes 1 to {self.max_size} adjacent offsets"
        return None
