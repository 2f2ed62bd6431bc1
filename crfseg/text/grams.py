"""Sentences as one array of symbols, and the n-grams read from it."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crfseg.text.classes import class_table
from crfseg.text.folding import PAD, Folding, from_code_points

# One n-gram a row, as code points.
Grams = NDArray[np.uint32]

MAX_OFFSET = 8
# Wide enough that no template reads from one sentence into the next.
MARGIN = 2 * MAX_OFFSET
# Stored models depend on these: an n-gram's key is its dot product with them.
MULTIPLIERS = np.array(
    [
        0x9E3779B97F4A7C15,
        0xC2B2AE3D27D4EB4F,
        0xD6E8FEB86659FD93,
        0xA0761D6478BD642F,
        0xE7037ED1A0B428DB,
        0x8EBC6AF09C88C6E3,
        0x589965CC75374CC3,
        0xBF58476D1CE4E5B9,
    ],
    np.uint64,
)
MAX_SIZE = len(MULTIPLIERS)


class Channel(IntEnum):
    """What a template sees of the characters at its offsets."""

    CHARS = 0
    CLASSES = 1
    SAME = 2  # a single symbol: 1 if they are all one character, else 0


def keys_of(grams: Grams) -> NDArray[np.uint64]:
    """A 64-bit hash of each n-gram, which stands for it from here on."""
    keys = np.zeros(len(grams), np.uint64)
    for column, multiplier in zip(grams.T, MULTIPLIERS, strict=False):
        keys += column * multiplier
    return keys


def distinct(grams: Grams) -> tuple[Grams, NDArray[np.intp]]:
    """The different n-grams in the order of their keys, and the index of each given one."""
    if grams.shape[1] == 1 and len(grams):  # single symbols are few enough to tick off unsorted
        symbols = np.flatnonzero(counts := np.bincount(grams[:, 0])).astype(np.uint32)[:, None]
        symbols = symbols[keys_of(symbols).argsort()]
        counts[symbols[:, 0]] = np.arange(len(symbols))
        return symbols, counts.take(grams[:, 0])
    keys, index = np.unique(keys_of(grams), return_inverse=True)
    example = np.empty(len(keys), np.intp)
    example[index] = np.arange(len(index))
    return grams[example], index


def find(sorted_keys: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    """The index of each key among `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    index = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[index] == keys, index, -1)


def spell(grams: Grams) -> list[str]:
    text, size = from_code_points(grams), grams.shape[1]
    return [text[start : start + size] for start in range(0, len(text), size)]


class PaddedText:
    """Folded sentences laid end to end, with padding around each."""

    def __init__(self, sentences: Sequence[str], folding: Folding) -> None:
        lengths = np.fromiter(map(len, sentences), np.intp, len(sentences))
        # Sentence `s` is characters `bounds[s]:bounds[s + 1]`; character `i` is at `places[i]`.
        self.bounds = np.concatenate([[0], lengths.cumsum()])
        padding = MARGIN * np.arange(1, len(sentences) + 1)
        self.places = np.arange(self.bounds[-1]) + padding.repeat(lengths)
        self.chars = np.full(self.bounds[-1] + MARGIN * (len(sentences) + 1), ord(PAD), np.uint32)
        self.chars[self.places] = folding.codes("".join(sentences))

    @cached_property
    def classes(self) -> NDArray[np.uint32]:
        return class_table()[self.chars].astype(np.uint32)

    def grams(self, channel: Channel, shape: Sequence[int]) -> Grams:
        """The n-gram that starts at each place. `shape` holds its offsets from that place."""
        symbols = self.classes if channel is Channel.CLASSES else self.chars
        columns = [np.roll(symbols, -offset) for offset in shape]
        if channel is Channel.SAME:
            same = np.all([each == columns[0] for each in columns], axis=0) & (symbols != ord(PAD))
            return np.asarray(same[:, None], np.uint32)
        return np.stack(columns, axis=1)
