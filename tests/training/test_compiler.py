"""The compiled model against CRFsuite's own, and the chain against brute force."""

import itertools
import math
import random

import numpy as np
import pycrfsuite
import pytest

import crfseg
from crfseg.corpus.formats import read_corpus
from crfseg.crf.gram_codec import compress_grams, decompress_grams
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSettings, load_features
from crfseg.lattice.decoding import ScoredText
from crfseg.lattice.labels import LABELS, UNITS_PER_NAT, label_ids
from crfseg.lattice.model import Lattice
from crfseg.models import load_model
from crfseg.text.dictionary import word_set
from crfseg.text.gaps import CUT, FREE, JOIN
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.word_markers import HardWords
from crfseg.training.calibration import refit
from crfseg.training.crfsuite import item_sequences
from crfseg.training.float_model import FloatModel

TEMPLATES = {
    "baseline": None,
    "window": "char(0) at -2..2\nchar(0,1) at -2..1\nchar(0,1,2) at -2..0",
    "narrow": "char(0)\nchar(-1,0)",
    "wide": "char(0) at -8..8\nchar(0,1) at -3..2\nchar(0,1,2) at -3..1\nchar(-8,8)",
    "holes": "U0:%x[0,0]\nU1:%x[-1,0]/%x[1,0]\nclass(0,1,2) at -1\nsame(0,3)\nsame(0,1,2)",
    "long": "char(0)\nchar(0,1,2,3) at -4..1\nchar(-4,-2,0,2,4)",
}


def path_score(lattice, cuts):
    bits = cuts.astype(int)
    steps = lattice.transitions[4 * bits[:-2] + 2 * bits[1:-1] + bits[2:]]
    return int(
        lattice.scores[::2] @ bits[:-1]
        + lattice.scores[1::2] @ (bits[:-1] & bits[1:])
        + steps.sum()
    )


def random_cuts(rng, length):
    return np.array([True, *(rng.random() < 0.6 for _ in range(length - 1)), True])


@pytest.mark.parametrize("with_lexicon", [False, True])
@pytest.mark.parametrize("name", TEMPLATES)
def test_score_differences_equal_crfsuites(name, with_lexicon, sample_corpus, tmp_path):
    options = {}
    if TEMPLATES[name]:
        options["templates"] = tmp_path / "templates"
        options["templates"].write_text(TEMPLATES[name])
    rng = random.Random(0)
    unseen = ["".join(words) for words in read_corpus(sample_corpus.with_name("test.txt"))]
    if with_lexicon:
        seen = ["".join(words) for words in read_corpus(sample_corpus)]
        words = {text[at : at + rng.randint(1, 8)] for text in seen + unseen for at in (0, 3, 5)}
        options["lexicon"] = tmp_path / "lexicon"
        options["lexicon"].write_text("\n".join(sorted(words)), "utf-8")
    crfseg.train(
        sample_corpus,
        tmp_path / "model",
        algo="lbfgs",
        params={"max_iterations": 15},
        crfsuite_model=tmp_path / "plain",
        **options,
    )
    model = load_model(tmp_path / "model")
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "plain"))
    texts = [*unseen, "我", "哈哈哈哈１２３abc", "".join(unseen[:20])]

    # The decoder skips the rows that reach no open gap, which must change nothing.
    for text, lattice in zip(texts * 5, model.lattices(texts * 5), strict=True):
        starts = rng.choices(range(len(text)), k=len(text))
        fixed = HardWords(word_set([text[at : at + rng.randint(1, 6)] for at in starts]))
        best = lattice.best(MarkerChain([fixed]).gaps(text))
        assert np.array_equal(MarkerChain([fixed, model.decoder]).gaps(text) == CUT, best)

    ours, theirs = [], []
    items = item_sequences(Extraction(load_features(FeatureSettings(**options)), texts))
    for text, lattice, sequence in zip(texts, model.lattices(texts), items, strict=True):
        tagger.set(sequence)
        best = lattice.best()
        for _ in range(10):
            other = best.copy()
            at = rng.randrange(len(text))
            other[at + 1 : -1][:4] = [rng.random() < 0.5 for _ in other[at + 1 : -1][:4]]
            logs = [
                math.log(tagger.probability([LABELS[i] for i in label_ids(cuts)]))
                for cuts in (best, other)
            ]
            theirs.append(logs[0] - logs[1])
            ours.append(path_score(lattice, best) - path_score(lattice, other))
    ours, theirs = np.array(ours), np.array(theirs)
    temperature = ours @ theirs / (theirs @ theirs)
    errors = np.abs(ours - temperature * theirs) / model.step
    # Each of up to hundreds of lanes is off by at most half a step, and the errors mostly cancel.
    assert errors.max() < 16
    assert errors.mean() < 2.5
    assert np.abs(ours).mean() / model.step > 50


