"""Tells words from phrases. data/word-classifier/make.py fits the weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from crfseg.training.adaptation.candidates import Floats

WEIGHTS = Path(__file__).with_name("classifier.npz")
# The network learnt from labels given one sentence at a time, which split many a name that a whole
# chapter makes plain. So repetition earns this many nats more for each e-fold of the count.
_REPETITION = 0.7
# A known word of two characters that is often split is mostly grammar, like 便是, and loses this.
_KNOWN_PAIR = 0.7


@dataclass(frozen=True)
class WordClassifier:
    """A network of one hidden layer over the features called `names`."""

    names: list[str]
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    @cache
    def default(cls) -> "WordClassifier":
        with np.load(WEIGHTS) as stored:
            return cls(**{**stored, "names": stored["names"].tolist()})

    def log_odds(self, features: Mapping[str, Floats]) -> Floats:
        """That each candidate is a word."""
        inputs = np.stack([features[name] for name in self.names], axis=1)
        odds: Floats = (
            np.tanh(inputs @ self.hidden + self.hidden_bias) @ self.output + self.output_bias
        )
        bound = np.exp(np.maximum(features["head bound"], features["tail bound"]))
        free = 1 - np.maximum(features["left neighbour"], features["right neighbour"]) ** 2
        repetition = _REPETITION * (features["count"] - 1) * bound * free
        return odds + np.where(features["known"] * features["pair"], -_KNOWN_PAIR, repetition)
