import itertools
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

import crfseg
from crfseg import CrfsegError, Segmenter, bundled
from crfseg.entities.recogniser import Recogniser
from crfseg.modelfile import read_model
from crfseg.training.entities import train
from crfseg.training.entities._updates import learn_pass

TEXT = "想买远山牌鞋带盒"
FOUND = [("远山牌", 2, 5, "BRAND"), ("鞋", 5, 6, "ITEM")]


def test_the_kinds_are_the_corpuss_whatever_the_words(shop_model, tiny_model):
    for options in [{}, {"granularity": "coarse"}, {"model": tiny_model}]:
        segmenter = Segmenter(entity_model=shop_model, user_words={"鞋带": "nr"}, **options)
        assert segmenter.entities(TEXT) == FOUND


def test_a_pickle_carries_the_model(shop_model, tmp_path):
    (copy := tmp_path / "copy.model").write_bytes(shop_model.read_bytes())
    stored = pickle.dumps(Segmenter(entity_model=copy))
    copy.unlink()
    assert pickle.loads(stored).entities(TEXT) == FOUND


def test_training_is_repeatable(orders, shop_model, tmp_path):
    result = crfseg.train_entities(orders, tmp_path / "again.model")
    assert (result.sentences, result.entities) == (36, {"BRAND": 36, "ITEM": 36})
    assert (tmp_path / "again.model").read_bytes() == shop_model.read_bytes()


def test_many_kinds_and_texts_of_any_length_are_learnt(tmp_path):
    marks = [chr(0x4E00 + number) for number in range(127)]
    spans = [[2 * n, 2 * n + 1, f"T{n % 127}"] for n in range(127 * 8)]
    records = [
        {"text": "的".join(marks * 8), "entities": spans},
        {"text": "两\n行", "entities": [[0, 3, "T0"]]},
        {"text": "", "entities": []},
    ]
    crfseg.train_entities(records, tmp_path / "m.model")
    found = Segmenter(entity_model=tmp_path / "m.model").entities(records[0]["text"])
    assert [list(entity[1:]) for entity in found] == spans


def test_the_gradient_is_that_of_all_the_paths():
    """Against the sum over every legal sequence of labels, for two kinds."""
    table = np.ones((4, 2, 9), np.float32)
    table[:, 0], table[0, 0], table[:, 1] = np.random.default_rng(0).normal(size=(4, 9)), 0, 1e4
    before, labels = table[1:, 0].copy(), np.array([1, -1, 0], np.int16)

    def marginals(paths):
        total = np.zeros((3, 9))
        for path in paths:
            total[range(3), path] += np.exp(before[range(3), path].sum())
        return total / total[0].sum()

    def is_legal(path):
        return all(
            (a - 1) // 4 == (b - 1) // 4 and b % 4 in (2, 3) if a % 4 in (1, 2) else b % 4 in (0, 1)
            for a, b in itertools.pairwise([0, *path, 0])
        )

    legal = list(filter(is_legal, map(list, itertools.product(range(9), repeat=3))))
    agreeing = [path for path in legal if path[0] == 1 and path[2] == 0]
    features = np.array([[1], [2], [3]], np.int32)
    learn_pass(features, labels, np.array([[0, 3]]), np.float32([100]), table, 0, 1, 0)
    assert np.allclose(table[1:, 0] - before, marginals(agreeing) - marginals(legal), atol=0.003)


def test_a_corpus_past_a_limit_or_without_entities_is_refused(monkeypatch, tmp_path):
    output = tmp_path / "m.model"
    with pytest.raises(CrfsegError, match="marks no entities"):
        crfseg.train_entities(["好 O", "的 O"], output)
    with pytest.raises(CrfsegError, match=r"line 255: past the limit .* 127 types"):
        crfseg.train_entities([f"好 S-{n}\n \n" for n in range(200)], output)
    monkeypatch.setattr(train, "MAX_CHARACTERS", 1)
    with pytest.raises(CrfsegError, match="line 1: past the limit of 1 characters"):
        crfseg.train_entities(["好 B-X", "的 O"], output)
    assert not output.exists()


def test_a_model_of_another_kind_is_refused(tiny_model, shop_model):
    with pytest.raises(CrfsegError, match="not an entity model"):
        Segmenter(entity_model=tiny_model)
    with pytest.raises(CrfsegError, match="where a segmentation model is needed"):
        Segmenter(shop_model)


@pytest.mark.parametrize("is_bundled", [False, True])
def test_a_damaged_model_is_refused_or_runs(shop_model, is_bundled):
    file, rng = read_model(bundled.ENTITIES if is_bundled else shop_model), random.Random(0)
    decider, text, refused = Segmenter().decider, f"{TEXT}，李明在 New York\n" * 60, 0
    for _ in range(40):
        header, arrays = dict(file.header), dict(file.arrays)
        name, damage = rng.choice(sorted(arrays)), rng.randrange(4)
        if damage == 0:
            header[rng.choice(["tags", "kinds", "beam"])] = rng.choice([None, -1, [], ["x"] * 200])
        elif damage == 1:
            arrays[name] = arrays[name][: rng.randrange(4)]
        elif damage == 2:
            arrays[name] = arrays[name][..., :-1].copy()
        else:
            noise = rng.randbytes(arrays[name].nbytes)
            arrays[name] = np.frombuffer(noise, arrays[name].dtype).reshape(arrays[name].shape)
        try:
            found = Recogniser(replace(file, header=header, arrays=arrays)).find(text, decider)
        except CrfsegError:
            refused += 1
        else:
            assert all(text[start:end] == name != "" for name, start, end, _ in found)
    assert 0 < refused < 40
