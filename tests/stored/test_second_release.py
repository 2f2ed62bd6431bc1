"""What users stored with 0.2.0 opens, and gives what it gave then."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

from crfseg import Segmenter

STORED = Path(__file__).parents[1] / "fixtures/stored-v2"
RESULTS = json.loads((STORED / "results.json").read_bytes())
TEXTS = RESULTS["texts"]


def load(name):
    return pickle.loads((STORED / name).read_bytes())


def spacy_segmenter():
    from crfseg.integrations.spacy import blank

    return blank().tokenizer.from_bytes((STORED / "spacy-default.bytes").read_bytes()).segmenter


@pytest.mark.parametrize(
    ("open_call", "expected"),
    [
        (lambda: Segmenter(STORED / "adagrad.model").cut, "adagrad"),
        (lambda: Segmenter(STORED / "adagrad.model", tagger=STORED / "tagger.model").tag, "tagger"),
        (lambda: load("own.pickle").tag, "own"),
        (lambda: pickle.loads(pickle.dumps(load("own.pickle"))).tag, "own"),
        (lambda: load("sklearn.pickle"), "sklearn"),
    ],
)
def test_what_carries_its_models_keeps_its_results(open_call, expected):
    assert json.loads(json.dumps(list(map(open_call(), TEXTS)))) == RESULTS[expected]


@pytest.mark.parametrize("open_segmenter", [lambda: load("default.pickle"), spacy_segmenter])
def test_what_names_the_default_model_keeps_its_settings(open_segmenter):
    segmenter = open_segmenter()
    assert (segmenter.granularity, segmenter.strict) == ("coarse", False)
    assert segmenter.forbidden == {"喜欢", "电影"}
    assert segmenter.user_counts["青禾农场"] == 5
    assert ("青禾农场", "farm") in segmenter.tag(TEXTS[0])
    assert {"招商银行", "S1号线"} <= set(segmenter.cut(TEXTS[4]))


def test_a_jieba_tokenizer_keeps_its_words_and_its_granularity():
    tokenizer = load("jieba.pickle")
    assert "璇玑门" in tokenizer.lcut(TEXTS[2])
    assert "喜欢" not in tokenizer.lcut(TEXTS[1])
    assert tokenizer.FREQ["璇玑门"] == 9
    for each in tokenizer, load("jieba-unused.pickle"):
        assert each.segmenter.granularity == "coarse"


def test_a_spacy_pipeline_keeps_its_results():
    nlp = pytest.importorskip("spacy").load(STORED / "spacy")
    expected = [[pair for pair in pairs if pair[0] != " "] for pairs in RESULTS["own"]]
    assert [[[token.text, token.tag_] for token in nlp(text)] for text in TEXTS] == expected


@pytest.mark.parametrize("name", ["whoosh", "whoosh-jieba"])
def test_a_whoosh_index_is_searched_and_takes_new_documents(name, tmp_path):
    folder = shutil.copytree(STORED / name, tmp_path / "index")
    index = pytest.importorskip("whoosh.index").open_dir(folder)
    texts = [*TEXTS, "他说大学生喜欢这个城市"]
    with index.writer() as writer:
        writer.add_document(text=texts[-1])
    parser = pytest.importorskip("whoosh.qparser").QueryParser("text", index.schema)
    queries = {"招商银行": {4}, "银行": {4}, '"分析数据"': {0}, '"这个城市"': {3, 5}}
    with index.searcher() as searcher:
        for query, found in queries.items():
            hits = searcher.search(parser.parse(query))
            assert {texts.index(hit["text"]) for hit in hits} == found, query


def test_a_frame_with_a_column_of_words_opens():
    frame = pytest.importorskip("pandas").read_pickle(STORED / "frame.pickle")
    assert list(frame["words"][0]) == ["我们", "喜欢", "学习"]
    assert frame["words"].isna().tolist() == [False, True]
