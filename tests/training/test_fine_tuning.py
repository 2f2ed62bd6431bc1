import json
from pathlib import Path

import numpy as np
import pytest

import crfseg
from crfseg.corpus.examples import Example
from crfseg.corpus.formats import read_training_corpus
from crfseg.models import load_model
from crfseg.text.grams import find
from crfseg.training.base_model import BaseModel
from crfseg.training.float_model import FloatModel
from crfseg.training.online import OnlineTrainer


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def corrected(sample_corpus, tmp_path_factory):
    """The sample in another standard, which joins 了 to the word before it."""
    path = tmp_path_factory.mktemp("corpora") / "corrected.txt"
    path.write_text(sample_corpus.read_text("utf-8").replace(" 了 ", "了 "), "utf-8")
    return path


@pytest.fixture(scope="module")
def tuned(corrected, tiny_model):
    path = corrected.with_name("tuned.model")
    crfseg.train(corrected, path, base=tiny_model)
    return path


@pytest.fixture
def trainer(tiny_model):
    return OnlineTrainer(FloatModel.of(load_model(tiny_model)))


def test_corrections_are_learnt_and_carry_over(tuned, tiny_model, corrected):
    def f1(model):
        return crfseg.evaluate(corrected, crfseg.Segmenter(model)).f1

    assert f1(tiny_model) < 0.98
    assert f1(tuned) > 0.995
    assert "踢了" not in corrected.read_text("utf-8")
    assert "踢了" not in crfseg.Segmenter(tiny_model).cut("他踢了足球。")
    assert "踢了" in crfseg.Segmenter(tuned).cut("他踢了足球。")


def test_the_base_stays_where_the_corpus_is_silent(tiny_model, corrected):
    lines = corrected.read_text("utf-8").splitlines()
    Path("some.txt").write_text("\n".join(line for line in lines if "我" not in line), "utf-8")
    crfseg.train("some.txt", "out", base=tiny_model)
    after = {(t.channel, t.shape): t for t in FloatModel.of(load_model("out")).tables}
    for old in FloatModel.of(load_model(tiny_model)).tables:
        new, silent = after[old.channel, old.shape], (old.grams == ord("我")).any(axis=1)
        assert np.array_equal(new.rows[find(new.keys, old.keys[silent])], old.rows[silent])


def test_provenance_and_words_follow_a_chain_of_bases(cli, tuned, tiny_model, sample_corpus):
    result = cli("train", sample_corpus, "--base", tuned, "--iterations", 2, "-o", "out")
    assert result.exit_code == 0
    info = json.loads(cli("info", "out", "--json").stdout)
    assert info["params"]["max_iterations"] == 2
    assert (info["base"]["file"], info["base"]["base"]["file"]) == ("tuned.model", "tiny.model")
    assert set(load_model("out").words) > set(load_model(tiny_model).words)


def test_dev_is_scored_and_a_run_repeats(corrected, tiny_model):
    lines = corrected.read_text("utf-8").splitlines()
    dev, rest = lines[::5], [line for number, line in enumerate(lines) if number % 5]
    results = [crfseg.train(rest, out, base=tiny_model, dev=dev) for out in "ab"]
    assert results[0].dev.f1 > crfseg.evaluate(dev, tiny_model).f1
    assert Path("a").read_bytes() == Path("b").read_bytes()


def test_a_corpus_of_one_long_line(corrected, tiny_model):
    Path("line.txt").write_text(" ".join(corrected.read_text("utf-8").split()), "utf-8")
    tuned = crfseg.train("line.txt", "out", base=tiny_model, dev=corrected)
    assert tuned.dev.f1 > crfseg.evaluate(corrected, crfseg.Segmenter(tiny_model)).f1
    assert crfseg.train("line.txt", "out", base=tiny_model).sentences == 1


def test_default_names_the_bundled_model():
    assert BaseModel.open("default").file.path.name == "default.model"


@pytest.mark.parametrize(
    "option",
    [
        "--features baseline",
        "--templates t",
        "--representations r",
        "--lexicon l",
        "--algo lbfgs",
        "--max-size 5",
        "--crfsuite-model c",
        "--param c=1",
    ],
)
def test_options_for_a_new_model_are_refused(option, cli, corrected, tiny_model):
    result = cli("train", corrected, "--base", tiny_model, "-o", "out", *option.split())
    assert result.exit_code == 1
    assert result.stderr.startswith(f"Error: {option.split()[0]} ")
    assert not Path("out").exists()


def test_too_little_text_is_refused(tiny_model):
    Path("few.txt").write_text("我们 喜欢 学习 。\n" * 5, "utf-8")
    with pytest.raises(crfseg.CrfsegError, match="too little text to fine-tune on: 35 characters"):
        crfseg.train("few.txt", "out", base=tiny_model)
    assert not Path("out").exists()


def test_the_base_is_never_replaced(corrected, tuned):
    with pytest.raises(crfseg.CrfsegError, match="would replace"):
        crfseg.train(corrected, tuned, base=tuned)


def test_a_right_sentence_changes_nothing(trainer):
    before, rng = trainer.weights.copy(), np.random.default_rng(0)
    assert (
        trainer.pa_epoch(
            trainer.batch([Example.of(["我们", "喜欢", "学习", "。"])]), 0.5, 1, 100, rng
        )
        == 0
    )
    assert np.array_equal(trainer.weights, before)


@pytest.mark.parametrize("repeats", [1, 3])
def test_one_step_is_the_least_that_ends_the_loss(repeats, trainer, tiny_model):
    """With repeats, the same rows are used several times in the sentence."""
    right, wrong = ("我们 喜欢 学习 。 " * repeats).split(), ("我们喜欢 学习 。 " * repeats).split()
    assert crfseg.Segmenter(tiny_model).cut("".join(right)) == right
    batch, rng = trainer.batch([Example.of(wrong)]), np.random.default_rng(0)
    start = trainer.weights.copy()
    assert trainer.pa_epoch(batch, 0, 100, 100, rng) == repeats
    step = trainer.weights - start

    def mistakes(share):
        trainer.weights[:] = start + share * step
        return trainer.count_mistakes(batch)

    assert mistakes(0.8) > 0
    assert mistakes(1.2) == 0


def test_lanes_stay_within_the_limit_and_damped_rows_stay_put(trainer, corrected):
    tables = trainer.float_model.tables
    trainer.set_damping([1 if table.holds_ngrams_of(2) else np.inf for table in tables])
    limit = max(np.abs(table.rows).max() for table in tables)
    batch = trainer.batch(list(map(Example.of, read_training_corpus(corrected))))
    for _ in range(10):
        trainer.pa_epoch(batch, 15, 100, limit, np.random.default_rng(0))
    for old, new in zip(tables, trainer.float_model.tables, strict=True):
        assert np.array_equal(old.rows, new.rows) != old.holds_ngrams_of(2)
    assert max(np.abs(table.rows).max() for table in trainer.float_model.tables) == limit