@pytest.mark.parametrize("seed", range(60))
def test_the_chain_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    length = int(rng.integers(1, 8))
    lattice = Lattice.from_labels(rng.normal(0, 2, (length, 4)), rng.normal(0, 2, (4, 4)))
    gaps = rng.choice(np.array([FREE, FREE, FREE, CUT, JOIN, 12, -20], np.int8), length + 1)
    hard = np.isin(gaps, [CUT, JOIN])
    paths, scores = [], []
    for inner in itertools.product([False, True], repeat=length - 1):
        cuts = np.array([True, *inner, True])
        if (cuts == (gaps == CUT))[1:-1][hard[1:-1]].all():
            push = np.where(hard, 0, gaps)[1:-1] @ cuts[1:-1].astype(int) / 8
            paths.append(cuts)
            scores.append(path_score(lattice, cuts) / UNITS_PER_NAT + push)
    paths, odds = np.array(paths), np.exp(scores)
    odds /= odds.sum()

    best = lattice.best(gaps)
    assert odds[(paths == best).all(axis=1)] == pytest.approx([odds.max()])
    assert lattice.cut_probabilities(gaps) == pytest.approx(odds @ paths[:, :-1])
    reading = ScoredText("字" * length, gaps, [(0, length, lattice)])
    factors = reading.word_factors(best * np.int8(CUT))
    for start, end in itertools.pairwise(np.flatnonzero(best)):
        has_word = (paths[:, start : end + 1] == best[start : end + 1]).all(axis=1)
        assert factors[start:end].prod(dtype=float) == pytest.approx(odds[has_word].sum())


def test_labels_become_gaps_exactly():
    rng = np.random.default_rng(0)
    emissions, transitions = rng.integers(-9, 9, (6, 4)) / 4, rng.integers(-9, 9, (4, 4)) / 4
    lattice = Lattice.from_labels(emissions, transitions)
    offsets = set()
    for _ in range(40):
        cuts = random_cuts(rng, 6)
        labels = label_ids(cuts)
        total = emissions[range(6), labels].sum() + transitions[labels[:-1], labels[1:]].sum()
        offsets.add(total - path_score(lattice, cuts) / UNITS_PER_NAT)
    assert len(offsets) == 1


@pytest.mark.parametrize("size", [1, 2, 3, 8])
@pytest.mark.parametrize("count", [0, 1, 3000])
def test_spelling_round_trips(size, count):
    rng = np.random.default_rng(size)
    alphabet = np.array([0, 0x10FFFF, *range(0x4E00, 0x4F40)], np.uint32)
    grams = np.unique(alphabet[rng.zipf(1.3, (count, size)) % len(alphabet)], axis=0)
    restored = decompress_grams(compress_grams(grams), size, len(grams))
    assert sorted(restored.tolist()) == grams.tolist()


def test_a_model_unpacks_to_itself(tiny_model):
    model = load_model(tiny_model)
    again = FloatModel.of(model).finish()
    for before, after in zip(model.tables, again.tables, strict=True):
        assert np.array_equal(before.rows, after.rows)


@pytest.mark.corpus
def test_the_decoder_keeps_crfsuites_f_on_pku(data_dir, tmp_path):
    crfseg.train(data_dir / "pku/train.txt", tmp_path / "m", crfsuite_model=tmp_path / "p")
    gold = list(filter(None, read_corpus(data_dir / "icwb2-data/gold/pku_test_gold.utf8")))
    texts = ["".join(words) for words in gold]
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "p"))
    tagged = [
        "".join(
            char + " " * (label in "ES")
            for char, label in zip(text, tagger.tag(items), strict=True)
        )
        for text, items in zip(
            texts, item_sequences(Extraction(load_features(FeatureSettings()), texts)), strict=True
        )
    ]
    ours = crfseg.evaluate(gold, crfseg.Segmenter(tmp_path / "m", rules=False)).f1
    assert ours >= 0.943

    # Without a dev corpus, the temperature is still near the one that a dev corpus would give.
    float_model = FloatModel.of(load_model(tmp_path / "m"))
    fitted = refit(float_model, list(filter(None, read_corpus(data_dir / "pku/dev.txt"))))
    assert 0.65 < np.abs(fitted.transitions).sum() / np.abs(float_model.transitions).sum() < 1.5
    assert ours >= crfseg.score(gold, tagged).f1 - 0.0002
