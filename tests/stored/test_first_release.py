"""What users stored with the first release opens, and gives what it gave then."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

from crfseg import Segmenter

STORED = Path(__file__).parents[1] / "fixtures/stored-v1"
RESULTS = json.loads((STORED / "results.json").read_bytes())
TEXTS = RESULTS["texts"]


def load(name):
    return pickle.loads((STORED / name).read_bytes())


def spacy_tokenizer():
    from crfseg.integrations.spacy import blank

    tokenizer = blank().tokenizer.from_bytes((STORED / "spacy-default.bytes").read_bytes())
    return lambda text: [token.text for token in tokenizer(text)]


@pytest.mark.parametrize(
    ("open_cut", "expected"),
    [
        (lambda: load("own.pickle").cut, "own"),
        (lambda: pickle.loads(pickle.dumps(load("own.pickle"))).cut, "own"),
        (lambda: load("sklearn.pickle"), "sklearn"),
        (lambda: Segmenter(STORED / "adapted.model").cut, "adapted"),
    ],
)
def test_what_carries_its_model_keeps_its_results(open_cut, expected):
    assert list(map(open_cut(), TEXTS)) == RESULTS[expected]


@pytest.mark.parametrize(
    "open_cut", [lambda: load("default.pickle").cut, lambda: load("jieba.pickle"), spacy_tokenizer]
)
def test_what_names_the_default_model_keeps_its_words(open_cut):
    cut = open_cut()
    assert "青禾农场" in cut(TEXTS[0])
    assert cut("完美的") == ["完", "美的"]
    assert "喜欢" not in cut("我们喜欢学习")


def test_an_unused_jieba_tokenizer_opens():
    assert load("jieba-unused.pickle").lcut("我们喜欢学习") == ["我们", "喜欢", "学习"]


def test_a_spacy_pipeline_keeps_its_results():
    nlp = pytest.importorskip("spacy").load(STORED / "spacy")
    expected = [[word for word in words if word != " "] for words in RESULTS["own"]]
    assert [[token.text for token in nlp(text)] for text in TEXTS] == expected


@pytest.mark.parametrize(
    ("query", "found"), [("青禾农场", 0), ("美的", 1), ('"今天去璇玑门"', 2), ("这个城市", 3)]
)
def test_a_whoosh_index_is_searched_as_before(query, found):
    index = pytest.importorskip("whoosh.index").open_dir(STORED / "whoosh", readonly=True)
    parser = pytest.importorskip("whoosh.qparser").QueryParser("text", index.schema)
    with index.searcher() as searcher:
        assert [hit["text"] for hit in searcher.search(parser.parse(query))] == [TEXTS[found]]


def test_a_whoosh_index_takes_new_documents_as_before(tmp_path):
    folder = shutil.copytree(STORED / "whoosh", tmp_path / "index")
    index = pytest.importorskip("whoosh.index").open_dir(folder)
    with index.writer() as writer:
        writer.add_document(text="他说大学生喜欢这个城市")
    query = pytest.importorskip("whoosh.qparser").QueryParser("text", index.schema)
    with index.searcher() as searcher:
        assert len(searcher.search(query.parse('"大学生喜欢这个城市"'))) == 2
