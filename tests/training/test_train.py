import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import crfseg
from crfseg import CrfsegError
from crfseg.features.featureset import FeatureSettings, load_features
from crfseg.features.sets import SETS
from crfseg.models import describe_model
from crfseg.training.crfsuite_file import read_whole
from crfseg.training.parameters import ALGORITHMS, checked_parameters

REPRESENTATIONS = Path(__file__).parents[1] / "fixtures/representations-v1"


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


@pytest.mark.parametrize("algo", ["pa", "adagrad"])
def test_the_seed_decides_the_model(algo, sample_corpus, tmp_path):
    rows = []
    for seed in (0, 1, 0):
        crfseg.train(sample_corpus, tmp_path / "m", algo=algo, seed=seed, iterations=2)
        rows.append((tmp_path / "m").read_bytes()[-30_000:])
    assert rows[0] == rows[2] != rows[1]


@pytest.mark.parametrize(
    ("options", "algo"),
    [
        ({}, "adagrad"),
        ({"params": {"rate": 1, "max_iterations": 2}}, "adagrad"),
        ({"representations": REPRESENTATIONS, "features": "ngrams+kmeans1"}, "adagrad"),
        ({"representations": REPRESENTATIONS, "features": "ngrams+vectors1"}, "pa"),
        ({"params": {"c": 0.5}}, "pa"),
        ({"crfsuite_model": "kept"}, "pa"),
    ],
)
def test_what_only_crfsuite_has_selects_pa(options, algo, sample_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    crfseg.train(sample_corpus, "m", iterations=2, **options)
    assert describe_model("m")["algo"] == algo


@pytest.mark.parametrize("algo", ["pa", "adagrad"])
@pytest.mark.parametrize("corpus", ["我 爱 学习\n", "我们 学习\n"])
def test_a_corpus_without_every_label_still_trains(algo, corpus, tmp_path):
    (tmp_path / "c").write_text(corpus, "utf-8")
    crfseg.train(tmp_path / "c", tmp_path / "m", algo=algo)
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
        crfseg.train(sample_corpus, tmp_path / "m", algo="pa")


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


def test_a_line_search_is_named_in_any_case():
    assert checked_parameters("lbfgs", {"linesearch": "morethuente"})["linesearch"] == "MoreThuente"


def test_a_loss_that_is_no_number_is_divergence(sample_corpus, tmp_path):
    with pytest.raises(CrfsegError, match="diverged"):
        crfseg.train(sample_corpus, tmp_path / "m", algo="l2sgd", params={"calibration.eta": 1e9})


def test_the_memories_of_lbfgs_count_in_the_estimate(sample_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("crfseg.training.crfsuite.available_memory", lambda: 20e6)
    options = {"algo": "lbfgs", "iterations": 1}
    crfseg.train(sample_corpus, tmp_path / "m", **options)
    with pytest.raises(CrfsegError, match="of memory"):
        crfseg.train(sample_corpus, tmp_path / "m", params={"num_memories": 100}, **options)


def test_trainings_on_threads_repeat(sample_corpus, tmp_path):
    def train(name):
        pause = lambda _: time.sleep(0.05)  # noqa: E731 (lets the other thread run)
        crfseg.train(sample_corpus, tmp_path / name, algo="pa", iterations=5, on_progress=pause)
        return (tmp_path / name).read_bytes()

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(train, "ab")) == {train("c")}


def test_a_crfsuite_file_with_a_part_missing_is_refused(sample_corpus, tmp_path):
    kept = tmp_path / "kept"
    crfseg.train(sample_corpus, tmp_path / "m", iterations=1, crfsuite_model=kept)
    whole = kept.read_bytes()
    assert read_whole(kept) == whole
    parts = [whole.rindex(name) for name in (b"FEAT", b"CQDB", b"LFRF", b"AFRF")]
    holed = [whole[:at] + bytes(12) + whole[at + 12 :] for at in parts]
    for damaged in [b"", whole[:40], whole[:-4], *holed]:
        kept.write_bytes(damaged)
        with pytest.raises(CrfsegError, match="could not write its model"):
            read_whole(kept)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_inside_crfsuite_gives_one_line(sample_corpus, tmp_path):
    import resource

    options = {"iterations": 1, "crfsuite_model": tmp_path / "kept"}
    crfseg.train(sample_corpus, tmp_path / "m", **options)
    whole, limits = (tmp_path / "kept").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for share in (0.5, 0.9, 0.99):
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(len(whole) * share), limits[1]))
        try:
            with pytest.raises(CrfsegError, match=r"temporary folder .*: File too large"):
                crfseg.train(sample_corpus, tmp_path / "m", **options)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (tmp_path / "kept").read_bytes() == whole


def test_a_chinese_temporary_folder_under_a_gbk_locale(sample_corpus, tmp_path):
    locale = ["localedef", "-i", "zh_CN", "-f", "GBK", tmp_path / "zh_CN.GBK"]
    if not shutil.which("localedef") or subprocess.run(locale, capture_output=True).returncode:
        pytest.skip("no GBK locale can be made")
    folder = tmp_path / os.fsdecode("张三".encode("gbk"))
    folder.mkdir()
    settings = {"LOCPATH": tmp_path, "LC_ALL": "zh_CN.GBK", "PYTHONUTF8": "0", "TMPDIR": folder}
    command = [sys.executable, "-m", "crfseg", "train", sample_corpus, "-o", tmp_path / "m"]
    subprocess.run([*command, "--algo=pa", "--iterations=1"], env=os.environ | settings, check=True)
    assert describe_model(tmp_path / "m")["sentences"] > 0


@pytest.mark.parametrize("algo", ["pa", "adagrad"])
def test_the_strongest_features_are_listed_by_template(algo, sample_corpus, tmp_path):
    options = {"features": "ngrams", "strongest": tmp_path / "list", "top": 5}
    crfseg.train(sample_corpus, tmp_path / "m", algo=algo, **options)
    header, *rows = (row.split("\t") for row in (tmp_path / "list").read_text("utf-8").splitlines())
    assert header == ["feature", "favours", "B", "I", "E", "S"]
    assert set(Counter(row[0].partition("=")[0] for row in rows).values()) == {5}
    assert len(rows) == 9 * 5
    own = [row for row in rows if row[0].startswith("char(0)=")]
    spreads = [max(map(float, row[2:])) - min(map(float, row[2:])) for row in own]
    assert spreads == sorted(spreads, reverse=True)
    assert ["char(0)=的", "S"] in [row[:2] for row in own]


def test_the_help_lists_every_feature_set_and_a_template_that_works(cli, tmp_path):
    shown = cli("train", "--help").stdout
    assert all(f"\n    {name.rstrip('123')} " in shown for name in SETS)
    (tmp_path / "t").write_text(shown.partition("This is baseline:")[2])
    templates = [
        list(map(str, load_features(settings).templates))
        for settings in (FeatureSettings(templates=tmp_path / "t"), FeatureSettings())
    ]
    assert templates[0] == templates[1]
