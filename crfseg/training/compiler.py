"""Collapses the weights of attributes into one row for each n-gram."""

import numpy as np
from numpy.typing import NDArray

from crfseg.crf.tables import Table
from crfseg.features.extraction import Column, Extraction, GramSet
from crfseg.lattice.labels import label_lanes, legal_transitions
from crfseg.text.folding import Folding
from crfseg.training.crfsuite import Weights
from crfseg.training.float_model import FloatModel


def compile_weights(extraction: Extraction, weights: Weights, folding: Folding) -> FloatModel:
    """Any two segmentations differ by as much in the result as they do under the weights."""
    lanes = label_lanes(weights.attributes).astype(np.float32)
    tables = [_compile_table(gram_set, lanes) for gram_set in extraction.gram_sets]
    return FloatModel(tables, legal_transitions(weights.transitions).astype(np.float32), folding)


def _compile_table(gram_set: GramSet, lanes: NDArray[np.float32]) -> Table:
    # A template that reads from offset -2 speaks of the character two after its n-gram's start.
    firsts = [-2 * column.template.offsets[0] for column in gram_set.columns]
    start = min(firsts)
    rows = np.zeros((len(gram_set.grams), max(firsts) - start + 3), np.float32)
    for first, column in zip(firsts, gram_set.columns, strict=True):
        rows[:, first - start : first - start + 3] += _sum_attributes(column, lanes)
    return Table(
        gram_set.channel, gram_set.shape, start, gram_set.grams, rows, gram_set.frequencies
    )


def _sum_attributes(column: Column, lanes: NDArray[np.float32]) -> NDArray[np.float32]:
    attributes = column.attributes
    own = lanes[column.first_id : column.first_id + len(attributes.names)]
    own = np.concatenate([own, np.zeros((1, 3), np.float32)])  # what id -1 finds
    total = np.zeros((len(attributes.ids), 3), np.float32)
    for k, ids in enumerate(attributes.ids.T):
        total += own[ids] if attributes.values is None else own[ids] * attributes.values[:, [k]]
    return total
