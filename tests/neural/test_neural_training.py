import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from crfseg import CrfsegError, Segmenter, learn
from crfseg.corpus.formats import read_training_corpus
from crfseg.neural import training
from crfseg.neural.devices import device_errors
from crfseg.neural.model import ensemble
from crfseg.neural.optimiser import Optimiser
from crfseg.neural.stream import Stream, gold_cuts
from crfseg.neural.training import calibrated, word_f1
from crfseg.neural.vocabulary import bigram_keys, look_up
from crfseg.recipes.experiment import experiment
from crfseg.recipes.recipe import read_recipe

SMALL = ["--layers", 1, "--width", 16, "--growth", 8, "--epochs", 2, "--device", "cpu"]


def test_the_command_trains_and_reports(cli, sample_corpus, tmp_path):
    model, dev = tmp_path / "m", sample_corpus.with_name("test.txt")
    result = cli("train-neural", sample_corpus, "--dev", dev, "-o", model, "--members", 2, *SMALL)
    assert result.exit_code == 0
    assert "member 2, epoch 2: loss" in result.stderr
    assert "dev word F" in result.stderr
    assert list(tmp_path.iterdir()) == [model]
    assert "densenet" in cli("info", model).stdout
    assert "Precision" in cli("evaluate", dev, "-m", model).stdout
    assert cli("segment", "-m", model, input="我们学习\n").stdout.replace(" ", "") == "我们学习\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--device", "cuda:99"], "device 'cuda:99' is not available"),
        (["--device", "gpu"], "unknown device 'gpu'"),
        (["--epochs", 0], "epochs cannot be 0"),
        (["--dropout", "nan"], "dropout cannot be nan"),
        (["--seed", -1], "seed cannot be -1"),
        (["--layers", 10**6], "layers cannot be 1000000"),
        (["--arch", "encoder"], "go together"),
        (["--encoder", "x", "--head", "crf"], "head is a setting of the ConvNets"),
        (["--encoder", "./missing"], "./missing: no such folder"),
        (["-r", "missing"], "missing is not a folder of representations"),
        (["-o", "-"], "must be a file"),
        (["--dev", "missing.txt"], "missing.txt"),
    ],
)
def test_bad_options_get_one_line(cli, sample_corpus, tmp_path, options, message):
    result = cli("train-neural", sample_corpus, "-o", tmp_path / "m", *options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_the_corpus_is_never_overwritten(cli, sample_corpus, tmp_path):
    corpus = shutil.copy(sample_corpus, tmp_path)
    assert "would replace" in cli("train-neural", corpus, "-o", corpus, *SMALL).stderr


def test_too_large_a_network_is_refused(train_tiny, monkeypatch):
    monkeypatch.setattr(training, "MAX_WEIGHTS", 1000)
    with pytest.raises(CrfsegError, match="above the limit of 1,000"):
        train_tiny()


def test_unusable_encoders_are_refused(train_tiny, make_encoder, tmp_path):
    for folder, changes, message in [
        (str(tmp_path), {}, "cannot load the encoder"),
        (make_encoder(hidden_act="relu"), {}, "not a plain encoder"),
        (make_encoder(), {"layers": 3}, "has only 2 layers"),
    ]:
        with pytest.raises(CrfsegError, match=message):
            train_tiny(arch="encoder", encoder=folder, **changes)


def test_without_torch_one_line_says_what_to_install(densenet):
    program = "import sys; sys.modules['torch'] = None; from crfseg.cli import main; main()"
    for arguments in (["info", densenet[1]], ["train-neural", "corpus", "-o", "model"]):
        command = [sys.executable, "-c", program, *arguments]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 1
        (line,) = result.stderr.splitlines()
        assert "torch is not installed" in line
        assert "[neural]" in line


@pytest.mark.parametrize("steps_before_the_kill", [7, 47])
def test_a_killed_run_resumes_to_the_same_file(
    train_tiny, sample_corpus, tmp_path, monkeypatch, steps_before_the_kill
):
    steps, step = [], Optimiser.step

    def dying_step(*arguments):
        steps.append(None)
        if len(steps) == steps_before_the_kill:
            raise KeyboardInterrupt
        return step(*arguments)

    def train(output, **changes):
        options = {"checkpoint_seconds": 0, "dev": sample_corpus.with_name("test.txt")}
        settings = {"layers": 1, "epochs": 3, "members": 2, "batch_size": 400} | changes
        return train_tiny(output=tmp_path / output, options=options, **settings)[1]

    monkeypatch.setattr(Optimiser, "step", dying_step)
    with pytest.raises(KeyboardInterrupt):
        train("killed")
    assert [path.name for path in tmp_path.iterdir()] == ["killed.checkpoint"]
    with pytest.raises(CrfsegError, match="other data or settings"):
        train("killed", seed=1)
    resumed = train("killed")
    taken = len(steps)
    assert resumed.read_bytes() == train("whole").read_bytes()
    assert taken == len(steps) - taken + 1
    assert not (tmp_path / "killed.checkpoint").exists()


def interrupt(epoch):
    raise KeyboardInterrupt


def test_a_checkpoint_is_of_one_encoder_and_release(
    train_tiny, make_encoder, tmp_path, monkeypatch
):
    def train(**options):
        options |= {"checkpoint_seconds": 0}
        train_tiny(arch="encoder", encoder=folder, output=tmp_path / "m", options=options)

    folder = make_encoder()
    with pytest.raises(KeyboardInterrupt):
        train(on_progress=interrupt)
    with monkeypatch.context() as patch:
        patch.setattr(training, "__version__", "99")
        with pytest.raises(CrfsegError, match="another crfseg"):
            train()
    shutil.copytree(make_encoder(initializer_range=0.2), folder, dirs_exist_ok=True)
    with pytest.raises(CrfsegError, match="other pretrained weights"):
        train()
    with pytest.raises(CrfsegError, match="would replace"):
        train_tiny(arch="encoder", encoder=folder, output=f"{folder}/model.safetensors")


def test_a_checkpoint_is_of_one_set_of_embeddings(train_tiny, sample_corpus, tmp_path):
    pytest.importorskip("gensim")

    def train(seed, **options):
        learn(sample_corpus, tmp_path / "r", kinds=["vectors"], dimensions=4, epochs=1, seed=seed)
        options |= {"representations": tmp_path / "r", "checkpoint_seconds": 0}
        train_tiny(output=tmp_path / "m", options=options)

    with pytest.raises(KeyboardInterrupt):
        train(0, on_progress=interrupt)
    with pytest.raises(CrfsegError, match="other pretrained weights"):
        train(1)


def test_a_recipe_hashes_an_encoder_s_folder(sample_corpus, tmp_path):
    shutil.copy(sample_corpus, tmp_path / "a.txt")
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('runs = [{ name = "e", kind = "neural", encoder = "b", corpora = "a.txt" }]')
    (tmp_path / "b").mkdir()
    before = read_recipe(recipe).runs["e"].key
    (tmp_path / "b/config.json").write_text("{}")
    assert read_recipe(recipe).runs["e"].key != before


def test_a_second_run_on_one_checkpoint_is_refused(train_tiny, tmp_path):
    meanwhile = {"on_progress": lambda epoch: train_tiny(output=tmp_path / "m")}
    with pytest.raises(CrfsegError, match=r"m\.checkpoint is in use"):
        train_tiny(output=tmp_path / "m", options=meanwhile)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_segments_after_its_parent(densenet):
    program = """
import multiprocessing, sys, torch, crfseg
segmenter = crfseg.Segmenter(sys.argv[1])
torch.set_num_threads(2)
def cut(): return segmenter.cut("我们喜欢学习，今天天气很好。" * 300)
words = cut()
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(cut).get(60) == words
"""
    environment = os.environ | {"CRFSEG_DEVICE": "cpu", "OMP_WAIT_POLICY": "passive"}
    assert (
        subprocess.run([sys.executable, "-c", program, densenet[1]], env=environment).returncode
        == 0
    )


def test_a_full_main_memory_gets_one_line():
    with (
        pytest.raises(CrfsegError, match="out of memory on cpu"),
        device_errors(torch.device("cpu"), ""),
    ):
        torch.empty(1 << 55)


def test_the_best_epoch_is_kept(train_tiny, sentences, tmp_path):
    # Against a dev set that cuts everywhere, learning real words only does harm.
    dev, epochs = tmp_path / "dev.txt", []
    lines = [" ".join("".join(words)) for words in sentences[:60]]
    dev.write_text("\n".join([*lines, "北京 大学"]), "utf-8")
    model, _ = train_tiny(options={"dev": dev, "on_progress": epochs.append})
    best = max(epoch.dev_f1 for epoch in epochs)
    uncalibrated = replace(model, temperature=1.0)  # a temperature moves near ties
    assert word_f1(uncalibrated, read_training_corpus(dev)) == best > epochs[-1].dev_f1


def test_calibration_undoes_a_scaling(densenet, sample_corpus):
    model, gold = densenet[0], read_training_corpus(sample_corpus.with_name("test.txt"))
    halved = [weights | {"exit.weight": weights["exit.weight"] / 2} for weights in model.members]
    found = calibrated(replace(model, members=halved), gold).temperature
    assert found == pytest.approx(model.temperature / 2, rel=0.07)

    stream = Stream.of(list(map("".join, gold)), model.folding, model.device)
    log_odds = model.head.log_odds(model.scores(stream))
    accuracy = ((log_odds > 0) == gold_cuts(gold, model.device)).float().mean()
    assert log_odds.abs().sigmoid().mean().item() == pytest.approx(accuracy.item(), abs=0.03)


def test_without_a_dev_file_a_few_sentences_calibrate(train_tiny, sentences, monkeypatch):
    assert train_tiny(epochs=1)[0].provenance["sentences"] == len(sentences)
    monkeypatch.setattr(training, "HELD_OUT_LEAST", 2)
    model, _ = train_tiny(epochs=2)
    assert model.provenance["sentences"] == len(sentences) - len(sentences[::50])
    assert model.temperature != 1


def test_pretrained_bigrams_stay_frozen(train_tiny, sentences, tmp_path):
    pytest.importorskip("gensim")
    raw = tmp_path / "raw.txt"
    raw.write_text("\n".join(map("".join, sentences * 3)), "utf-8")
    folder = learn([raw], tmp_path / "r", kinds=("vectors",), sizes=(1, 2), dimensions=6, epochs=1)
    model, path = train_tiny(options={"representations": folder.path})
    learnt = folder.vectors(2)
    standard = (learnt.vectors - learnt.vectors.mean(0)) / learnt.vectors.std(0)
    row = look_up(model.vocabulary.bigrams, bigram_keys(*torch.tensor([[ord("我")], [ord("们")]])))
    assert np.allclose(model.vocabulary.frozen[row], standard[learnt.row("我们")], atol=0.01)
    assert "bigrams" not in model.members[0]
    text = "".join(sentences[0])
    assert (Segmenter(path, rules=False).cuts(text) == model.lattices([text])[0].best()).all()
    with pytest.raises(CrfsegError, match="same architecture"):
        ensemble([model, train_tiny(epochs=1)[0]])


def test_a_recipe_trains_ensembles_and_oracles(sample_corpus, tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text("""
        title = "Networks"
        tests.sample.gold = "test.txt"
        [[runs]]
        name = "net{seed}"
        kind = "neural"
        grid = { seed = [0, 1] }
        corpora = ["train.txt"]
        layers = 1
        width = 16
        growth = 8
        epochs = 1
        tests = ["sample"]
        [[runs]]
        name = "mean"
        kind = "ensemble"
        models = ["@net*"]
        dev = "test.txt"
        tests = ["sample"]
        [[runs]]
        name = "oracle"
        kind = "oracle"
        models = ["@net*"]
        tests = ["sample"]
    """)
    runs = experiment(recipe, tmp_path / "out", data=sample_corpus.parent)["runs"]
    f1 = {name: run["scores"]["sample"]["f1"] for name, run in runs.items()}
    assert 1 > f1.pop("oracle") > max(f1.values())
    assert len(f1) == 3


def test_training_in_bfloat16_learns(train_tiny, sentences, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    assert word_f1(train_tiny(head="crf")[0], sentences) > 0.7
