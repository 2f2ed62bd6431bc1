import subprocess
import sys
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crfseg
from crfseg import Segmenter
from crfseg.corpus.formats import read_corpus

texts = st.text("我们喜欢学习中文的哈，。 \n\0a1𠀀\ud800", max_size=40)


def test_the_default_model_works_at_once():
    assert crfseg.cut("我们喜欢学习") == ["我们", "喜欢", "学习"]


def test_the_first_cut_loads_no_reader_of_files():
    program = (
        "import numpy, sys; before = set(sys.modules); import crfseg; crfseg.cut('我们')\n"
        "print(*sys.modules.keys() - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "crfseg.segmenter" in loaded
    assert {"crfseg.corpus", "crfseg.segmenting.stop_words", "zipfile"}.isdisjoint(loaded)


def test_every_kind_of_space_ends_a_sentence():
    decoder = Segmenter().stored_model.model.decoder
    for space in filter(str.isspace, map(chr, range(sys.maxunicode + 1))):
        assert np.array_equal(decoder.scores(f"我们{space}学习"), decoder.scores("我们"))


@given(st.lists(texts, max_size=5))
def test_every_way_in_gives_the_same_words(batch):
    segmenter = Segmenter()
    expected = [segmenter.cut(text) for text in batch]
    assert segmenter.cut_batch(batch) == expected
    for text, words in zip(batch, expected, strict=True):
        assert [token.text for token in segmenter.tokenize(text)] == words
        assert [token.text for token, _ in segmenter.confidences(text)] == words
        assert np.flatnonzero(segmenter.cuts(text)).tolist() == [0, *accumulate(map(len, words))]


def test_long_texts_and_threads_change_nothing(sample_corpus):
    lines = sample_corpus.read_text("utf-8").replace(" ", "").splitlines()
    segmenter = Segmenter()
    by_line = [segmenter.cut(line) for line in lines]
    assert segmenter.cut_batch(lines * 50, threads=3) == by_line * 50
    assert segmenter.cut("\n".join(lines) + "\n") == [w for ws in by_line for w in [*ws, "\n"]]
    run = "".join(lines)
    assert segmenter.cut(run) == [token.text for token, _ in segmenter.confidences(run)]


@pytest.mark.parametrize("value", [None, b"abc", 1, ["我们"]])
def test_only_strings_are_cut(value):
    with pytest.raises(TypeError):
        crfseg.cut(value)


@pytest.mark.parametrize("value", [b"abc", 1, 1.5, ["我们"]])
def test_a_batch_names_the_place_of_a_wrong_type(value):
    with pytest.raises(TypeError, match=f"not {type(value).__name__}, at index 2 "):
        Segmenter().cut_batch(["我们", None, value])


@pytest.mark.parametrize("options", [{}, {"forbidden": ["学习"]}])
def test_a_batch_takes_any_str_and_passes_missing_values_on(options):
    class Text(str):
        pass

    segmenter, text = Segmenter(**options), "我们喜欢学习"
    missing = [None, float("nan"), np.float32("nan"), pytest.importorskip("pandas").NA]
    results = segmenter.cut_batch(iter([np.str_(text), *missing, Text(text), ""]))
    assert results == [segmenter.cut(text), None, None, None, None, segmenter.cut(text), []]


def test_a_forbidden_word_is_split_but_not_inside_others():
    segmenter = Segmenter(forbidden=["学习", "大学"])
    assert segmenter.cut("大学生喜欢学习") == ["大学生", "喜欢", "学", "习"]


@given(texts, st.sets(st.text("我们喜欢学习哈", min_size=2, max_size=3), max_size=8))
def test_no_forbidden_word_comes_out(text, forbidden):
    words = Segmenter(forbidden=forbidden).cut(text)
    assert "".join(words) == text
    assert forbidden.isdisjoint(words)


def test_forbidding_a_repeated_word_takes_few_rounds():
    forbidden = ["哈" * size for size in range(2, 9)]
    assert set(Segmenter(forbidden=forbidden).cut("哈" * 20_000)).isdisjoint(forbidden)


def test_what_a_rule_decides_is_certain():
    scored = Segmenter(user_words=["学习中"], strict=True).confidences("我们 学习中文，mp3")
    certain = [
        token.text for token, confidence in scored if confidence == pytest.approx(1, abs=1e-9)
    ]
    assert {" ", "学习中", "，", "mp3"} <= set(certain)


@pytest.mark.corpus
def test_confidences_are_calibrated(data_dir):
    confidences, right = [], []
    for words in read_corpus(data_dir / "pku-whole-names/test.txt"):
        gold = set(zip(accumulate(map(len, words)), words, strict=True))
        for token, confidence in Segmenter().confidences("".join(words)):
            confidences.append(confidence)
            right.append((token.end, token.text) in gold)
    bins = np.digitize(confidences, [0.5, 0.7, 0.9, 0.99])
    error = np.abs(np.bincount(bins, confidences) - np.bincount(bins, right)).sum() / len(bins)
    assert error < 0.02


def test_terms_tags_and_entities_are_of_the_segmenters_words():
    segmenter, text = Segmenter(user_words=["青禾农场"]), "我在北京的青禾农场， 学习。"
    assert segmenter.terms(text, ["我", "在", "的"]) == ["北京", "青禾农场", "学习"]
    assert "的" not in segmenter.terms(text)
    assert [word for word, _ in segmenter.tag(text)] == segmenter.cut(text)
    assert ("北京", 2, 4, "place") in segmenter.entities(text)
