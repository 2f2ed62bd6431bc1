"""From labelled texts to the weights of an entity model."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.entities import units as columns
from crfseg.entities.model import EntityFeatures, row_width
from crfseg.entities.recogniser import tagging_for
from crfseg.entities.units import END, START, UnitReader
from crfseg.hashing import PerfectHash, fingerprints
from crfseg.segmenter import default_segmenter
from crfseg.support.progress import progress
from crfseg.text.characters import Category, case_changes, categories
from crfseg.text.folding import Folding, code_points
from crfseg.training.entities._updates import learn_pass

RATE = 0.07
DROPOUT = 0.3
# The odds against leaving a unit of an entity outside, beyond what the corpus warrants.
MISS = 1.4
# AdaGrad's sums start here, so that a feature's first step is no longer than its gradient warrants.
DAMPING = 0.05
# The most weights that are learnt. Beyond it, the rarest features are left out.
MAX_WEIGHTS = 100_000_000
_UNKNOWN = -1


class EntityExample(NamedTuple):
    """A text with its entities, as start, end and kind. A kind of None makes the labels unknown."""

    text: str
    spans: Sequence[tuple[int, int, str | None]]
    weight: float = 1


def entity_features(
    templates: Iterable[str], tags: Sequence[str] = (), lexicon: PerfectHash | None = None
) -> EntityFeatures:
    """A template is up to three attributes with their places, such as `tag[-1] word[0]`."""
    parsed = []
    for template in templates:
        parts = re.findall(r"(\w+)\[(-?\d)\]", template.upper())
        padding = [(0, 0)] * (3 - len(parts))
        parsed.append([(int(place), getattr(columns, name)) for name, place in parts] + padding)
    lexicon = lexicon or PerfectHash.of(np.empty(0, np.uint64), np.empty((0, 3), np.uint16), 0)
    return EntityFeatures(tuple(tags), entity_folding(), np.array(parsed, np.int8), lexicon)


def entity_folding() -> Folding:
    """The default one, but letters stay apart, whitespace is a comma, and marks have one form."""
    codes = np.arange(len(categories()), dtype=np.uint32)
    folded = codes ^ Folding.default().changes
    folded = np.where(folded == ord("a"), codes ^ case_changes(), folded)
    folded[categories() == Category.SPACE] = ord(",")
    folded[code_points("‧•・∙「」『』")] = code_points("····“”‘’")
    return Folding(np.stack([codes, folded], axis=1)[codes != folded])


def fit(
    examples: Iterable[EntityExample],
    features: EntityFeatures,
    kinds: Sequence[str],
    *,
    iterations: int,
    max_bytes: float,
    seed: int = 0,
) -> tuple[PerfectHash, float]:
    """The table of weights, and how many of their steps make a nat."""
    reader, decider = UnitReader(features, *tagging_for(features, {})), default_segmenter().decider
    described, labelled, weights = [], [], []
    for example in progress(examples, desc="reading", unit=" texts"):
        described.append(units := reader.read(example.text, decider))
        labelled.append(labels := _labels(units, example.spans, kinds))
        weights += [example.weight] * len(labels)
    units = np.concatenate(described)
    del described
    width = 1 + 4 * len(kinds)
    keys, numbers = _numbered_features(reader, units, len(features.templates), MAX_WEIGHTS // width)
    edges = np.flatnonzero(np.diff(units[:, END] > 0))
    counts = edges[1::2] - edges[::2]
    passages = np.stack([counts.cumsum() - counts, counts], axis=1)
    rates = RATE * np.array(weights, np.float32)[passages[:, 0]]
    gold = np.concatenate(labelled)

    table = np.zeros((len(keys), 2, width), np.float32)
    table[:, 1] = DAMPING
    random = np.random.default_rng(seed)
    room = int(max_bytes / (1.03 * row_width(len(kinds)) + 0.5))
    for number in progress(range(iterations), desc="training", unit=" passes"):
        order, dropping = random.permutation(len(passages)), random.integers(1 << 62)
        learn_pass(numbers, gold, passages[order], rates[order], table, DROPOUT, MISS, dropping)
        if number == (iterations - 1) // 2:
            # The later passes make up for the features that do not fit, and are averaged.
            worth = (table[:, 0] ** 2 * np.sqrt(table[:, 1])).sum(axis=1)
            kept = np.argsort(-worth, kind="stable")[: min(room, np.count_nonzero(worth))]
            numbers *= np.isin(np.arange(len(keys)), kept)[numbers]
            total = np.zeros_like(table[kept, 0])
        if number >= iterations // 2:
            total += table[kept, 0] / (iterations - iterations // 2)
    return _packed(keys[kept], total)


def _labels(
    units: NDArray[np.uint32], spans: Iterable[tuple[int, int, str | None]], kinds: Sequence[str]
) -> NDArray[np.int16]:
    """The units under a span that starts or ends inside one, or leaves its passage, are unknown."""
    rows = np.flatnonzero(units[:, END])
    labels = np.zeros(len(rows), np.int16)
    starts, ends = units[rows, START].astype(int), units[rows, END].astype(int)
    for start, end, kind in spans:
        first, last = ends.searchsorted(start, "right"), starts.searchsorted(end) - 1
        is_whole = first <= last and (starts[first], ends[last]) == (start, end)
        if kind is None or not is_whole or rows[last] - rows[first] > last - first:
            labels[first : last + 1] = _UNKNOWN
        else:
            begins = 1 + 4 * kinds.index(kind)
            labels[first:last] = begins + 1
            labels[first], labels[last] = begins, begins + 2 + (first == last)
    return labels


def _numbered_features(
    reader: UnitReader, units: NDArray[np.uint32], templates: int, most: int
) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """The features' keys, and for each unit and template a place among them. Place 0 is none."""
    keys = [np.zeros(1, np.uint64)]
    numbers = np.empty((np.count_nonzero(units[:, END]), templates), np.int32)
    for template in range(templates):
        own, places, counts = np.unique(
            reader.keys(units, template), return_inverse=True, return_counts=True
        )
        commonest = np.argsort(-counts, kind="stable")[: most // templates]
        renumbered = np.zeros(len(own), np.int32)
        renumbered[commonest] = sum(map(len, keys)) + np.arange(len(commonest))
        numbers[:, template] = renumbered[places]
        keys.append(own[commonest])
    return np.concatenate(keys), numbers


def _packed(keys: NDArray[np.uint64], learnt: NDArray[np.float32]) -> tuple[PerfectHash, float]:
    weights = learnt[:, 1:] - learnt[:, :1]
    scale = 127 / float(np.abs(weights).max(initial=1))
    rows: NDArray[Any] = np.zeros((len(keys), row_width(weights.shape[1] // 4)), np.int8)
    rows.view(np.uint16)[:, 0] = fingerprints(keys)
    rows[:, 2 : 2 + weights.shape[1]] = np.rint(scale * weights)
    return PerfectHash.of(keys, rows, 0), scale
