"""Finding the words of a text that a model does not know."""

from collections import Counter, defaultdict

import numpy as np

from crfseg.crf.model import CrfModel
from crfseg.training.adaptation.candidates import MIN_COUNT, find_candidates, folded_words
from crfseg.training.adaptation.classifier import WordClassifier
from crfseg.training.adaptation.passage import passages
from crfseg.training.adaptation.placement import Placer

# Scores below this many nats are not even recorded, or memory would fill with plain phrases.
_MIN_LOG_ODDS = -3.0


def find_words(text: str, model: CrfModel, classifier: WordClassifier) -> dict[str, int]:
    """Each new word as the text spells it, with its count, the commonest first."""
    known = folded_words(model)
    scores = defaultdict[str, float](float)
    for passage in passages(model, text, "finding words"):
        for candidates in find_candidates(passage, model, known):
            odds = classifier.log_odds(candidates.features)
            votes = odds * np.bincount(candidates.owners)
            for k in np.flatnonzero(candidates.are_new & (odds > _MIN_LOG_ODDS)):
                scores[candidates.words[k]] += float(votes[k])
    likely = [word for word, score in scores.items() if score > 0]

    # A piece of a longer word looks likely too, but is left with no occurrences of its own.
    placer = Placer(sorted(likely, key=scores.__getitem__, reverse=True), model.folding)
    counts, as_typed = Counter[str](), Counter[str]()
    for passage in passages(model, text, "counting words"):
        placed = [each for each in placer.place(passage)[0] if each.is_word]
        counts.update(each.word for each in placed)
        as_typed.update(passage.text[each.start : each.end] for each in placed)
    return {
        word: count
        for word, count in as_typed.most_common()
        if counts[model.folding.fold(word)] >= MIN_COUNT
    }
