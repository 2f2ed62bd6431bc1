"""Weighs the evidence on a candidate. data/make_judge.py fits the weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from crfseg.adaptation.candidates import Floats

WEIGHTS = Path(__file__).with_name("judge.npz")
# The network learnt from labels given one sentence at a time, which split many a name that a whole
# chapter makes plain. So repetition earns this many nats more for each e-fold of the count.
_REPETITION = 0.7
# A known word of two characters that is often split is mostly grammar, like 便是, and loses this.
_KNOWN_PAIR = 0.7


@dataclass(frozen=True)
class Judge:
    """A network of one hidden layer over the evidence called `names`."""

    names: list[str]
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    @cache
    def default(cls) -> "Judge":
        with np.load(WEIGHTS) as stored:
            return cls(**{**stored, "names": stored["names"].tolist()})

    def log_odds(self, evidence: Mapping[str, Floats]) -> Floats:
        """That each candidate is a word."""
        inputs = np.stack([evidence[name] for name in self.names], axis=1)
        odds: Floats = (
            np.tanh(inputs @ self.hidden + self.hidden_bias) @ self.output + self.output_bias
        )
        bound = np.exp(np.maximum(evidence["head bound"], evidence["tail bound"]))
        free = 1 - np.maximum(evidence["left neighbour"], evidence["right neighbour"]) ** 2
        repetition = _REPETITION * (evidence["count"] - 1) * bound * free
        return odds + np.where(evidence["known"] * evidence["pair"], -_KNOWN_PAIR, repetition)
