"""Finding the words of a text that a model does not know."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from crfseg.crf.model import CrfModel
from crfseg.training.adaptation.candidates import MIN_COUNT, find_candidates, fold_each
from crfseg.training.adaptation.classifier import log_odds
from crfseg.training.adaptation.passage import Passage, passages
from crfseg.training.adaptation.placement import Placer

# Scores below this many nats are not even recorded, or memory would fill with plain phrases.
_MIN_LOG_ODDS = -3.0


class NewWord(NamedTuple):
    """How often a new word occurs, and whether the model ever cuts it whole by itself."""

    occurrences: int
    is_ever_whole: bool


def find_words(text: str, model: CrfModel) -> dict[str, NewWord]:
    """Each new word as the text spells it, the commonest first."""
    known = set(fold_each(model.folding, model.words))
    scores = defaultdict[str, float](float)
    for passage in passages(text, "finding words"):
        for candidates in find_candidates(Passage.read(model, passage), model, known):
            odds = log_odds(candidates.features)
            votes = odds * np.bincount(candidates.owners)
            for k in np.flatnonzero(candidates.are_new & (odds > _MIN_LOG_ODDS)):
                scores[candidates.words[k]] += float(votes[k])

    # A piece of a longer word looks likely too, but is left with no occurrences of its own.
    placer = Placer((word for word, score in scores.items() if score > 0), model)
    unaided = Placer([], model)
    counts, as_typed, whole = Counter[str](), Counter[str](), set[str]()
    for passage in passages(text, "counting words"):
        placed = placer.between(passage, placer.cuts(passage))
        counts.update(each.word for each in placed)
        as_typed.update(passage[each.start : each.end] for each in placed)
        whole.update(each.word for each in placer.between(passage, unaided.cuts(passage)))
    return {
        word: NewWord(count, folded in whole)
        for word, count in as_typed.most_common()
        if counts[folded := model.folding.fold(word)] >= MIN_COUNT
    }
