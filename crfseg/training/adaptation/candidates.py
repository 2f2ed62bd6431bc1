"""The repeated strings of a passage that could be words, and the features of each."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.model import CrfModel
from crfseg.text.characters import Category, categories
from crfseg.text.folding import Folding, code_points
from crfseg.text.grams import MAX_SIZE
from crfseg.training.adaptation.passage import CERTAIN, Passage

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

MIN_COUNT = 2
# In nats: a word may start or end where the odds of a cut are above the first, and may hold a gap
# whose odds are, on average, below the second.
_OPEN_EDGE, _OPEN_INSIDE = -1.0, 10.0
# A known word that the model keeps whole this often need not be learnt.
_RELIABLE = 0.8

# Frames in which the model is asked about a string, away from the contexts that the text gives it.
_AS_NAME = ("记者", "报道")
_ALONE = ("", "")
# No list says which characters are surnames or suffixes: the model is asked how they attach.
_GIVEN_NAMES = ("建国", "晓岚", "文轩")
_STEMS = ("青岚", "凯尔", "电磁")


@dataclass(frozen=True)
class WordCandidates:
    """The possible words of one length, folded. String `owners[k]` could be one at `starts[k]`."""

    words: list[str]
    starts: Ints
    owners: Ints
    features: dict[str, Floats]

    @property
    def are_new(self) -> NDArray[np.bool_]:
        """Whether each string is unknown to the model, or often split all the same."""
        # A known pair that is often split is mostly grammar, like 便是, and its context decides.
        is_settled = np.maximum(self.features["whole"], self.features["pair"])
        return self.features["known"] * is_settled < _RELIABLE


def fold_each(folding: Folding, words: Iterable[str]) -> list[str]:
    """The folded words, in one pass."""
    return folding.fold("\n".join(words)).split(folding.fold("\n"))


def find_candidates(passage: Passage, model: CrfModel, known: Set[str]) -> Iterator[WordCandidates]:
    """The candidates of each length. `known` has the model's words, folded."""
    folded = model.folding.fold(passage.text)
    repeats, edges = _Repeats(folded), _edges(passage)
    for size in range(2, MAX_SIZE + 1):
        places = _Places.of(repeats, passage.odds, edges, size)
        if not len(places.starts):
            continue
        words = [folded[start : start + size] for start in places.firsts.tolist()]
        weakest = places.inner_means(passage.odds).argmax(axis=1) + 1
        features = {
            **_model_features(places, passage.odds),
            **_statistics(places, repeats, weakest),
            **_vocabulary(words, weakest, known),
            **_shape(words, model),
        }
        yield WordCandidates(words, places.starts, places.owners, features)


def _edges(passage: Passage) -> NDArray[np.bool_]:
    """The gaps at which a word may start or end.

    A line end is none if the characters around it are also found unbroken: wrapping put it there.
    """
    text, edges = passage.text, passage.odds > _OPEN_EDGE
    trigrams = {text[at : at + 3] for at in range(len(text))}
    for match in re.finditer(r"(?<=\w)\n(?=\w)", text):
        at = match.start()
        around = text[max(at - 2, 0) : at] + text[at + 1 : at + 3]
        edges[at : at + 2] = trigrams.isdisjoint([around[:3], around[-3:]])
    return edges


class _Repeats:
    """An index of the string of Chinese characters at each length and place: its id and count."""

    def __init__(self, folded: str) -> None:
        codes = code_points(folded + "\n" * MAX_SIZE)
        # Anything else is character 0, as is the place before the text, by wrapping around.
        self.characters = np.where(categories()[codes] == Category.HAN, codes, 0).astype(np.intp)
        self.ids = np.zeros((MAX_SIZE + 1, len(codes)), np.intp)
        self.counts = np.zeros_like(self.ids)
        starts = np.arange(len(folded))
        for size in range(1, MAX_SIZE + 1):
            starts = starts[self.characters[starts + size - 1] > 0]
            keys = self.ids[size - 1, starts] << 21 | self.characters[starts + size - 1]
            _, ids, counts = np.unique(keys, return_inverse=True, return_counts=True)
            self.ids[size, starts], self.counts[size, starts] = ids, counts[ids]
            starts = starts[counts[ids] >= MIN_COUNT]


