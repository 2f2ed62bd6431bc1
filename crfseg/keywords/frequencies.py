"""How common each word is in general text. data/keywords/make.py counts them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg import bundled
from crfseg.modelfile import ModelFile, read_model
from crfseg.modelfile.words import pack_words, unpack_words

# The lines of a short document. By single lines, even a common word would seem rare.
_LINES = 8


@dataclass(frozen=True)
class WordTable:
    """Words in narrow lower case, with their counts and inverse frequencies (IDF) among lines."""

    words: list[str]
    counts: NDArray[np.uint32]
    idf: NDArray[np.float16]

    @classmethod
    def from_file(cls, file: ModelFile) -> "WordTable":
        words = unpack_words(file.array("words", np.uint8, 1))
        return cls(words, file.array("counts", np.uint32, 1), file.array("idf", np.float16, 1))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"words": pack_words(self.words), "counts": self.counts, "idf": self.idf}


@dataclass(frozen=True)
class Idf:
    """An IDF for each word, and the one that an unknown word takes."""

    values: dict[str, float]
    unknown: float

    @classmethod
    def of(cls, values: Mapping[str, float]) -> "Idf":
        """An unknown word takes the median."""
        return cls(dict(values), float(np.median(list(values.values()) or [1])))


@cache
def shipped_file() -> ModelFile:
    return read_model(bundled.KEYWORDS)


@cache
def word_table() -> WordTable:
    """The table that ships, which is read on the first call."""
    return WordTable.from_file(shipped_file())


@cache
def word_counts() -> Mapping[str, int]:
    """The count of each word in the table that ships."""
    table = word_table()
    return dict(zip(table.words, table.counts.tolist(), strict=True))


@cache
def shipped_idf() -> Idf:
    table = word_table()
    # The chance that a document has a word, from the chance that one line does.
    idf = -np.log(-np.expm1(-_LINES * np.exp(-table.idf.astype(float))))
    return Idf(dict(zip(table.words, idf.tolist(), strict=True)), float(np.median(idf)))
