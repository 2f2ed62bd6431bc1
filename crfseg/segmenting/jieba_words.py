"""jieba's words, as two lists in one file. data/jieba_words/make.py writes it."""

from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from crfseg import bundled
from crfseg.modelfile import ModelFile, read_model
from crfseg.segmenting.compound_list import CompoundList

KIND = "jieba words"


class JiebaList(CompoundList):
    """A list that joins nothing but its entries: jieba has no rule for a 《title》."""

    @cached_property
    def roles(self) -> NDArray[np.uint8]:
        return np.zeros(len(self.folding.changes), np.uint8)


@cache
def jieba_file() -> ModelFile:
    """The bundled file, which also holds the units' tags."""
    return read_model(bundled.JIEBA_WORDS)


@cache
def jieba_lists() -> tuple[CompoundList, CompoundList]:
    """The units that fine words are joined into, and the words that search finds inside those."""
    file = jieba_file()

    def named(prefix: str) -> CompoundList:
        arrays = {name.removeprefix(prefix): array for name, array in file.arrays.items()}
        return JiebaList.from_file(replace(file, arrays=arrays))

    return named("units."), named("subwords.")
