import random
from pathlib import Path

import pytest

from crfseg import CrfsegError, Segmenter
from crfseg.corpus.formats import read_training_corpus
from crfseg.corpus.reading import ReadOptions
from crfseg.training.adaptation import for_inputs

NAME = "阚灵霄"


@pytest.fixture(scope="module")
def story(sample_corpus):
    rng, sentences = random.Random(0), read_training_corpus(sample_corpus)
    lines = ["".join(words) for words in sentences]
    for words in sentences:
        words[rng.randrange(len(words) - 1)] = rng.choice([NAME, "璇玑门", "玄魄石"])
        lines.append("".join(words))
    return "\n".join(lines)


@pytest.mark.parametrize("options", [[], ["--column", "text"]])
def test_the_command_learns_the_texts_names(cli, story, tiny_model, tmp_path, options):
    source, dictionary = tmp_path / "story.txt", tmp_path / "dict.txt"
    source.write_text(f"text\n{story}\n他在蓝鹀谷里", "utf-8")
    dictionary.write_text("蓝鹀谷里", "utf-8")
    args = "segment", source, "-m", tiny_model, "-u", dictionary, "--strict", *options
    before, after = (cli(*args, *more).stdout.split() for more in ([], ["--adapt"]))
    assert after.count(NAME) > before.count(NAME)
    assert after.count(NAME) > 0.6 * story.count(NAME)
    assert after[-1] == "蓝鹀谷里"
    assert sorted(tmp_path.iterdir()) == [dictionary, source]


def test_a_neural_model_is_refused(sample_corpus):
    pytest.importorskip("torch")
    network = Segmenter(Path(__file__).parents[1] / "fixtures/densenet-format-1.model")
    with pytest.raises(CrfsegError, match="neural model"):
        for_inputs.adapted_to(sample_corpus, network)


def test_large_files_share_what_small_ones_leave(tmp_path, monkeypatch):
    monkeypatch.setattr(for_inputs, "MAX_CHARACTERS", 100)
    for letter, size in {"a": 500, "b": 9, "c": 900}.items():
        (tmp_path / letter).write_text(letter * size)
    text = "".join(for_inputs._starts(list(tmp_path.iterdir()), None, ReadOptions()))
    assert list(map(text.count, "abc")) == [45, 9, 45]
