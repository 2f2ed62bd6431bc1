"""Scores a text's phrases with a small network. data/keywords/make.py fits it."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.keywords._candidates import Candidates
from crfseg.keywords._phrases import Phrases
from crfseg.keywords._statistics import Statistics
from crfseg.keywords.frequencies import WordTable, shipped_file, word_table
from crfseg.keywords.word_classes import word_classes
from crfseg.segmenter import Segmenter
from crfseg.segmenting.compound_list import compounds
from crfseg.segmenting.terms import TermFilter
from crfseg.tagging.tagger import open_tagger

Floats = NDArray[np.float32]

_compounds = lru_cache(4)(compounds)


class Network(NamedTuple):
    """One hidden layer, from a candidate's features to the log-odds that it is a keyword."""

    hidden_weights: Floats
    hidden_biases: Floats
    output_weights: Floats
    output_bias: Floats

    def score(self, features: Floats) -> Floats:
        hidden = features.dot(self.hidden_weights)
        hidden += self.hidden_biases
        scores: Floats = np.maximum(hidden, 0, out=hidden).dot(self.output_weights)
        return scores + self.output_bias


class CandidateFinder:
    """What finds a text's candidates, by one table of words."""

    def __init__(self, table: WordTable) -> None:
        self._statistics = Statistics(table)
        # The weights are for PKU's tags, so a segmenter's own tagger is not used.
        self._tagger = open_tagger()
        self._classes = word_classes(self._tagger.names)

    def find(self, text: str, segmenter: Segmenter, terms: TermFilter) -> Candidates:
        # Blank lines and indents would count as words, and move the places of the rest.
        text = "\n".join(filter(None, map(str.strip, str.splitlines(text))))
        cuts = segmenter.cuts(text)
        kinds = self._classes.take(self._tagger.tag_ids(text, cuts))
        kept, decider = terms.kept(text, cuts), segmenter.decider
        listed = _compounds(decider.forbidden)
        arrays = cuts.view(np.uint8), kinds, kept.view(np.uint8)
        phrases = Phrases(text, *arrays, decider, listed, self._statistics)
        return Candidates(phrases, terms, decider.forbidden)


@cache
def shipped_ranker() -> tuple[CandidateFinder, Network]:
    file = shipped_file()
    return CandidateFinder(word_table()), Network(*(file.arrays[name] for name in Network._fields))
