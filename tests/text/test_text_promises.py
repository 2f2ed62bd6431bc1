"""What holds for any text, through the segmenter."""

import random
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from crfseg import Segmenter, score
from crfseg.corpus.formats import read_corpus

PIECES = [
    *"我们学习语言的人民中国北京大學習𠀤○·，。—…ab1２.,:@/-+%( \n\x00\u0301\u200d\ufe0f\ud800🎉🇨한",
    *["http://", "a.cn", "000", "北京大学", "我们", "Visual Studio"],
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(exclude_categories=()), max_size=30).map(
    "".join
)


@pytest.fixture(scope="module")
def segmenters(tiny_model):
    words = ["北京大学", "Visual Studio", "a.", "，的", "1", "𠀤○"]
    return [
        Segmenter(tiny_model),
        Segmenter(tiny_model, rules=False),
        Segmenter(tiny_model, words, forbidden=["我们"]),
        Segmenter(tiny_model, words, soft_words=["人民中", "学习语言", "a中"], rules=False),
    ]


@given(text=texts)
def test_tokens_are_the_text(segmenters, text):
    for segmenter in segmenters:
        words = segmenter.cut(text)
        assert "".join(words) == text
        assert all(words)
        ends = list(accumulate(map(len, words)))
        assert segmenter.tokenize(text) == list(zip(words, [0, *ends], ends, strict=False))


@given(text=texts)
def test_search_tokens_are_slices_in_order_and_include_the_words(segmenters, text):
    for segmenter in segmenters:
        tokens = segmenter.cut_for_search(text)
        assert all(word and text[start:end] == word for word, start, end in tokens)
        starts = [token.start for token in tokens]
        assert starts == sorted(starts)
        assert len(set(tokens)) == len(tokens)
        assert set(tokens) >= set(segmenter.tokenize(text))


@given(text=texts)
def test_whitespace_is_a_token_of_its_own(segmenters, text):
    for segmenter in segmenters[:2]:
        spaces = [word for word in segmenter.cut(text) if any(map(str.isspace, word))]
        assert spaces == regex.findall(r"[\s\x1c-\x1f]+", text)


@given(text=texts)
def test_no_cluster_is_cut(segmenters, text):
    text = "".join(text.split())
    edges = {match.end() for match in regex.finditer(r"\X", text)}
    for segmenter in segmenters[0], segmenters[2]:
        assert {token.end for token in segmenter.tokenize(text)} <= edges


def test_punctuation_does_not_stick_to_chinese(segmenters):
    marks = regex.findall(
        r"(?V1)[[\p{P}\p{S}]--[\p{Han}○·•‧・･]]", "".join(map(chr, range(0x10000)))
    )
    text = "".join(f"中国{mark}" for mark in marks)
    assert set(marks) <= set(segmenters[0].cut(text))


def test_traditional_text_is_cut_like_simplified(segmenters):
    simplified = segmenters[0].tokenize("这个软体让我们学习语言变得更简单，发展经济。")
    traditional = segmenters[0].tokenize("這個軟體讓我們學習語言變得更簡單，發展經濟。")
    assert [token.end for token in traditional] == [token.end for token in simplified]


def test_long_texts_come_back_whole(segmenters):
    mixed = "".join(random.Random(0).choices(PIECES, k=50_000))
    for text in [mixed, *(unit * 100_000 for unit in ["的", "北京", "a", "1.", "\u0301", "中·"])]:
        for segmenter in segmenters[0], segmenters[3]:
            assert "".join(segmenter.cut(text)) == text
            assert segmenter.cut_for_search(text)[0].start == 0


def f_score(segmenter, path):
    gold = [words for words in read_corpus(path) if words]
    return 100 * score(gold, [segmenter.cut("".join(words)) for words in gold]).f1


@pytest.mark.corpus
@pytest.mark.parametrize(
    "name",
    [
        "pku/dev.txt",
        "pku-whole-names/dev.txt",
        "domains/novel-zhuxian-dev.txt",
        "ud/zh_gsd-ud-dev.conllu",
        "ud/zh_gsdsimp-ud-dev.conllu",
    ],
)
def test_the_rules_cost_no_accuracy(data_dir, name):
    without = f_score(Segmenter(rules=False), data_dir / name)
    assert f_score(Segmenter(), data_dir / name) >= without - 0.05


@pytest.mark.corpus
def test_a_general_word_list_does_little_harm_when_soft(data_dir):
    dev = data_dir / "pku-whole-names/dev.txt"
    soft = Segmenter(soft_dict=Path(find_spec("jieba").origin).with_name("dict.txt"))
    assert f_score(soft, dev) >= f_score(Segmenter(), dev) - 0.3


@pytest.mark.corpus
def test_a_domains_own_words_help_when_soft(data_dir):
    dev = data_dir / "domains/novel-zhuxian-dev.txt"
    words = dev.read_text(encoding="utf-8").split()
    assert f_score(Segmenter(soft_words=words), dev) > f_score(Segmenter(), dev) + 0.5
