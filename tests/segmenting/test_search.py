from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import Segmenter

MODEL = Path(__file__).parents[1] / "fixtures/crf-format-1.model"

pieces = ["我们", "喜欢", "学习", "招商", "银行", "青", "禾", "𠀀", "，", " ", "a", "1", "·", "-"]
texts = st.lists(st.sampled_from([*pieces, "哈" * 70]), max_size=20).map("".join)


@pytest.fixture(scope="module", params=["fine", "coarse"])
def segmenter(request):
    return Segmenter(MODEL, ["青禾", "喜欢学习学习"], granularity=request.param)


@given(text=texts)
def test_terms_are_distinct_spans_in_order_after_their_word(segmenter, text):
    tokens = segmenter.cut_for_search(text)
    assert all(text[start:end] == term != "" for term, start, end in tokens)
    assert len(set(tokens)) == len(tokens)
    assert [token.start for token in tokens] == sorted(token.start for token in tokens)
    firsts = {token.start: token for token in reversed(tokens)}
    assert all(firsts[token.start] == token for token in segmenter.tokenize(text))
    assert segmenter.search_terms(text, offsets=True) == tokens
    assert segmenter.search_terms(text) == [token.text for token in tokens]


@given(text=texts)
def test_each_word_finds_its_text(segmenter, text):
    terms = set(segmenter.search_terms(text))
    for word in segmenter.cut(text):
        assert len(word) > 63 or terms >= set(segmenter.cut(word))


def test_a_doubtful_cut_gives_both_readings():
    segmenter, text = Segmenter(MODEL), "在青禾农场"
    assert "青禾" not in segmenter.cut(text)
    assert "青禾" in segmenter.search_terms(text)


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("手机壳", "苹果手机壳防摔", True),
        ("iPhone 15", "iPhone15发布了", True),
        ("招商银行", "他在招商银行工作", True),
        ("和服", "道具和服装都准备好了", False),
    ],
)
@pytest.mark.parametrize("granularity", ["fine", "coarse"])
def test_a_query_finds_what_it_means(query, text, found, granularity):
    segmenter = Segmenter(granularity=granularity)
    assert (set(segmenter.terms(query, ())) <= set(segmenter.search_terms(text))) == found


def test_fine_and_coarse_queries_share_an_index():
    text = "他在招商银行工作"
    for segmenter in Segmenter(), Segmenter(granularity="coarse"):
        assert {"招商银行", "招商", "银行"} <= set(segmenter.search_terms(text))


@pytest.mark.parametrize(
    ("word", "inside"),
    [
        ("iPhone15", "iPhone 15"),
        ("A4", "A 4"),
        ("GTX1060Ti", "GTX 1060 Ti"),
        ("v1.2.3-beta", "v v1.2.3 1.2.3 beta"),
        ("Wi-Fi", "Wi Fi"),
        ("example.com", "example com"),
        ("www.example.com.cn", "www example com cn"),
    ],
)
def test_runs_are_sub_words_and_fragments_are_not(word, inside):
    terms = Segmenter().search_terms(word)
    assert set(terms) >= {word, *inside.split()}
    assert all(term[0].isalnum() and term[-1].isalnum() for term in terms)


@pytest.mark.parametrize("granularity", ["fine", "coarse"])
@pytest.mark.parametrize("word", ["经济", "市场经济"])
def test_forbidden_words_are_left_out(word, granularity):
    assert word in Segmenter(granularity=granularity).search_terms("市场经济")
    assert word not in Segmenter(forbidden=[word], granularity=granularity).search_terms("市场经济")
