"""Training a CRF from zero with the online trainer."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from crfseg.corpus import Corpus
from crfseg.corpus.examples import Example
from crfseg.errors import CrfsegError
from crfseg.features.featureset import FeatureSet
from crfseg.features.gram_sets import Column, GramSet, collect_gram_sets
from crfseg.features.sources import Chars
from crfseg.support.progress import progress
from crfseg.text.gaps import CUT, FREE
from crfseg.training.calibration import TYPICAL_NATS
from crfseg.training.compiler import Block, Fit, blank_table, first_lane
from crfseg.training.float_model import FloatModel
from crfseg.training.iteration import Iteration, OnIteration
from crfseg.training.online import DevSet, OnlineTrainer
from crfseg.training.parameters import checked_parameters

# The rows move once a sentence, so a longer line is learnt in pieces of about this size.
_PIECE_CHARACTERS = 500
# A first epoch with fewer wrong gaps than this comes of repeated sentences.
_LEAST_LOSS = 0.04
# The best strength for CRFsuite's passive-aggressive models is lower than AdaGrad's by about so
# many nats, on PKU and MSR from 30 sentences to all.
_CRFSUITE_SHORTFALL = 1.05


def check_features(features: FeatureSet) -> None:
    for template in features.templates:
        if template.source.is_real_valued:
            raise CrfsegError(
                f"adagrad takes features that are present or absent, and {template} has real "
                "values: use its clusters, kmeans, or another `algo`"
            )


def fit_adagrad(
    features: FeatureSet,
    examples: Sequence[Example],
    dev: Corpus,
    params: Mapping[str, Any],
    seed: int,
    on_iteration: OnIteration,
) -> Fit:
    """The weights after the last epoch or, given `dev`, after the one with the best word F."""
    examples = [piece for example in examples for piece in _pieces(example)]
    gram_sets = collect_gram_sets(features, [example.text for example in examples])
    groups = [(number, group) for number, each in enumerate(gram_sets) for group in _adjacent(each)]
    blank = FloatModel(list(map(blank_table, gram_sets)), np.zeros(8, np.float32), features.folding)
    trainer = OnlineTrainer(blank, [_blank_block(*each) for each in groups])
    trainer.set_damping([params["damping"]] * len(groups))
    batch, dev_set = trainer.batch(examples), DevSet(trainer, dev)

    rng, epochs = np.random.default_rng(seed), params["max_iterations"]
    best_f1, best, losses = 0.0, None, []
    for done in progress(range(epochs), desc="training", total=epochs):
        # At the full rate for half of the way, then falling towards zero.
        rate = params["rate"] * min(1, 2 - 2 * done / epochs)
        losses.append(trainer.adagrad_epoch(batch, rate, rng, params["margin"]))
        f1 = dev_set.f1()
        on_iteration(Iteration(done + 1, losses[-1], dev_f1=f1))
        if f1 is not None and f1 >= best_f1:
            best_f1, best = f1, (trainer.weights.copy(), trainer.transitions.copy())
    if best:
        trainer.weights, trainer.transitions = best
    lanes = [
        (column, block.rows[:, first_lane(column.template) - block.start :][:, :3])
        for (_, group), block in zip(groups, trainer.blocks, strict=True)
        for column in group
    ]
    labelled = np.count_nonzero(batch.gaps != FREE) - len(batch)
    return Fit(trainer.float_model, lanes, _nats(losses[0] / labelled, params["margin"]))


def crfsuite_nats(features: FeatureSet, examples: Sequence[Example]) -> float:
    """How sure a model from CRFsuite may be, judged by one quick epoch of AdaGrad."""
    binary = [each for each in features.templates if not each.source.is_real_valued]
    if not binary:
        return TYPICAL_NATS
    params = checked_parameters("adagrad", {"max_iterations": 1})
    pilot = fit_adagrad(
        replace(features, templates=binary), examples, [], params, 0, lambda _: None
    )
    return pilot.nats - _CRFSUITE_SHORTFALL


def _nats(first_loss: float, margin: float) -> float:
    """How sure the model may be, from the share of wrong gaps in its first epoch.

    Each sentence was new then, so that is a held-out error. The curve is fitted to the best
    temperatures on PKU and MSR, from 50 sentences to all, with and without representations.
    """
    nats = 2.2 - 0.8 * math.log(max(first_loss, _LEAST_LOSS))
    return nats * math.pow((1 + margin) / 5, 0.2)


def _adjacent(gram_set: GramSet) -> list[list[Column]]:
    """Groups of templates of one source that lie side by side.

    The cut after one character is the cut before the next, so a group's weights make one row.
    """
    groups: list[list[Column]] = []
    for column in sorted(gram_set.columns, key=_place):
        source, lane = _place(column)
        if not groups or _place(groups[-1][-1]) != (source, lane - 2):
            groups.append([])
        groups[-1].append(column)
    return groups


def _place(column: Column) -> tuple[str, int]:
    return column.template.source_name, first_lane(column.template)


def _blank_block(table: int, group: list[Column]) -> Block:
    template, attributes = group[0].template, group[0].attributes
    rows = np.zeros((len(attributes.names), 2 * len(group) + 1), np.float32)
    ids = None if isinstance(template.source, Chars) else attributes.ids
    return Block(table, first_lane(template), rows, ids)


def _pieces(example: Example) -> Iterator[Example]:
    """The example, split at labelled cuts if it is very long."""
    text, gaps = example
    start = 0
    while start < len(text):
        is_long = len(text) - start > 2 * _PIECE_CHARACTERS
        end = gaps.index(CUT, start + _PIECE_CHARACTERS) if is_long else len(text)
        yield Example(text[start:end], gaps[start : end + 1])
        start = end
