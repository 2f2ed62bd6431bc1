"""Labelled text as choices between right and wrong rivals."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from crfseg.corpus.examples import Example
from crfseg.crf.model import CrfModel
from crfseg.reranking.documents import WINDOW
from crfseg.reranking.features import Describer
from crfseg.reranking.lexicon import Lexicon
from crfseg.support.batches import batches
from crfseg.text.gaps import CUT, JOIN
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.rules import Rules
from crfseg.training.reranking._regions import described_regions


class Lesson(NamedTuple):
    """Labelled text that the CRF has not learnt from, and that is not the lexicon's gold.

    Attributes:
        weight: That of each of its choices.
        is_document: Whether the examples follow one another in a text.
        same_standard: False teaches only that a word must not cross one of the examples' own.
    """

    examples: Sequence[Example]
    weight: float = 1
    is_document: bool = True
    same_standard: bool = True


class Choice(NamedTuple):
    """A region as `described_regions` gives it, with just its right and its wrong rivals."""

    rivals: list[tuple[int, float, list[int]]]
    words: list[bytes]
    pairs: list[tuple[bytes, bytes, int]]
    is_right: list[bool]
    weight: float


def choices_of(crf: CrfModel, lexicon: Lexicon, doubt: float, lesson: Lesson) -> Iterator[Choice]:
    """A document is shown twice: by windows, and with each line as the only evidence."""
    describer, rules = Describer(lexicon, crf.folding), MarkerChain([Rules()])
    groups = [[example] for example in lesson.examples]
    if lesson.is_document:
        groups += batches(lesson.examples, WINDOW, lambda example: len(example.text))
    for group in groups:
        text = "\n".join(example.text for example in group)
        labels = np.frombuffer(b"".join(example.gaps for example in group), np.int8).tolist()
        regions = described_regions(crf, describer, doubt, text, rules.gaps(text))
        for bounds, rivals, words, pairs in regions:
            faults = [_faults(bounds, rival[0], labels) for rival in rivals]
            kept = _contrasted(faults, lesson.same_standard)
            if not all(kept.values()):
                chosen: list[Any] = [rivals[number] for number in kept]
                yield Choice(chosen, words, pairs, [*kept.values()], lesson.weight)


def _faults(bounds: list[int], cuts: int, labels: list[int]) -> tuple[int, int]:
    """How many of a rival's words cross a labelled one, and how many of its gaps are wrong."""
    edges = [bound for bit, bound in enumerate(bounds) if cuts >> bit & 1]
    crossing = wrong = 0
    for start, end in pairwise(edges):
        missed = labels[start + 1 : end].count(CUT)
        crossing += missed > 0 and JOIN in (labels[start], labels[end])
        wrong += missed + (labels[end] == JOIN)
    return crossing, wrong


def _contrasted(faults: list[tuple[int, int]], same_standard: bool) -> dict[int, bool]:
    """The rivals to learn from, by number, and whether each is right."""
    if same_standard:
        fewest = min(wrong for _, wrong in faults)
        return {number: wrong == fewest for number, (_, wrong) in enumerate(faults)}
    best = min(faults)
    return {n: it == best for n, it in enumerate(faults) if it == best or it[0] > best[0]}
