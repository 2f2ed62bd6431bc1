"""The online trainer against brute force, on whole and partial labels."""

import itertools

import numpy as np
import pytest

from crfseg.corpus.examples import Example
from crfseg.crf.tables import empty_table
from crfseg.text.folding import PAD, Folding, code_points
from crfseg.text.gaps import CUT, FREE, JOIN
from crfseg.text.grams import spell
from crfseg.training.compiler import Block
from crfseg.training.float_model import FloatModel
from crfseg.training.online import OnlineTrainer

ALPHABET = "天地人"


def random_trainer(rng):
    """Characters with rows of their own and shared ones, and bigrams with the padding in them."""

    def weights(*shape):
        return (rng.integers(-48, 48, shape) / 64).astype(np.float32)  # exact in the chain's units

    bigrams = "".join(map("".join, itertools.product(ALPHABET + PAD, repeat=2)))
    tables = [
        empty_table(1).including(code_points(ALPHABET).reshape(-1, 1)).spanning(-4, 7),
        empty_table(2).including(code_points(bigrams).reshape(-1, 2)[:-1]),
    ]
    shared = rng.integers(-1, 2, (len(ALPHABET), 2)).astype(np.int32)
    blocks = [
        Block(0, -2, weights(3, 5)),
        Block(1, 0, weights(15, 5)),
        Block(0, -4, weights(2, 3), shared),
        Block(0, 4, weights(2, 3), shared[:, :1]),
    ]
    return OnlineTrainer(FloatModel(tables, weights(8), Folding.default()), blocks)


def random_example(rng, unknown):
    text = "".join(rng.choice(list(ALPHABET), rng.integers(1, 7)))
    known = (1 - unknown) / 2
    inner = rng.choice([CUT, JOIN, FREE], len(text) - 1, p=[known, known, unknown])
    return Example(text, np.array([CUT, *inner, CUT], np.int8).tobytes())


def every_path(model, example):
    """The score of each segmentation, and how many labels it goes against."""
    length, padded = len(example.text), PAD * 2 + example.text + PAD * 2
    sums = np.zeros(2 * length + 40)
    for table in model.tables:
        rows = dict(zip(spell(table.grams), table.rows, strict=True))
        for place in range(-2, length + 1):
            row = rows.get(padded[place + 2 :][: len(table.shape)], [])
            sums[20 + 2 * place + table.start :][: len(row)] += row
    cuts = np.array([[1, *inner, 1] for inner in itertools.product([0, 1], repeat=length - 1)])
    scores = cuts[:, :-1] @ sums[20:-20:2] + (cuts[:, :-1] & cuts[:, 1:]) @ sums[21:-20:2]
    scores += model.transitions[4 * cuts[:, :-2] + 2 * cuts[:, 1:-1] + cuts[:, 2:]].sum(axis=1)
    labels = np.frombuffer(example.gaps, np.int8)
    return scores, ((labels != FREE) & ((labels == CUT) != cuts)).sum(axis=1)


def log_likelihood(model, example, margin):
    scores, wrong = every_path(model, example)
    return np.logaddexp.reduce(scores[wrong == 0]) - np.logaddexp.reduce(scores + margin * wrong)


@pytest.mark.parametrize(("unknown", "margin"), [(0, 0), (0, 2), (0.5, 0), (0.5, 2), (1, 0)])
@pytest.mark.parametrize("seed", range(5))
def test_a_step_follows_the_gradient_of_the_likelihood(seed, unknown, margin):
    rng = np.random.default_rng(seed)
    trainer, example = random_trainer(rng), random_example(rng, unknown)
    trainer.set_damping([2.0**20] * 4)  # so that the step hardly depends on the gradient's size

    def slopes(values):
        found = np.zeros(len(values))
        for k in np.flatnonzero(np.abs(values) < 1):
            for sign in (1, -1):
                values[k] += sign / 128
                found[k] += sign * 64 * log_likelihood(trainer.float_model, example, margin)
                values[k] -= sign / 128
        return found

    gradient, of_transitions = slopes(trainer.weights), slopes(trainer.transitions)
    weights, transitions = trainer.weights.copy(), trainer.transitions.copy()
    trainer.adagrad_epoch(trainer.batch([example]), 2.0**10, rng, margin)
    is_weight = weights < 1
    assert (trainer.weights - weights)[is_weight] == pytest.approx(gradient[is_weight], abs=0.01)
    rate = 2.0**10 * 1e-3 / len(example.text) ** 0.5
    assert (trainer.transitions - transitions) / rate == pytest.approx(of_transitions, abs=0.01)


@pytest.mark.parametrize("seed", range(40))
def test_passive_aggressive_steps_meet_the_labels_and_nothing_else(seed):
    rng = np.random.default_rng(seed)
    trainer, example = random_trainer(rng), random_example(rng, 0.5)
    batch, start = trainer.batch([example]), trainer.weights.copy()
    scores, wrong = every_path(trainer.float_model, example)
    shortfall = scores.max() - scores[wrong == 0].max()
    trainer.pa_epoch(batch, 0, 100, 100, rng)
    assert np.array_equal(trainer.weights, start) == (shortfall < 0.05)

    for _ in range(100):
        trainer.pa_epoch(batch, 1, 100, 100, rng)
    scores, wrong = every_path(trainer.float_model, example)
    assert (scores + 0.9 * wrong).max() == scores[wrong == 0].max()
    assert trainer.count_mistakes(batch) == 0


def test_examples_make_the_same_batch_in_slices_of_any_size(monkeypatch):
    rng = np.random.default_rng(0)
    trainer = random_trainer(rng)
    examples = [random_example(rng, 0) for _ in range(60)]
    whole = trainer.batch(examples)
    monkeypatch.setattr("crfseg.features.gram_sets._SLICE_CHARACTERS", 50)
    sliced = trainer.batch(examples)
    for name, array in vars(whole).items():
        assert np.array_equal(array, getattr(sliced, name)), name

    for example, gaps in zip(examples, trainer.best_gaps(whole), strict=True):
        scores, wrong = every_path(trainer.float_model, example._replace(gaps=gaps.tobytes()))
        assert scores[wrong == 0] == [scores.max()]


@pytest.mark.parametrize("example", [Example("", b"\x7f"), Example("天地", b"\x7f\x7f")])
def test_labels_that_do_not_fit_their_text_are_refused(example):
    with pytest.raises(ValueError, match="a label for each of its gaps"):
        random_trainer(np.random.default_rng(0)).batch([example])
