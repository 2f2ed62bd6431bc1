"""The temperature that makes a model's scores log-probabilities.

The online algorithms' scores have no natural scale, yet confidences, soft dictionaries and
quantisation all count in nats.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crfseg.corpus import Corpus
from crfseg.lattice.labels import UNITS_PER_NAT, in_units
from crfseg.lattice.model import Lattice
from crfseg.text.gaps import cuts_between
from crfseg.training.float_model import FloatModel

# The median strength of a gap's score on its own corpus, in CRFsuite's calibrated PKU baseline.
TYPICAL_NATS = 2.85
# Fewer held-out characters than this say less about the temperature than an estimate does.
MIN_DEV_CHARACTERS = 2000
_SAMPLE_CHARACTERS = 50_000
_FACTORS = np.geomspace(1 / 3, 3, 23)


def calibrate(model: FloatModel, corpus: Corpus, dev: Corpus, nats: float) -> FloatModel:
    """Scale a model to a median strength of `nats`, and then to fit `dev` if that is enough."""
    largest = max(float(np.abs(table.rows).max(initial=0)) for table in model.tables)
    if not largest:
        return model
    # Any scale will do at which quantising loses little.
    model = model.scaled(16 / largest)
    scores = np.concatenate([each.scores[::2] for each in _lattices(model, _sample(corpus))])
    strength = float(np.median(np.abs(scores.astype(float)))) / UNITS_PER_NAT
    return refit(model.scaled(nats / max(strength, TYPICAL_NATS / 4)), dev)


def refit(model: FloatModel, dev: Corpus) -> FloatModel:
    """Fit the temperature of a float model that is already within a factor of three."""
    if not is_enough(dev):
        return model
    dev = _sample(dev)
    lattices = _lattices(model, dev)
    return model.scaled(min(_FACTORS, key=lambda factor: _log_loss(lattices, dev, factor)))


def is_enough(dev: Corpus) -> bool:
    """Whether a temperature can be fitted on this corpus."""
    return sum(len(word) for words in dev for word in words) >= MIN_DEV_CHARACTERS


def equal_parts(corpora: Sequence[Corpus]) -> Corpus:
    """A sample to calibrate on, in which a large corpus does not drown a small one."""
    share = _SAMPLE_CHARACTERS // max(len(corpora), 1)
    return [words for corpus in corpora for words in _sample(corpus, share)]


def _lattices(model: FloatModel, sentences: Corpus) -> list[Lattice]:
    return model.finish().lattices(["".join(words) for words in sentences])


def _sample(sentences: Corpus, limit: int = _SAMPLE_CHARACTERS) -> Corpus:
    characters = sum(len(word) for words in sentences for word in words)
    return sentences[:: characters // limit + 1]


def _log_loss(lattices: Sequence[Lattice], gold: Corpus, factor: float) -> float:
    """The log loss of the probabilities of cuts, with all scores times `factor`."""
    scale = factor / UNITS_PER_NAT
    transitions = in_units(lattices[0].transitions * scale).astype(np.int32)
    scaled = (
        replace(it, scores=in_units(it.scores * scale), transitions=transitions) for it in lattices
    )
    probabilities = np.concatenate([lattice.cut_probabilities() for lattice in scaled])
    cuts = cuts_between(word for words in gold for word in words)[:-1]
    return float(-np.log(np.where(cuts, probabilities, 1 - probabilities).clip(1e-9)).sum())
