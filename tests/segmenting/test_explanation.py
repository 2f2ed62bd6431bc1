import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import Segmenter

FIXTURES = Path(__file__).parents[1] / "fixtures"
BUSY = Segmenter(
    user_words=["学习中", "a b"],
    soft_words=["人民"],
    patterns=[r"\d们"],
    forbidden=["我们"],
    granularity="coarse",
)


def causes(text, **options):
    return [gap.by for gap in Segmenter(**options).explain(text).gaps]


@given(st.text() | st.text("我们学习中国人民银行 ab1，"))
def test_any_text_is_explained_as_it_is_cut(text):
    explanation = BUSY.explain(text)
    assert explanation.words == BUSY.cut(text)
    assert [gap.cut for gap in explanation.gaps] == BUSY.cuts(text)[1:-1].tolist()
    assert str(explanation).replace("\n", "").isprintable()
    assert json.loads(json.dumps(explanation.as_dict(), allow_nan=False))["text"] == text


def test_each_stage_is_named():
    assert causes("我们，mp3") == ["model", "rule", "rule", "rule", "rule"]
    assert causes("我们喜欢", user_words=["我们喜欢"]) == ["user word"] * 3
    assert causes("我们喜欢", user_words=["们喜"], strict=True) == ["user word"] * 3
    assert causes("我们喜欢", user_words=["们喜"]) == ["model"] * 3
    assert causes("我们，a", patterns=["，a"]) == ["model", "rule", "pattern"]
    assert causes("我们", forbidden=["我们"]) == ["forbidden word"]
    assert causes("招商银行", granularity="coarse") == ["model", "compound", "model"]


def test_a_soft_word_is_named_only_where_it_turns_the_decision(sample_corpus):
    text = "".join(sample_corpus.with_name("test.txt").read_text("utf-8").split())
    plain = Segmenter().explain(text).gaps
    close = min((gap for gap in plain if gap.cut and gap.by == "model"), key=lambda gap: gap.odds)
    soft = Segmenter(soft_words=[text[close.offset - 1 : close.offset + 1]]).explain(text).gaps
    named = [gap.offset for gap in soft if gap.by == "soft word"]
    assert close.offset in named
    assert all(soft[offset - 1].cut != plain[offset - 1].cut for offset in named)


def test_the_odds_are_the_models_also_where_it_is_overruled():
    plain = Segmenter().explain("我们喜欢。").gaps
    assert [gap.odds > 3 if gap.cut else gap.odds < -3 for gap in plain[:3]] == [True] * 3
    assert (plain[3].odds, plain[3].for_cut) == (None, [])
    overruled = Segmenter(user_words=["我们喜欢"]).explain("我们喜欢。").gaps[1]
    assert (overruled.cut, overruled.odds) == (False, plain[1].odds)


def test_ngrams_are_as_typed_and_strongest_first():
    text = "ok 我們喜歡學習"
    gap = Segmenter().explain(text, top=4).gaps[3]
    assert gap.for_join[0].ngram == "我們"
    assert [push.nats for push in gap.for_join] == sorted(push.nats for push in gap.for_join)
    assert all(push.nats > 0 for push in gap.for_cut)
    for push in gap.for_cut + gap.for_join:
        assert f"^^^{text[3:]}$$$"[push.start :].startswith(push.ngram)


@pytest.mark.parametrize("kind", ["crf", "densenet"])
def test_only_a_crf_has_ngrams(kind):
    explanation = Segmenter(FIXTURES / f"{kind}-format-1.model").explain("我们喜欢")
    assert all(isinstance(gap.odds, float) for gap in explanation.gaps)
    assert ("For a cut" in str(explanation)) == (kind == "crf")
