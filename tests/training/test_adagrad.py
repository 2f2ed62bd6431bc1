"""`train` with the online trainer, from whole and partial labels."""

import random
from pathlib import Path

import numpy as np
import pytest

import crfseg
from crfseg.corpus.examples import Example
from crfseg.corpus.formats import read_training_corpus
from crfseg.features.extraction import Extraction
from crfseg.features.featureset import FeatureSettings, load_features
from crfseg.features.gram_sets import collect_gram_sets
from crfseg.models import load_model
from crfseg.training.adagrad import fit_adagrad
from crfseg.training.calibration import refit
from crfseg.training.float_model import FloatModel
from crfseg.training.parameters import checked_parameters

REPRESENTATIONS = Path(__file__).parents[1] / "fixtures/representations-v1"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def corpus(sample_corpus):
    return read_training_corpus(sample_corpus)


@pytest.fixture(scope="module")
def dev(sample_corpus):
    return read_training_corpus(sample_corpus.with_name("test.txt"))


def write_partial(name, corpus, is_labelled):
    """In KyTea's format. `is_labelled` gets the characters on the two sides of a gap."""
    lines = []
    for words in corpus:
        text, marks = "".join(words), "|".join("-" * (len(word) - 1) for word in words)
        marks = [mark if is_labelled(*text[k : k + 2]) else " " for k, mark in enumerate(marks)]
        lines.append("".join(map("".join, zip(text, [*marks, ""], strict=True))))
    Path(name).write_text("\n".join(lines), "utf-8")
    return Path(name)


def test_the_seed_decides_the_file(corpus):
    for name, seed in {"a": 0, "b": 0, "c": 1}.items():
        crfseg.train(corpus, name, algo="adagrad", seed=seed)
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert Path("a").read_bytes()[-30_000:] != Path("c").read_bytes()[-30_000:]


def test_the_best_epoch_is_kept(corpus, dev):
    """The dev corpus is what the first epoch makes of some text, so later ones score less."""
    crfseg.train(corpus, "first", algo="adagrad", iterations=1)
    first = [crfseg.Segmenter("first", rules=False).cut("".join(words)) for words in dev]
    epochs = []
    result = crfseg.train(corpus, "m", algo="adagrad", dev=first, on_progress=epochs.append)
    assert [epoch.number for epoch in epochs] == list(range(1, 11))
    assert epochs[-1].loss < epochs[0].loss
    assert result.dev.f1 == pytest.approx(epochs[0].dev_f1, abs=0.01)
    assert result.dev.f1 > epochs[-1].dev_f1 + 0.03


@pytest.mark.parametrize(
    "templates",
    [
        "char(0) at -8..8\nchar(0,1) at -3..2\nchar(-8,8)",
        "char(-2)\nchar(0)\nchar(1)\nchar(-1,1)\nclass(0,1,2) at -1..0\nsame(0,3)",
        "char(0)\nlexicon(0,1) at -1..0\nlexicon(0,1,2) at -2..0\nlexicon(0,1,2,3,4,5,6,7)",
        "char(0,1)\nkmeans(0)\nbrown(0,1) at -1..0\npmi(0,1,2) at -2..0\nentropy(0,1) at -2..1",
    ],
)
def test_the_packed_model_cuts_as_the_trainers_rows_did(templates, corpus, dev):
    """Also where the corpus lacks an n-gram that a source knows."""
    Path("templates").write_text(templates)
    settings = FeatureSettings(
        templates="templates",
        representations=REPRESENTATIONS,
        lexicon=[word for words in dev for word in words] if "lexicon" in templates else None,
    )
    features, params = load_features(settings), checked_parameters("adagrad")
    epochs = []
    fit = fit_adagrad(features, list(map(Example.of, corpus)), dev, params, 0, epochs.append)
    best = max(epoch.dev_f1 for epoch in epochs)
    crfseg.train(corpus, "m", algo="adagrad", dev=dev, **settings.changed())
    assert best > 0.75
    assert crfseg.evaluate(dev, crfseg.Segmenter("m", rules=False)).f1 == pytest.approx(
        best, abs=0.01
    )
    assert {str(column.template) for column, _ in fit.lanes} == set(map(str, features.templates))


def test_n_grams_collected_in_slices_are_those_of_the_whole(corpus, monkeypatch):
    monkeypatch.setattr("crfseg.features.gram_sets._SLICE_CHARACTERS", 300)
    features, texts = load_features(FeatureSettings(features="ngrams")), list(map("".join, corpus))
    whole = Extraction(features, texts).gram_sets
    for sliced, expected in zip(collect_gram_sets(features, texts), whole, strict=True):
        assert sliced.grams.tolist() == expected.grams.tolist()
        is_text = (sliced.grams > 2).any(axis=1)  # each slice has padding of its own
        assert sliced.frequencies[is_text] == pytest.approx(expected.frequencies[is_text])


