"""Scoring a model by itself, without rules or dictionaries, as training reports it."""

from collections.abc import Sequence

from crfseg.lattice.model import Model
from crfseg.scoring.scores import Score, score
from crfseg.text.gaps import words_between


def held_out_score(model: Model, gold: Sequence[Sequence[str]]) -> Score | None:
    """A model's score on held-out sentences, or None if there are none."""
    texts = list(map("".join, gold))
    cuts = (lattice.best() for lattice in model.lattices(texts))
    return score(gold, map(words_between, texts, cuts)) if gold else None
