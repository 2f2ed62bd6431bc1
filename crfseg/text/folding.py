"""Folding: the one-to-one character map that features see the text through."""

import sys
import zlib
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from crfseg import bundled
from crfseg.modelfile import read_model
from crfseg.text.characters import Category, case_changes, categories

# Stands beyond both ends of a sentence. Text cannot hold it: control characters fold away.
PAD = "\x02"


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def from_code_points(codes: NDArray[np.uint32]) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le", "surrogatepass")


class Folding:
    """A map from each character to one. `pairs` lists those that change, as code points."""

    def __init__(self, pairs: NDArray[np.uint32]) -> None:
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.max(initial=0) > sys.maxunicode:
            raise ValueError("a folding is a list of pairs of code points")
        self.pairs = pairs

    @staticmethod
    @cache
    def default() -> "Folding":
        """The folding that narrows, simplifies, and makes digits 0 and cased letters a."""
        return Folding(read_model(bundled.FOLDING).array("pairs", np.uint32, 2))

    @cached_property
    def name(self) -> str:
        """A name that is equal for equal foldings."""
        return f"crfseg-{zlib.crc32(self.pairs.astype('<u4').tobytes()):08x}"

    @cached_property
    def changes(self) -> NDArray[np.uint32]:
        """`code ^ changes[code]` is the folded code. Mostly zeros, whose pages cost no memory."""
        changes = np.zeros(sys.maxunicode + 1, np.uint32)
        changes[self.pairs[:, 0]] = self.pairs[:, 0] ^ self.pairs[:, 1]
        return changes

    def codes(self, text: str) -> NDArray[np.uint32]:
        codes = code_points(text)
        return codes ^ self.changes[codes]

    def fold(self, text: str) -> str:
        return from_code_points(self.codes(text))


@cache
def variant_folding() -> Folding:
    """The folding of case, width and script, under which variants of one word are equal.

    Its result is for comparing, and may not be a right spelling: 著名 becomes 着名.
    """
    scripts = Folding.default().changes
    changes = np.where((categories() == Category.HAN) & (scripts > 0), scripts, case_changes())
    codes = np.flatnonzero(changes).astype(np.uint32)
    return Folding(np.stack([codes, codes ^ changes[codes]], axis=1))
