"""The granularity of jieba's words, and its search terms."""

import pytest

from crfseg import Segmenter
from crfseg.jieba import Tokenizer

SEGMENTER = Segmenter(granularity="jieba")


@pytest.mark.parametrize(
    "spaced",
    [
        "招商银行",
        "招商銀行",
        "改革开放",
        "味道 不好",
        "配送 太慢",
        "《 平凡 的 世界 》",
        "自动 驾驶",
    ],
)
def test_words_are_joined_as_far_as_jieba_does_or_an_opinion_needs(spaced):
    assert SEGMENTER.cut(spaced.replace(" ", "")) == spaced.split()


def test_a_joined_phrase_is_not_taken_for_a_name():
    tags = dict(SEGMENTER.tag("大家共同努力，问题再次出现在招商银行"))
    assert tags["共同努力"] in ("v", "a")
    assert (tags["再次出现"], tags["招商银行"]) == ("v", "nt")


def test_a_deleted_word_is_neither_joined_nor_a_search_term():
    tokenizer = Tokenizer()
    tokenizer.del_word("招商银行")
    tokenizer.del_word("共和")
    assert tokenizer.lcut("招商银行") == ["招商", "银行"]
    assert {"共和", "共和国"} & {*tokenizer.cut_for_search("中华人民共和国")} == {"共和国"}
    tokenizer.add_word("招商银行")
    assert tokenizer.lcut("招商银行") == ["招商银行"]


@pytest.mark.parametrize(
    ("text", "terms", "fragments"),
    [
        ("他被确诊为脂肪肝", "脂肪肝 脂肪", "肪肝"),
        ("孩子感染了乙肝病毒", "乙肝 病毒", "乙肝病 肝病毒"),
        ("请联系主管部门", "主管 部门", "管部"),
        ("我购买了道具和服装", "道具 服装", "和服"),
        ("中华人民共和国成立了", "人民共和国 共和国 中华", "民共"),
        ("2024-03-15发布", "2024-03-15 2024 15", "15发"),
        ("新款iPhone15到货", "iPhone15 iPhone 15", "款iPhone"),
    ],
)
def test_search_terms_are_real_words(text, terms, fragments):
    found = set(SEGMENTER.search_terms(text))
    assert found >= set(terms.split())
    assert found.isdisjoint(fragments.split())


@pytest.mark.parametrize(
    ("text", "query"), [("厨房小家电多功能电煮锅", "小家电"), ("演员们一起走红毯", "走红毯")]
)
def test_a_query_may_be_cut_for_search_too(text, query):
    assert set(SEGMENTER.search_terms(text)) >= set(SEGMENTER.search_terms(query))


def test_a_user_word_is_found_inside_another_and_leaves_no_fragment():
    segmenter = Segmenter(user_words=["璇玑", "璇玑翊宸门"], granularity="jieba")
    assert segmenter.search_terms("璇玑翊宸门") == ["璇玑翊宸门", "璇玑"]


def test_a_word_of_any_length_has_its_terms_in_place():
    word = "人民" * 100
    terms = Segmenter(user_words=[word], granularity="jieba").cut_for_search(word)
    assert terms[:2] == [(word, 0, 200), ("人民", 0, 2)]
    assert all(word[start:end] == term for term, start, end in terms)
