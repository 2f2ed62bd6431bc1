import re

import pytest

from crfseg import Segmenter

pytest.importorskip("whoosh")
from whoosh import analysis, fields, highlight, index
from whoosh.qparser import QueryParser

from crfseg.integrations.whoosh import Analyzer

WORDS = ["青禾农场", "农场", "苹果", "的", "很", "好吃", "Visual Studio", "程序"]
DOCUMENTS = ["青禾农场的苹果，很好吃。", "Ｖｉｓｕａｌ Studio的程序<b>", "苹果 农场"]


@pytest.fixture
def analyzer(tiny_model):
    return Analyzer(Segmenter(tiny_model, WORDS), stop_words=["的"])


@pytest.fixture(params=["retokenized", "pinpoint"])
def search(request, analyzer, tmp_path):
    schema = fields.Schema(text=fields.TEXT(analyzer=analyzer, stored=True, chars=True))
    with index.create_in(tmp_path, schema).writer() as writer:
        for document in DOCUMENTS:
            writer.add_document(text=document)
    stored = index.open_dir(tmp_path)

    def run(query):
        with stored.searcher() as searcher:
            hits = searcher.search(QueryParser("text", stored.schema).parse(query), terms=True)
            hits.formatter = highlight.HtmlFormatter()
            if request.param == "pinpoint":
                hits.fragmenter = highlight.PinpointFragmenter(surround=50)
            marked = {hit.docnum: hit.highlights("text") for hit in hits}
        return {number: re.sub("</?strong[^>]*>", "*", text) for number, text in marked.items()}

    return run


def test_a_word_is_found_and_highlighted_inside_a_longer_one(search):
    found = search("农场")
    assert found.keys() == {0, 2}
    assert found[0].startswith("青禾*农场*的苹果")
    assert found[2] == "苹果 *农场*"


def test_a_long_word_is_highlighted_once(search):
    (text,) = search("青禾农场 好吃").values()
    assert text.startswith("*青禾农场*的苹果，很*好吃*")


def test_phrases_skip_sub_words_and_stop_words(search):
    assert search('"青禾农场的苹果"').keys() == search('"农场苹果"').keys() == {0}
    assert search('"苹果农场"').keys() == {2}


def test_case_width_and_prefixes(search):
    assert search("VISUAL")[1].startswith("*Ｖｉｓｕａｌ* Studio")
    assert search("Stud*").keys() == {1}
    assert search("的") == search("，") == {}


def test_filters_compose(analyzer):
    stemmed = analyzer | analysis.StemFilter()
    assert [token.text for token in stemmed("Running的程序！")] == ["runn", "程序"]
