"""Finding the words of a text that a model does not know."""

from collections import Counter, defaultdict

import numpy as np

from crfseg.adaptation.candidates import MIN_COUNT, find_candidates, folded_words
from crfseg.adaptation.judge import Judge
from crfseg.adaptation.passage import passages
from crfseg.adaptation.placement import Placer
from crfseg.crf.model import CrfModel

# Verdicts below this many nats are not even recorded, or memory would fill with plain phrases.
_HOPELESS = -3.0


def find_words(text: str, model: CrfModel, judge: Judge) -> dict[str, int]:
    """Each new word as the text spells it, with its count, the commonest first."""
    known = folded_words(model)
    verdicts = defaultdict[str, float](float)
    for passage in passages(model, text, "finding words"):
        for candidates in find_candidates(passage, model, known):
            odds = judge.log_odds(candidates.evidence)
            votes = odds * np.bincount(candidates.owners)
            for k in np.flatnonzero(candidates.are_new & (odds > _HOPELESS)):
                verdicts[candidates.words[k]] += float(votes[k])
    likely = [word for word, verdict in verdicts.items() if verdict > 0]

    # A piece of a longer word looks likely too, but is left with no occurrences of its own.
    placer = Placer(sorted(likely, key=verdicts.__getitem__, reverse=True), model.folding)
    counts, spellings = Counter[str](), Counter[str]()
    for passage in passages(model, text, "counting words"):
        placed = [each for each in placer.place(passage)[0] if each.is_word]
        counts.update(each.word for each in placed)
        spellings.update(passage.text[each.start : each.end] for each in placed)
    return {
        word: count
        for word, count in spellings.most_common()
        if counts[model.folding.fold(word)] >= MIN_COUNT
    }
