import inspect
import pickle
from pathlib import Path
from types import SimpleNamespace

import jieba.analyse
import jieba.posseg
import pytest
from whoosh import fields, index
from whoosh.qparser import QueryParser

import crfseg.jieba as ours
from crfseg import CrfsegError
from crfseg.jieba import analyse, posseg

TEXT = "青禾农场种植苹果。农场的苹果很甜，游客喜欢在农场采摘苹果，我们也去了。"


@pytest.fixture
def extractor():
    """With words of its own, since the module's are shared by all tests."""
    made = analyse.TFIDF()
    made.tokenizer = ours.Tokenizer()
    made.postokenizer = posseg.POSTokenizer(made.tokenizer)
    return made


@pytest.mark.parametrize(
    "name",
    [
        *["posseg.cut", "posseg.lcut", "posseg.POSTokenizer", "posseg.dt.cut", "get_FREQ"],
        *["analyse.extract_tags", "analyse.textrank", "analyse.TFIDF", "analyse.TextRank"],
        *["analyse.set_idf_path", "analyse.set_stop_words"],
    ],
)
def test_arguments_are_jiebas(name):
    def arguments(value):
        for part in name.split("."):
            value = getattr(value, part)
        return [(each.name, each.default) for each in inspect.signature(value).parameters.values()]

    assert arguments(ours) == arguments(jieba)


def test_tags_have_jiebas_names():
    tags = dict(map(tuple, posseg.cut("我看了他的Python书 ，去过北京")))
    expected = {"了": "ul", "的": "uj", "Python": "eng", " ": "x", "，": "x", "北京": "ns"}
    assert {word: tags[word] for word in expected} == expected


def test_a_particle_has_its_name_at_the_end_of_a_clause_too():
    pairs = posseg.cut("快递到了，天气太冷了！好吗")
    assert inspect.isgenerator(pairs)
    assert [each.flag for each in pairs if each.word in "了吗"] == ["ul", "ul", "y"]


def test_a_missing_tag_or_count_is_none():
    tagger = posseg.POSTokenizer()
    tagger.add_word("青禾农场", float("nan"), float("nan"))
    assert [each.word for each in tagger.cut("在青禾农场")] == ["在", "青禾农场"]
    assert not tagger.user_word_tag_tab


def test_a_pair_behaves_as_jiebas():
    def behaviour(pair):
        one = pair("我", "r")
        order = [each.word for each in sorted([one, pair("你", "r")])]
        equal = one == pair("我", "r"), one != pair("我", "n"), one == ("我", "r")
        return str(one), repr(one), tuple(one), one.encode("gbk"), order, equal, len({one, one})

    assert behaviour(posseg.pair) == behaviour(jieba.posseg.pair)
    assert pickle.loads(pickle.dumps(posseg.lcut("我们"))) == [posseg.pair("我们", "r")]


def test_an_added_word_keeps_its_tag_as_written():
    tagger = posseg.POSTokenizer()
    tagger.add_word("青禾农场", tag="nx")
    assert posseg.pair("青禾农场", "nx") in pickle.loads(pickle.dumps(tagger)).lcut(TEXT)
    assert tagger.tokenizer.user_word_tag_tab == {"青禾农场": "nx"}


def test_paddles_tags_need_enabling(monkeypatch):
    monkeypatch.setattr(ours, "paddle_tags", False)
    assert posseg.lcut("北京", use_paddle=True)[0].flag == "ns"
    ours.enable_paddle()
    assert [posseg.lcut("北京", use_paddle=it)[0].flag for it in (True, False)] == ["LOC", "ns"]


@pytest.mark.parametrize("name", ["extract_tags", "textrank"])
@pytest.mark.parametrize("weight", [False, True])
@pytest.mark.parametrize("flag", [False, True])
def test_rankings_have_jiebas_shapes(name, weight, flag):
    def shape(value):
        return tuple(map(shape, value)) if isinstance(value, list | tuple) else type(value).__name__

    options = {"topK": 2, "withWeight": weight, "allowPOS": ("n", "ns"), "withFlag": flag}
    results = [getattr(module, name)(TEXT, **options) for module in (analyse, jieba.analyse)]
    assert shape(results[0]) == shape(results[1])
    assert "农场" in str(results[0])
    assert getattr(analyse, name)("") == []


def test_rankings_see_added_words_stop_words_and_the_users_idf(extractor, tmp_path):
    assert set(extractor.extract_tags(TEXT, 2)) == {"苹果", "农场"}
    extractor.tokenizer.add_word("青禾农场")
    (tmp_path / "stop.txt").write_text("苹果\n", "utf-16")
    extractor.set_stop_words(tmp_path / "stop.txt")
    extractor.stop_words.add("采摘")
    words = set(extractor.extract_tags(TEXT, None))
    assert words & {"青禾农场", "苹果", "采摘", "我们"} == {"青禾农场"}
    (tmp_path / "idf.txt").write_text("游客 99.5\n农场 0.5\n喜欢 0.0\n种植 1\n", "utf-8")
    extractor.set_idf_path(tmp_path / "idf.txt")
    ranked = extractor.extract_tags(TEXT, None)
    assert (ranked[0], ranked[-1]) == ("游客", "喜欢")
    with pytest.raises(CrfsegError, match="its IDF"):
        extractor.set_idf_path(tmp_path / "stop.txt")


