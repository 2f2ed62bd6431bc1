import pickle
import random
import shutil
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from crfseg import CrfsegError, Segmenter
from crfseg.modelfile import read_model
from crfseg.neural.model import NeuralModel
from crfseg.neural.stream import Stream

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = {
    # Never rewrite these files: they show that models of format 1 still mean the same.
    "densenet-format-1.model": [-6.57, 9.58, -9.84, 9.29, -4.76, 9.22, -7.06, 7.79],
    "encoder-format-1.model": [-4.65, 7.52, -4.98, 6.79, -1.44, 5.76, -2.19, 5.69],
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_model_gives_what_it_always_gave(name):
    model = NeuralModel.from_file(read_model(FIXTURES / name))
    stream = Stream.of(["我们喜欢这个城市。"], model.folding, model.device)
    found = model.head.log_odds(model.scores(stream))[1:-1]
    assert found.tolist() == pytest.approx(STORED[name], abs=0.2)


@pytest.mark.parametrize("kind", ["densenet", "encoder"])
def test_a_network_serves_a_segmenter(kind, request):
    path = request.getfixturevalue(kind)[1]
    segmenter = Segmenter(path, user_words=["们在北"], strict=True)
    text = "我们在北京  看 https://example.com/a?b=1 的新闻。\n好\ud800"
    words = segmenter.cut(text)
    assert {"们在北", "  ", "https://example.com/a?b=1"} <= set(words)
    assert "".join(words) == text
    assert [text[token.start : token.end] for token in segmenter.tokenize(text)] == words
    assert segmenter.cut_batch(["", text, "好"]) == [[], words, ["好"]]
    assert pickle.loads(pickle.dumps(segmenter)).cut(text) == words
    assert all(0 < confidence <= 1 for _, confidence in segmenter.confidences(text))


def test_an_encoders_file_stands_alone(train_tiny, make_encoder):
    folder = make_encoder()
    model, path = train_tiny(arch="encoder", encoder=folder, epochs=1)
    shutil.rmtree(folder)
    assert "".join(Segmenter(path).cut("我们学习" * 50)) == "我们学习" * 50
    assert model.describe()["encoder"] == Path(folder).name


@pytest.mark.parametrize("name", STORED)
def test_a_file_cannot_ask_for_weights_that_it_lacks(name):
    file = read_model(FIXTURES / name)
    assert all(p.is_meta for p in NeuralModel.from_file(file)._skeleton().parameters())
    file.header["shape"] |= {"layers": 128, "width": 64}
    with pytest.raises(CrfsegError, match="damaged model file"):
        NeuralModel.from_file(file)


@pytest.mark.parametrize("name", STORED)
def test_a_mangled_file_is_refused_or_works(name):
    intact, chance = read_model(FIXTURES / name), random.Random(0)
    values = [None, -1, 0, 1, 3, 16384, 2**70, 0.5, float("nan"), "", "crf", "resnet", [], {}, True]
    manglers = [
        lambda a: a.ravel()[:0],
        lambda a: a.ravel()[1:],
        lambda a: np.array(a.T, order="C"),
        lambda a: a.astype(np.float64),
        lambda a: np.flip(a).copy(),
        lambda a: np.zeros_like(a),
        lambda a: np.negative(a),
        lambda a: np.full_like(a, 60000 if a.dtype.kind == "f" else 255),
        lambda a: np.full_like(a, np.nan if a.dtype.kind == "f" else 1),
    ]
    worked = 0
    for _ in range(150):
        header, arrays = deepcopy(intact.header), dict(intact.arrays)
        if chance.random() < 0.4:
            part = chance.choice([header, header["shape"]])
            part[chance.choice(list(part))] = chance.choice(values)
        else:
            key = chance.choice(list(arrays))
            arrays[key] = np.asarray(chance.choice(manglers)(arrays[key]))
        with suppress(CrfsegError):
            model = NeuralModel.from_file(replace(intact, header=header, arrays=arrays))
            assert [len(each.best()) for each in model.lattices(["我们学习", "好"])] == [5, 2]
            assert model.describe()["members"] >= 1
            worked += 1
    assert 0 < worked < 100
