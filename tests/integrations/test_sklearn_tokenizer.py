import pickle

import pytest

from crfseg import Segmenter
from crfseg.integrations.sklearn import Tokenizer

pytest.importorskip("sklearn")
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


@pytest.fixture
def tokenizer(tiny_model):
    segmenter = Segmenter(tiny_model, ["青禾农场", "苹果", "程序", "的"])
    return Tokenizer(segmenter, stop_words=["的", "The"])


def test_only_terms_are_counted(tokenizer):
    vectoriser = CountVectorizer(tokenizer=tokenizer, token_pattern=None)
    counts = vectoriser.fit_transform(
        ["青禾农场的苹果，苹果！\n The C++ 3.5% 🎉 ★——\u200b"]
    ).toarray()
    terms = vectoriser.get_feature_names_out()
    assert dict(zip(terms, counts[0], strict=True)) == {
        "青禾农场": 1,
        "苹果": 2,
        "c++": 1,
        "3.5%": 1,
        "🎉": 1,
    }


def test_a_pattern_with_capitals_holds_in_lowered_text(tiny_model):
    tokenizer = Tokenizer(Segmenter(tiny_model, patterns=[r"[A-Z]\d+号线"]))
    vectoriser = CountVectorizer(
        tokenizer=pickle.loads(pickle.dumps(tokenizer)), token_pattern=None
    )
    assert "s1号线" in vectoriser.fit(["我坐S1号线上班"]).vocabulary_


def test_a_pipeline_clones_and_pickles(tokenizer):
    pipeline = make_pipeline(
        TfidfVectorizer(tokenizer=tokenizer, token_pattern=None), MultinomialNB()
    )
    fitted = clone(pipeline).fit(["青禾农场的苹果", "Python的程序"], ["farm", "code"])
    assert list(pickle.loads(pickle.dumps(fitted)).predict(["程序", "苹果"])) == ["code", "farm"]


def test_stop_words_are_asked_for_by_name_or_file(tiny_model, tmp_path):
    segmenter = Segmenter(tiny_model, ["我们", "苹果"], strict=True)
    (tmp_path / "stop.txt").write_text("苹果\n", "utf-8")
    assert Tokenizer(segmenter)("我们苹果") == ["我们", "苹果"]
    assert Tokenizer(segmenter, "default")("我们苹果") == ["苹果"]
    stored = pickle.dumps(Tokenizer(segmenter, tmp_path / "stop.txt"))
    (tmp_path / "stop.txt").unlink()
    assert pickle.loads(stored)("我们苹果") == ["我们"]


def test_the_first_pickles_match_stop_words_as_they_are_written(tokenizer):
    first = Tokenizer.__new__(Tokenizer)
    first.__setstate__({"segmenter": tokenizer.segmenter, "stop_words": {"The", "the"}})
    assert pickle.loads(pickle.dumps(first))("The the THE") == ["THE"]
    assert pickle.loads(pickle.dumps(tokenizer))("The the THE") == []