def test_the_analyser_finds_phrases_and_stems(tmp_path):
    schema = fields.Schema(text=fields.TEXT(analyzer=analyse.ChineseAnalyzer()))
    with index.create_in(tmp_path, schema).writer() as writer:
        writer.add_document(text="中华人民共和国的学生在Running")
    stored = index.open_dir(tmp_path)
    with stored.searcher() as searcher:
        parse = QueryParser("text", stored.schema).parse
        queries = ["共和国", '"人民共和国的学生"', "running", '"学生共和国"']
        assert [len(searcher.search(parse(query))) for query in queries] == [1, 1, 1, 0]


def test_a_stored_analyser_has_the_words_that_are_added_later(monkeypatch):
    monkeypatch.setattr(ours, "dt", ours.Tokenizer())
    stored = pickle.loads(pickle.dumps(analyse.ChineseAnalyzer()))
    ours.dt.add_word("青禾农场种植")
    assert next(stored(TEXT, mode="query")).text == "青禾农场种植"


def test_an_index_keeps_the_granularity_that_it_was_made_with(monkeypatch):
    monkeypatch.setattr(ours, "dt", ours.Tokenizer())
    new, old = (analyse.analyzer.ChineseTokenizer() for _ in range(2))
    del old.granularity  # as 0.2.0 stored it

    def words():
        stored = pickle.loads(pickle.dumps([new, old]))
        return [[token.text for token in each("自动驾驶招商银行", mode="query")] for each in stored]

    assert words() == [["自动", "驾驶", "招商银行"], ["自动驾驶", "招商银行"]]
    ours.dt.del_word("招商银行")
    assert words() == [["自动", "驾驶", "招商", "银行"], ["自动驾驶", "招商", "银行"]]
    ours.dt.configure(granularity="coarse")
    assert words()[0] == ["自动", "驾驶", "招商", "银行"]


def test_the_analysers_parts_have_jiebas_names():
    from crfseg.jieba.analyse.analyzer import STOP_WORDS, ChineseTokenizer

    assert STOP_WORDS == jieba.analyse.analyzer.STOP_WORDS
    assert [token.text for token in ChineseTokenizer()("我的苹果", mode="query")][1] == "的"


def test_a_rankings_tables_are_its_own_to_change(extractor, monkeypatch):
    extractor.idf_freq["游客"] = 999
    assert extractor.extract_tags(TEXT, 1) == ["游客"] != analyse.extract_tags(TEXT, 1)
    extractor.idf_freq, extractor.median_idf = {"采摘": 1}, 0
    assert extractor.extract_tags(TEXT, 1) == ["采摘"]
    monkeypatch.setattr(analyse.TFIDF, "STOP_WORDS", {"苹果"})
    assert {"苹果", "我们"} & set(analyse.TFIDF().extract_tags(TEXT)) == {"我们"}


def test_a_known_word_has_a_tag_on_its_own():
    tags = posseg.dt.word_tag_tab
    assert (tags["中国"], tags["的"], tags.get("青禾农场种植")) == ("ns", "uj", None)


def test_idf_values_are_used_as_they_are(tmp_path):
    path = tmp_path / "idf.txt"
    path.write_text("酒店 -1e-3\r\n\r\n早餐\t2\r\nWiFi 9.0\r\n泳池 3.0\r\n", "utf-8-sig")
    ranked = analyse.TFIDF(path).extract_tags("酒店，早餐，酒店，wifi", withWeight=True)
    assert ranked == [("wifi", 9 / 4), ("早餐", 2 / 4), ("酒店", -2e-3 / 4)]
    path.write_text("酒店 1\n早餐 nan\n", "utf-8")
    with pytest.raises(CrfsegError, match="line 2"):
        analyse.TFIDF(path)


def test_the_default_idf_is_a_file_in_jiebas_format():
    from crfseg.jieba.analyse.tfidf import DEFAULT_IDF

    table = dict(line.split(" ") for line in Path(DEFAULT_IDF).read_text("utf-8").splitlines())
    assert float(table["苹果"]) == pytest.approx(analyse.TFIDF().idf_freq["苹果"], abs=1e-4)
    assert analyse.TFIDF(DEFAULT_IDF).extract_tags(TEXT, 2) == analyse.extract_tags(TEXT, 2)


def test_a_subclass_chooses_textranks_words():
    class Picky(analyse.TextRank):
        def pairfilter(self, wp):
            return wp.word == "在" or (super().pairfilter(wp) and wp.word != "苹果")

    expected = {*analyse.textrank(TEXT, None)} - {"苹果"} | {"在"}
    assert set(Picky().textrank(TEXT, None)) == expected


def test_a_ranking_takes_any_tokenizer_that_has_cut():
    class Nouns(posseg.POSTokenizer):
        def cut(self, sentence):
            return (posseg.pair(word, "n") for word in sentence.split())

    tfidf, textrank = analyse.TFIDF(), analyse.TextRank()
    tfidf.tokenizer, textrank.tokenizer = SimpleNamespace(cut=str.split), Nouns()
    for ranking in tfidf, textrank:
        assert set(ranking.extract_tags("甲乙丙 丁戊己")) == {"甲乙丙", "丁戊己"}
