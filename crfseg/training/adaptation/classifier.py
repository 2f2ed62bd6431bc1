"""The network that tells words from phrases. data/word-classifier/make.py fits it."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from crfseg import bundled
from crfseg.mlp import Mlp
from crfseg.modelfile import read_model
from crfseg.training.adaptation.candidates import Floats

# The network learnt from labels given one sentence at a time, which split many a name that a whole
# chapter makes plain. So repetition earns this many nats more for each e-fold of the count.
_REPETITION = 0.7


def log_odds(features: Mapping[str, Floats]) -> Floats:
    """The log-odds that each candidate is a word."""
    inputs = np.stack(list(features.values()), axis=1, dtype=np.float32)
    bound = np.exp(np.maximum(features["head bound"], features["tail bound"]))
    free = 1 - np.maximum(features["left neighbour"], features["right neighbour"]) ** 2
    repetition: Floats = _REPETITION * (features["count"] - 1) * bound * free
    return repetition + _network(tuple(features)).score(inputs)


@cache
def _network(features: tuple[str, ...]) -> Mlp:
    return Mlp.from_file(read_model(bundled.WORD_CLASSIFIER), "features", features)