@dataclass(frozen=True)
class _Places:
    """The places where candidates of one length could be words, grouped by candidate."""

    size: int
    starts: Ints
    owners: Ints
    counts: Ints

    @classmethod
    def of(cls, repeats: _Repeats, odds: Floats, edges: NDArray[np.bool_], size: int) -> "_Places":
        starts = np.flatnonzero(repeats.counts[size] >= MIN_COUNT)
        starts = starts[edges[starts] & edges[starts + size]]
        every = cls._grouped(repeats, starts, size)
        wanted = (every.counts >= MIN_COUNT) & (every.inner_means(odds).max(axis=1) < _OPEN_INSIDE)
        return cls._grouped(repeats, every.starts[wanted[every.owners]], size)

    @classmethod
    def _grouped(cls, repeats: _Repeats, starts: Ints, size: int) -> "_Places":
        ids = repeats.ids[size]
        starts = starts[ids[starts].argsort(kind="stable")]
        _, owners, counts = np.unique(ids[starts], return_inverse=True, return_counts=True)
        return cls(size, starts, owners, counts)

    @property
    def bounds(self) -> Ints:
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @property
    def firsts(self) -> Ints:
        return self.starts[self.bounds]

    def mean(self, values: NDArray[np.generic]) -> Floats:
        return np.bincount(self.owners, values.astype(float)) / self.counts

    def inner_means(self, odds: Floats) -> Floats:
        return np.stack([self.mean(odds[self.starts + k]) for k in range(1, self.size)], axis=1)

    def commonest_share(self, neighbours: Ints) -> Floats:
        """How often one and the same character is the neighbour, beyond the once that it must."""
        pairs, counts = np.unique(self.owners << 21 | neighbours, return_counts=True)
        most = np.zeros(len(self.counts))
        np.maximum.at(most, pairs >> 21, np.where(pairs % (1 << 21), counts - 1, 0))
        return most / self.counts


def _model_features(places: _Places, odds: Floats) -> dict[str, Floats]:
    """What the model thinks, and how much that varies from one occurrence to the next."""
    starts, size = places.starts, places.size
    inner = np.sort([odds[starts + k] for k in range(1, size)], axis=0)
    return {
        "split": places.mean(inner[-1]),
        "least split": np.minimum.reduceat(inner[-1], places.bounds),
        "most split": np.maximum.reduceat(inner[-1], places.bounds),
        "whole": places.mean(inner[-1] < 0),
        "second split": places.mean(inner[-2] if size > 2 else np.full(len(starts), -CERTAIN)),
        "left edge": places.mean(odds[starts]),
        "right edge": places.mean(odds[starts + size]),
    }


def _statistics(places: _Places, repeats: _Repeats, weakest: Ints) -> dict[str, Floats]:
    """Repetition, cohesion across the weakest gap, and freedom on both sides."""
    size, firsts, counts = places.size, places.firsts, repeats.counts
    total = counts[size, firsts]
    head, tail = counts[weakest, firsts], counts[size - weakest, firsts + weakest]
    length = len(repeats.characters)
    return {
        "count": np.log(places.counts),
        "free": places.counts / total,
        "head bound": np.log(total / head),
        "tail bound": np.log(total / tail),
        "head elsewhere": np.log((head - total) / length + 1e-4),
        "tail elsewhere": np.log((tail - total) / length + 1e-4),
        "first elsewhere": np.log((counts[1, firsts] - total) / length + 1e-4),
        "last elsewhere": np.log((counts[1, firsts + size - 1] - total) / length + 1e-4),
        "left neighbour": places.commonest_share(repeats.characters[places.starts - 1]),
        "right neighbour": places.commonest_share(repeats.characters[places.starts + size]),
        "pair": np.full(len(firsts), float(size == 2)),
        "length": np.full(len(firsts), float(size)),
        "short head": (weakest == 1).astype(float),
        "short tail": (weakest == size - 1).astype(float),
    }


def _vocabulary(words: Sequence[str], weakest: Ints, known: Set[str]) -> dict[str, Floats]:
    parts = [(word, word[:gap], word[gap:]) for word, gap in zip(words, weakest, strict=True)]
    listed = np.array([[part in known for part in each] for each in parts], float)
    return dict(zip(("known", "known head", "known tail"), listed.T, strict=True))


def _shape(words: Sequence[str], model: CrfModel) -> dict[str, Floats]:
    """How much each string looks like a name or a term."""
    firsts, by_first = np.unique([word[0] for word in words], return_inverse=True)
    lasts, by_last = np.unique([word[-1] for word in words], return_inverse=True)
    surnames = [_ask(model, [c + name for c in firsts], _ALONE)[:, 0] for name in _GIVEN_NAMES]
    suffixes = [_ask(model, [stem + c for c in lasts], _ALONE)[:, -1] for stem in _STEMS]
    return {
        "split alone": _ask(model, words, _ALONE).max(axis=1),
        "split as name": _ask(model, words, _AS_NAME).max(axis=1),
        "split surname": np.mean(surnames, axis=0)[by_first],
        "split suffix": np.mean(suffixes, axis=0)[by_last],
    }


def _ask(model: CrfModel, words: Sequence[str], frame: tuple[str, str]) -> Floats:
    """The odds of a cut at each inner gap of strings of one length, each set in the frame."""
    before, after = frame
    text = "".join(f"，{before}{word}{after}" for word in words) + "，"
    odds = Passage.read(model, text).odds[:-2].reshape(len(words), -1)
    return odds[:, len(before) + 2 : len(before) + 1 + len(words[0])]
