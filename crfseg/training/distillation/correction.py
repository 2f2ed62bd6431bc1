"""Correcting a text's labels where they break a word that other evidence speaks for.

There are four kinds of evidence, and a word needs two: a list has it, the gold has it, adaptation
finds it in the text, or the labels themselves often keep it whole. None is enough alone: lists hold
phrases, and the last two repeat the model's own mistakes.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from crfseg.crf.model import CrfModel
from crfseg.text.characters import Category, categories
from crfseg.text.gaps import cuts_between, words_between
from crfseg.training.adaptation.candidates import fold_each
from crfseg.training.adaptation.discovery import find_words
from crfseg.training.adaptation.passage import passages
from crfseg.training.adaptation.placement import Placer

_OFTEN_WHOLE = 0.4
# The student has learnt a word that the gold has more often than this, and knows best where it is.
_RARE = 10


class Corrector:
    """A corrector of labels, for a student, listed words and a gold corpus.

    The gold sets the standard: a string that it ever cuts in two is left alone.
    """

    def __init__(self, student: CrfModel, listed: Iterable[str], gold: Iterable[str]) -> None:
        self._student, self._folded = student, partial(fold_each, student.folding)
        self._listed = set(self._folded(listed))
        words = self._folded(" ".join(gold).split())
        counts = Counter(words)
        self._settled = {word for word, count in counts.items() if count > _RARE}
        self._settled.update(map("".join, pairwise(words)))
        # Two characters often meet by chance, so the gold's word is evidence only if it is longer.
        self._attested = {word for word in counts if len(word) > 2}

    def correct(self, lines: Sequence[str]) -> list[str]:
        """Lines with spaces between their words, each with its words corrected."""
        labels = " \n ".join([*lines, ""]).split(" ")[:-1]
        text, cuts = "".join(labels), cuts_between(labels)
        found = set(self._folded(find_words(text, self._student)))
        labelled = Counter(self._folded(filter(lambda word: word != "\n", labels)))
        candidates = (found | self._listed.intersection(labelled)) - self._settled
        places = self._places(filter(_is_chinese, candidates), text)
        for word, starts in places.items():
            votes = sum(word in each for each in (self._listed, self._attested, found))
            votes += labelled[word] >= _OFTEN_WHOLE * len(starts)
            if votes >= 2:
                edges = np.add.outer(starts, np.arange(len(word) + 1))
                cuts[edges] = [True, *[False] * (len(word) - 1), True]
        return [line.strip() for line in " ".join(words_between(text, cuts)).split("\n")[:-1]]

    def _places(self, words: Iterable[str], text: str) -> dict[str, list[int]]:
        """Where each of the words starts, but for where its characters meet by chance."""
        placer, offset = Placer(words, self._student), 0
        places: dict[str, list[int]] = {}
        for passage in passages(text, "correcting"):
            for each in placer.between(passage, placer.cuts(passage)):
                places.setdefault(each.word, []).append(offset + each.start)
            offset += len(passage)
        return places


def _is_chinese(word: str) -> bool:
    """Whether a word is all Chinese. Digits and letters fold alike, so one would stand for many."""
    return len(word) > 1 and all(categories()[ord(each)] == Category.HAN for each in word)
