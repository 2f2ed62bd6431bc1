import pytest

from crfseg.keywords.frequencies import Idf, shipped_idf, word_counts
from crfseg.keywords.single_words import textrank, tfidf


def test_tfidf_is_a_share_of_the_terms_times_an_idf():
    idf = Idf.of({"苹果": 1.0, "果园": 6.0, "农场": 2.0})
    words = ["苹果", "的", "苹果", "，，", "果園", "我们", "青禾", "甜"]
    assert tfidf(words, None, idf) == [("果園", 1.5), ("苹果", 0.5), ("青禾", 0.5)]
    assert tfidf(words, 1, idf, stop_words=["果園", "我们", "苹果"]) == [("青禾", 2.0)]


def test_the_table_knows_common_words_from_rare_ones():
    idf, counts = shipped_idf().values, word_counts()
    assert idf["的"] < idf["中国"] < idf["银行"] < idf["招商银行"]
    assert counts["的"] > counts["中国"] > counts["招商银行"] > 0


def test_textrank_gives_the_ranks_of_a_star_times_the_idf():
    ranks = dict(textrank(["甲甲", "中心", "乙乙", "", "丙丙", "中心"], window=2))
    idf = shipped_idf()
    centre = (1 + 3 * 0.85) / 1.85
    leaf = (0.15 + 0.85 * centre / 3) * idf.unknown / (centre * idf.values["中心"])
    assert ranks == pytest.approx({"中心": 1, "甲甲": leaf, "乙乙": leaf, "丙丙": leaf}, abs=0.02)


@pytest.mark.parametrize("rank", [tfidf, textrank])
def test_texts_of_one_term_or_none(rank):
    assert rank([]) == rank(["的", "，"]) == []
    assert [word for word, _ in rank(["苹果"])] == ["苹果"]
