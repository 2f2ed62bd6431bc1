import re

import pytest

from crfseg import Segmenter

pytest.importorskip("whoosh")
from whoosh import analysis, fields, highlight, index
from whoosh.filedb.filestore import RamStorage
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


@pytest.mark.parametrize("chars", [False, True])
@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ('"人民共和国"', "中华*人民共和国*成立了"),
        ('"中华 人民"', "*中华人民*共和国成立了"),
        ('"人民 共和国 成立"', "中华*人民共和国成立*了"),
        ('"中华人民共和国成立了"', "*中华人民共和国成立了*"),
        ('"买 iPhone 15 手机"', "*买iPhone15手机*"),
        ('"中华 成立"~6', "*中华*人民共和国*成立*了"),
        ('"中华 成立"', None),
        ('"共和国 人民"', None),
        ('"成立 成立"', None),
    ],
)
def test_a_phrase_is_found_inside_and_across_long_words(query, marked, chars):
    analyzer = Analyzer(Segmenter(user_words=["中华人民共和国"]))
    schema = fields.Schema(text=fields.TEXT(analyzer=analyzer, stored=True, chars=chars))
    stored = RamStorage().create_index(schema)
    with stored.writer() as writer:
        writer.add_document(text="中华人民共和国成立了")
        writer.add_document(text="买iPhone15手机")
    with stored.searcher() as searcher:
        hits = searcher.search(QueryParser("text", schema).parse(query), terms=True)
        hits.formatter, hits.fragmenter = highlight.HtmlFormatter(), highlight.WholeFragmenter()
        found = [re.sub("</?strong[^>]*>", "*", hit.highlights("text")) for hit in hits]
    assert [text.replace("**", "") for text in found] == ([marked] if marked else [])


def test_only_a_phrase_repeats_its_words(analyzer):
    assert [token.text for token in analyzer("农场苹果", mode="query")] == ["农场", "苹果"]
    for joining, terms in [("and", 2), ("phrase", 4)]:
        schema = fields.Schema(text=fields.TEXT(analyzer=analyzer, multitoken_query=joining))
        query = QueryParser("text", schema).parse("农场苹果")
        assert len(list(query.iter_all_terms())) == terms