def test_a_corpus_of_one_long_line_learns_as_well(corpus, dev):
    line = [word for words in corpus for word in words]
    assert crfseg.train([line], "m", algo="adagrad", dev=dev).dev.f1 > 0.85


def test_half_of_the_gaps_beat_a_quarter_of_the_sentences(corpus, dev):
    rng = random.Random(0)
    half = write_partial("half", corpus, lambda *_: rng.random() < 0.5)
    scores = [
        crfseg.train(each, "m", algo="adagrad", dev=dev).dev.f1 for each in (half, corpus[::4])
    ]
    assert scores[0] > scores[1]


def test_only_wholly_labelled_words_join_the_vocabulary():
    Path("c").write_text("我-们|喜 欢|学-习\n" * 5, "utf-8")
    crfseg.train("c", "m", algo="adagrad")
    assert load_model("m").words == ["学习", "我们"]


@pytest.mark.parametrize("start", ["adagrad", "base"])
def test_a_few_labelled_gaps_teach_what_whole_sentences_lack(start, corpus, tiny_model):
    joined = [" ".join(words).replace(" 了 ", "了 ").split() for words in corpus]
    partial = write_partial("partial", joined, lambda *sides: "了" in sides)
    whole = [words for words in corpus if "了" not in words]
    Path("whole").write_text("\n".join(map(" ".join, whole)), "utf-8")
    reports = []
    if start == "base":
        crfseg.train(partial, "m", base=tiny_model, dev=joined, on_progress=reports.append)
    else:
        crfseg.train(
            [Path("whole"), partial], "m", algo=start, dev=joined, on_progress=reports.append
        )
    texts = ["".join(words) for words in corpus if "了" in words[:-1]]
    alone = [
        sum("了" in crfseg.Segmenter(m).cut(text) for text in texts) for m in (tiny_model, "m")
    ]
    assert alone[0] > 0.9 * len(texts)
    assert alone[1] < 0.1 * len(texts)
    assert reports[0].number == 1
    assert reports[-1].dev_f1 > 0.9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("partial -p c=1", "adagrad"),
        ("partial --algo lbfgs", "partial, line 1"),
        ("unlabelled --algo adagrad --corpus-format partial", "no gap"),
        ("unlabelled --base {base} --corpus-format partial", "no gap"),
        ("{corpus} --algo adagrad -r {folder} --features vectors1", "vector(0) has real values"),
        ("{corpus} --algo adagrad --crfsuite-model kept", "no --crfsuite-model"),
        ("{corpus} --algo adagrad -p c=1", "it has max_iterations, rate, margin, damping"),
        ("{corpus} --algo adagrad -p margin=16", "margin cannot be"),
        ("{corpus} --top 5", "--top needs --strongest"),
    ],
)
def test_what_cannot_be_learnt_gets_one_line(arguments, cause, cli, sample_corpus, tiny_model):
    Path("partial").write_text("我-们|喜 欢|学-习\n" * 5, "utf-8")
    Path("unlabelled").write_text("我 们 喜 欢 学 习\n" * 200, "utf-8")
    names = {"corpus": sample_corpus, "folder": REPRESENTATIONS, "base": tiny_model}
    result = cli("train", *(each.format(**names) for each in arguments.split()), "-o", "out")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert cause in result.stderr
    assert not Path("out").exists()


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("algo", "sentences"), [("adagrad", 300), ("adagrad", 20_000), ("pa", 300)]
)
def test_the_odds_are_true_without_a_dev_corpus(data_dir, algo, sentences):
    train, dev = (read_training_corpus(data_dir / f"pku/{name}.txt") for name in ("train", "dev"))
    crfseg.train(train[:sentences], "m", algo=algo)
    model = FloatModel.of(load_model("m"))
    wanted = np.abs(refit(model, dev).transitions).sum() / np.abs(model.transitions).sum()
    assert wanted == pytest.approx(1, abs=0.12)


def test_crfsuites_odds_on_a_small_corpus_are_not_too_sure(corpus):
    crfseg.train(corpus[:60], "m", algo="pa")
    model = FloatModel.of(load_model("m"))
    wanted = np.abs(refit(model, corpus[60:]).transitions).sum() / np.abs(model.transitions).sum()
    assert 0.7 < wanted < 1.4


def test_a_model_that_errs_less_on_new_sentences_is_surer(corpus):
    features, params = load_features(FeatureSettings()), checked_parameters("adagrad")
    few, many = (
        fit_adagrad(features, list(map(Example.of, some)), [], params, 0, lambda _: None).nats
        for some in (corpus[:20], corpus)
    )
    assert 2 < few < many < 4
