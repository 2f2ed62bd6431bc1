"""Which n-grams a CRF's score for each gap is made of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from crfseg.crf.model import CrfModel
from crfseg.crf.packing import ZERO, PackedTable
from crfseg.hashing import fingerprints
from crfseg.lattice.labels import UNITS_PER_NAT
from crfseg.text.grams import MARGIN, Channel, PaddedText, keys_of

Reading = Literal["characters", "classes", "repetition"]

_READINGS: dict[Channel, Reading] = {
    Channel.CHARS: "characters",
    Channel.CLASSES: "classes",
    Channel.SAME: "repetition",
}


class Push(NamedTuple):
    """What one n-gram adds to the score of a cut at one gap.

    Attributes:
        ngram: As typed. `^` and `$` lie beyond the sentence's ends, and `_` is a skipped character.
        start: The offset of its first character in the text.
        nats: Positive for a cut, and negative for a join.
        reading: What the model reads of the n-gram: its characters, their classes, or whether they
            are all the same.
    """

    ngram: str
    start: int
    nats: float
    reading: Reading


def pushes(model: CrfModel, sentence: str, cuts: Sequence[bool], offset: int) -> list[list[Push]]:
    """For each gap of a sentence at `offset`, what pushes on it while the others are as in `cuts`.

    A cut beside another one makes a character a word by itself, and so earns that score too.
    """
    padded = PaddedText([sentence], model.folding)
    if model.classes is not None:
        padded.classes = model.classes[padded.chars].astype(np.uint32)
    typed = "^" * MARGIN + sentence + "$" * 2 * MARGIN
    found: list[list[Push]] = [[] for _ in cuts]
    for table in model.tables:
        for place, lanes in _rows(table, padded):
            start = place - MARGIN
            ngram = "".join(
                typed[place + k] if k in table.shape else "_" for k in range(max(table.shape) + 1)
            )
            for gap, steps in _by_gap(lanes, 2 * start + table.start, cuts).items():
                if steps and 0 < gap < len(sentence):
                    nats = steps * model.step / UNITS_PER_NAT
                    found[gap].append(Push(ngram, offset + start, nats, _READINGS[table.channel]))
    return found


def _rows(table: PackedTable, padded: PaddedText) -> Iterator[tuple[int, list[int]]]:
    """Each place whose n-gram has a row, with its lanes."""
    keys = keys_of(padded.grams(table.channel, table.shape))
    rows = table.look_up(keys)
    places = np.flatnonzero(rows[:, :2].copy().view(np.uint16)[:, 0] == fingerprints(keys))
    lanes = rows[places, -table.width :].astype(int) - ZERO
    return zip(places.tolist(), lanes.tolist(), strict=True)


def _by_gap(lanes: list[int], first: int, cuts: Sequence[bool]) -> dict[int, int]:
    steps: dict[int, int] = defaultdict(int)
    for lane, value in enumerate(lanes, first):
        at, is_single = divmod(lane, 2)
        if not is_single:
            steps[at] += value
        elif 0 <= at < len(cuts) - 1:
            steps[at] += value * cuts[at + 1]
            steps[at + 1] += value * cuts[at]
    return steps
