"""The temperature that makes a model's scores log-probabilities.

The online algorithms' scores have no natural scale, yet confidences, soft dictionaries and
quantisation all count in nats.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crfseg.crf.compiler import Draft
from crfseg.lattice import UNITS_PER_NAT, Lattice, in_units
from crfseg.text.gaps import cuts_between

Sentences = Sequence[Sequence[str]]

# The median strength of a gap's score in calibrated models of the PKU corpus.
TYPICAL_NATS = 7.0
# Fewer held-out characters than this say less about the temperature than TYPICAL_NATS does.
MIN_DEV_CHARACTERS = 2000
_SAMPLE_CHARACTERS = 50_000
_FACTORS = np.geomspace(1 / 3, 3, 23)


def calibrate(draft: Draft, corpus: Sentences, dev: Sentences = ()) -> Draft:
    """Fit the temperature to held-out sentences or, without any, to what is typical."""
    largest = max(float(np.abs(table.rows).max(initial=0)) for table in draft.tables)
    if not largest:
        return draft
    draft = draft.scaled(16 / largest)  # any scale will do at which quantising loses little
    held_out = _sample(dev)
    has_dev = sum(map(len, map("".join, held_out))) >= MIN_DEV_CHARACTERS
    model = draft.finish()
    lattices = model.lattices(["".join(words) for words in _sample(corpus)])
    strengths = np.abs(np.concatenate([lattice.scores[::2] for lattice in lattices]).astype(float))
    factor = min(TYPICAL_NATS * UNITS_PER_NAT / max(float(np.median(strengths)), 1), 4)
    if has_dev:
        lattices = model.lattices(["".join(words) for words in held_out])
        factor = min(factor * _FACTORS, key=lambda each: _surprise(lattices, held_out, each))
    return draft.scaled(factor)


def _sample(sentences: Sentences) -> Sentences:
    characters = sum(len(word) for words in sentences for word in words)
    return sentences[:: characters // _SAMPLE_CHARACTERS + 1]


def _surprise(lattices: Sequence[Lattice], gold: Sentences, factor: float) -> float:
    """The log loss of the probabilities of cuts, with all scores times `factor`."""
    scale = factor / UNITS_PER_NAT
    transitions = in_units(lattices[0].transitions * scale).astype(np.int32)
    scaled = (
        replace(it, scores=in_units(it.scores * scale), transitions=transitions) for it in lattices
    )
    probabilities = np.concatenate([lattice.cut_probabilities() for lattice in scaled])
    cuts = cuts_between(word for words in gold for word in words)[:-1]
    return float(-np.log(np.where(cuts, probabilities, 1 - probabilities).clip(1e-9)).sum())
