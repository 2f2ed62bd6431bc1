"""What Python callers hand to a job: content in memory, numpy's values and wrong types."""

import json
import re

import numpy as np
import pytest

import crfseg
from crfseg import CrfsegError
from crfseg.evaluation.page import write_page
from crfseg.models import describe_model
from crfseg.training.train import TrainSettings


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_numpy_s_numbers_are_numbers():
    params = {"c": np.float32(0.5)}
    settings = TrainSettings("a", "b", seed=np.int64(3), iterations=np.uint8(2), params=params)
    assert (settings.seed, settings.given_params) == (3, {"c": 0.5, "max_iterations": 2})
    assert type(settings.seed) is int


@pytest.mark.parametrize(
    ("name", "value"),
    [("output", None), ("output", 1), ("base", ["default"]), ("templates", ["char(0)"])],
)
def test_a_wrong_type_is_named_with_its_option(name, value):
    with pytest.raises(TypeError, match=f"`{name}`, not {type(value).__name__}"):
        crfseg.train(**{"corpora": "corpus.txt", "output": "out", name: value})


def test_a_corpus_may_be_an_array(sample_corpus):
    lines = sample_corpus.read_text("utf-8").splitlines()
    result = crfseg.train(np.array(lines), "out", lexicon=np.array(["学习", "城市"]), iterations=1)
    assert result.sentences == len(lines)
    assert describe_model("out")["corpora"] == "in memory"


def test_an_output_to_compare_may_be_in_memory():
    comparison = crfseg.compare(["我们 喜欢 学习"], outputs={"mine": [["我们", "喜欢学习"]]})
    write_page(comparison, "page.html")
    assert comparison.systems[0].score.correct == 1


def test_a_recipe_learns_from_partial_labels(tmp_path):
    (tmp_path / "partial.txt").write_text("我-们|喜 欢|学-习\n他-们|喜-欢|音 乐\n" * 5, "utf-8")
    run = 'name = "partial"\nkind = "crf"\nalgo = "adagrad"\ncorpora = ["partial.txt"]'
    (tmp_path / "recipe.toml").write_text(f"[[runs]]\n{run}", "utf-8")
    assert list(crfseg.experiment("recipe.toml", "out")["runs"]) == ["partial"]


def test_an_open_file_is_not_replaced_by_the_output(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("我们 喜欢 学习\n", "utf-8")
    with corpus.open(encoding="utf-8") as lines, pytest.raises(CrfsegError, match="would replace"):
        crfseg.train(lines, corpus)


def test_learn_takes_text_in_memory(sample_corpus):
    lines = sample_corpus.read_text("utf-8").splitlines()
    of_file = crfseg.learn(sample_corpus, "file", kinds=["pmi"], sizes=range(1, 3))
    of_lines = crfseg.learn(iter(lines), "lines", kinds=["pmi"], sizes=np.array([1, 2]))
    assert of_lines.characters == of_file.characters > 0
    assert of_lines.stages["pmi-2"].chunks == of_file.stages["pmi-2"].chunks > 0


def test_no_corpus_gives_no_empty_file_of_features():
    with pytest.raises(CrfsegError, match="no corpus"):
        crfseg.extract_features([], "features.txt")


def test_the_list_of_commands_cuts_no_summary_short(cli):
    assert not re.search(r"\w\.\.\.$", cli("--help").stdout, re.MULTILINE)


def test_a_recipe_adapts_to_words_alone(tiny_model, tmp_path):
    (tmp_path / "words.txt").write_text("阚灵霄\n", "utf-8")
    run = f"name = 'a'\nkind = 'adapt'\nmodel = '{tiny_model}'\nwords = 'words.txt'"
    (tmp_path / "recipe.toml").write_text(f"[[runs]]\n{run}", "utf-8")
    crfseg.experiment("recipe.toml", "out")
    (model,) = tmp_path.glob("out/store/adapt-*/output")
    assert crfseg.Segmenter(model).cut("阚灵霄") == ["阚灵霄"]


def test_a_model_may_be_kept_beside_its_representations(sample_corpus):
    options = {"representations": crfseg.learn(sample_corpus, "r", kinds=["pmi"]).path}
    for _ in range(2):
        crfseg.train(sample_corpus, "r/my.model", iterations=1, **options)
    with pytest.raises(CrfsegError, match="would replace"):
        crfseg.train(sample_corpus, "r/pmi-2.npz", **options)


def test_a_vocabulary_may_come_from_standard_input(cli, sample_corpus):
    result = cli("score", sample_corpus, sample_corpus, "-w", "-", "--json", input="我们\n")
    assert 0.9 < json.loads(result.stdout)["oov_rate"] < 1


def test_teach_refuses_to_augment_from_nothing():
    with pytest.raises(CrfsegError, match="`augment` needs"):
        crfseg.teach("text.txt", "out", augment=10)
