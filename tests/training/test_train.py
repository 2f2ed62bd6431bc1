import json
import os
import signal
import subprocess
import sys

import pytest

import crfseg
from crfseg import CrfsegError
from crfseg.models import describe_model
from crfseg.training.parameters import ALGORITHMS, checked_parameters


@pytest.mark.parametrize("algo", ALGORITHMS)
def test_every_algorithm_learns(algo, sample_corpus, tmp_path):
    iterations = []
    dev = sample_corpus.with_name("test.txt")
    result = crfseg.train(
        sample_corpus, tmp_path / "m", algo=algo, dev=dev, on_progress=iterations.append
    )
    assert result.dev.f1 > 0.85
    assert result.dev == crfseg.evaluate(dev, crfseg.Segmenter(tmp_path / "m", rules=False))
    assert [each.number for each in iterations][:2] == [1, 2]
    assert (iterations[-1].dev_accuracy or iterations[-1].dev_f1) > 0.85


@pytest.mark.parametrize("algo", sorted(ALGORITHMS.keys() - {"adagrad"}))
def test_our_parameters_are_crfsuites(algo):
    import pycrfsuite

    ours = {*checked_parameters(algo), *ALGORITHMS[algo]}
    assert ours == set(pycrfsuite.Trainer(algo).params())


def test_the_seed_decides_the_model(sample_corpus, tmp_path):
    rows = []
    for seed in (0, 1, 0):
        crfseg.train(sample_corpus, tmp_path / "m", seed=seed, params={"max_iterations": 2})
        rows.append((tmp_path / "m").read_bytes()[-30_000:])
    assert rows[0] == rows[2] != rows[1]


@pytest.mark.parametrize("corpus", ["我 爱 学习\n", "我们 学习\n"])
def test_a_corpus_without_every_label_still_trains(corpus, tmp_path):
    (tmp_path / "c").write_text(corpus, "utf-8")
    crfseg.train(tmp_path / "c", tmp_path / "m")
    text = corpus.replace(" ", "").strip()
    assert crfseg.Segmenter(tmp_path / "m").cut(text) == corpus.split()


def test_the_command_reports_and_info_describes(cli, sample_corpus, tmp_path):
    dev, model = sample_corpus.with_name("test.txt"), tmp_path / "m"
    result = cli(
        "train", sample_corpus, "-o", model, "--dev", dev, "--iterations", 3, "-p", "c=0.5"
    )
    assert result.stderr.count("dev label accuracy") == 3
    assert "dev word F 9" in result.stderr
    info = json.loads(cli("info", model, "--json").stdout)
    assert (info["kind"], info["corpora"], info["params"]["c"]) == ("crf", ["train.txt"], 0.5)
    assert "char(-2,-1)" in cli("info", model).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.txt", "missing.txt"),
        ("empty.txt", "empty"),
        ("raw.txt", "not segmented"),
        ("{corpus} --dev empty.txt", "empty"),
        ("{corpus} --algo crf", "--algo"),
        ("{corpus} -p c2=1", "pa has no parameter 'c2'"),
        ("{corpus} -p c=-1", "c cannot be"),
        ("{corpus} -p c=nan", "c cannot be"),
        ("{corpus} -p type=3", "type cannot be"),
        ("{corpus} -p feature.minfreq=1e9", "no feature"),
        ("{corpus} --iterations 0", "--iterations cannot be 0"),
        ("{corpus} --features best", "no feature set 'best'"),
        ("{corpus} --templates raw.txt", "raw.txt, line 1"),
        ("{corpus} --lexicon empty.txt", "lexicon is empty"),
        ("{corpus} --max-size 0", "--max-size cannot be 0"),
        ("{corpus} --crfsuite-model no/such/folder", "no/such"),
        ("{corpus} --crfsuite-model out", "would replace"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, cli, sample_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "raw.txt").write_text("我们喜欢学习中文和英文。\n", "utf-8")
    (tmp_path / "out").write_text("earlier")
    result = cli("train", *(a.format(corpus=sample_corpus) for a in arguments.split()), "-o", "out")
    assert result.exit_code != 0
    assert len(result.stderr.splitlines()) == 1
    assert cause in result.stderr
    assert (tmp_path / "out").read_text() == "earlier"


def test_pruning_meets_the_size_and_keeps_what_matters(sample_corpus, tmp_path):
    words = [chr(0x4E00 + a) + chr(0x4E00 + b) for a in range(400) for b in range(400)]
    (tmp_path / "lexicon").write_text(
        "\n".join([*words, *sample_corpus.read_text("utf-8").split()]), "utf-8"
    )
    options = {"lexicon": tmp_path / "lexicon", "dev": sample_corpus.with_name("test.txt")}
    whole = crfseg.train(sample_corpus, tmp_path / "whole", **options)
    pruned = crfseg.train(sample_corpus, tmp_path / "pruned", max_size=1, **options)
    assert 0.9e6 < describe_model(tmp_path / "pruned")["bytes"] <= 1e6
    assert describe_model(tmp_path / "whole")["bytes"] > 2e6
    assert pruned.dev.f1 >= whole.dev.f1 - 0.01


def test_features_too_large_for_memory_are_refused(sample_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("crfseg.training.crfsuite.available_memory", lambda: 1000)
    with pytest.raises(CrfsegError, match=r"need about [\d.]+ GB"):
        crfseg.train(sample_corpus, tmp_path / "m")


@pytest.mark.skipif(os.name != "posix", reason="needs signals and pipes")
def test_ctrl_c_and_a_closed_pipe_end_quietly(sample_corpus, tmp_path):
    command = [sys.executable, "-m", "crfseg"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    endless = ["--dev", sample_corpus, "--iterations", "1000000", "-o", tmp_path / "m"]
    with subprocess.Popen([*command, "train", sample_corpus, *endless], **pipes) as process:
        assert b"iteration 1" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        rest = process.communicate(timeout=60)[1].splitlines()
    assert process.returncode == 130
    assert all(line.startswith(b"iteration") for line in rest if line)
    assert list(tmp_path.iterdir()) == []

    with subprocess.Popen([*command, "extract-features", sample_corpus], **pipes) as process:
        assert process.stdout.readline().startswith(b"B\t")
        process.stdout.close()
        assert process.stderr.read() == b""
