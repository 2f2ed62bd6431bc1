import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import crfseg
from cluster_tools import Representations
from crfseg import CrfsegError
from crfseg.features.featureset import FeatureSettings, load_features
from crfseg.features.representations import best_features, load_sources
from crfseg.learning import learn
from crfseg.recipes.experiment import experiment
from crfseg.text.folding import Folding

# Learnt from data/sample/train.txt. It stands for folders that users hold: never make it again.
STORED = Path(__file__).parents[1] / "fixtures/representations-v1"


def attributes(source, chunk):
    grams = Folding.default().codes(chunk)[None]
    found = load_sources(STORED, Folding.default())[source].attributes(grams)
    values = np.ones(found.ids.shape) if found.values is None else found.values
    pairs = zip(found.ids[0], values[0], strict=True)
    return {found.names[index]: value for index, value in pairs if index >= 0}


def test_a_stored_folder_opens_with_the_same_tables():
    folder = Representations.open(STORED, Folding.default().name)
    tables = folder.vocabulary, folder.statistics, folder.vectors, folder.kmeans, folder.brown
    checksums = [149190661, 2250853514, 786195387, 1524078689, 603291248]
    assert [read(2).checksum() for read in tables] == checksums


@pytest.mark.parametrize(
    ("source", "chunk", "expected"),
    [
        ("kmeans", "我們", {"7"}),
        ("brown", "我们", {"01"}),
        ("brown", "一个", {"10010", "1001"}),
        ("pmi", "我们的", {"gap1<6", "gap2<2"}),
        ("entropy", "的", {"left<6.5", "right<7"}),
        *((source, "龘龘", set()) for source in ("vector", "kmeans", "brown", "pmi", "entropy")),
    ],
)
def test_attributes_of_a_chunk(source, chunk, expected):
    assert set(attributes(source, chunk)) == expected


def test_vectors_are_normalised_and_scaled():
    direction = np.array([0.742003, 0.493515, 0.442368, -0.100918])
    values = list(attributes("vector", "我").values())
    assert values == pytest.approx(direction, abs=1e-5)


def test_the_default_set_follows_the_folder(sample_corpus, tmp_path):
    kinds = {
        template.source_name
        for template in load_features(FeatureSettings(representations=STORED)).templates
    }
    assert kinds == {"char", "same", "kmeans", "brown", "pmi", "entropy"}
    learn(sample_corpus, tmp_path, kinds=("pmi",), sizes=(2,))
    assert best_features(tmp_path) == "baseline+pmi2"
    with pytest.raises(CrfsegError, match="has no brown for 2-character chunks"):
        load_features(FeatureSettings(features="brown2", representations=tmp_path))


@pytest.mark.parametrize("features", ["vectors", "kmeans", "brown", "pmi"])
def test_each_kind_alone_trains_a_model_that_needs_no_folder(features, sample_corpus, tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "folder")
    crfseg.train(sample_corpus, tmp_path / "model", features=features, representations=folder)
    shutil.rmtree(folder)
    assert crfseg.Segmenter(tmp_path / "model").cut("我们的工作")[:2] == ["我们", "的"]


def test_words_seen_only_in_raw_text_are_found(tmp_path):
    random = np.random.default_rng(0)
    characters = [chr(code) for code in range(0xAC00, 0xAC28)]
    words = sorted({"".join(random.choice(characters, 2 + index % 2)) for index in range(120)})
    known, unknown = words[::2], words[1::2]

    def write(name, vocabulary, lines):
        sentences = random.choice(vocabulary, (lines, 8)).tolist()
        (tmp_path / name).write_text("\n".join(map(" ".join, sentences)), "utf-8")
        return tmp_path / name

    corpus, dev = write("train", known, 200), write("dev", unknown, 50)
    folder = learn(write("raw", words, 3000), tmp_path / "folder", kinds=("pmi",)).path
    baseline = crfseg.train(corpus, tmp_path / "model", dev=dev)
    learnt = crfseg.train(corpus, tmp_path / "model", dev=dev, representations=folder)
    assert baseline.dev.f1 < 0.6
    assert learnt.dev.f1 > 0.9


def test_training_refuses_a_damaged_folder(cli, sample_corpus, tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "folder")
    (folder / "kmeans-2.npz").write_bytes(b"PK")
    result = cli("train", sample_corpus, "-r", folder, "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert "kmeans-2.npz is missing or damaged" in result.stderr


def test_a_recipe_learns_and_trains(sample_corpus, tmp_path):
    (tmp_path / "recipe.toml").write_text("""
        title = "Learning"
        tests.own.gold = "test.txt"
        defaults.learn = { raw = ["train.txt"], kinds = ["brown"], sizes = [2] }
        runs = [
            { name = "four", kind = "learn", clusters = 4 },
            { name = "six", kind = "learn", clusters = 6, start = "@four" },
            { name = "t", kind = "learn-stage", representations = "@six", table = "brown", size = 2 },
            { name = "few", kind = "head", corpus = "train.txt", sentences = 99 },
            { name = "m", kind = "crf", corpora = ["@few"], representations = "@six", tests = ["own"] },
        ]
    """)  # noqa: E501
    experiment(tmp_path / "recipe.toml", tmp_path / "out", data=sample_corpus.parent)
    folders = [Representations.open(path) for path in tmp_path.glob("out/store/learn-*/output")]
    assert sorted(len(folder.brown(2).paths) for folder in folders) == [4, 6]
    (head,) = tmp_path.glob("out/store/head-*/output")
    assert len(head.read_bytes().splitlines()) == 99
    results = json.dumps(json.loads((tmp_path / "out/results.json").read_bytes()))
    assert f'"chunks": {len(folders[0].brown(2))}' in results
