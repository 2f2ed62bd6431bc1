"""What Python callers hand to a job: content in memory, numpy's values and wrong types."""

import numpy as np
import pytest

import crfseg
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
