from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import Segmenter
from crfseg.lattice.model import Lattice
from crfseg.models import StoredModel


@pytest.mark.parametrize(
    ("text", "entries", "kept", "absent"),
    [
        ("他研究生命的起源", "研究 研究生 生命", "研究 生命", "研究生"),
        ("这家公司成立于去年，产品质量很好", "品质", "", "品质"),
        ("这是完美的一天", "美的", "完美", "美的"),
        ("这台美的空调很省电", "美的", "美的", ""),
        ("中华为什么伟大", "华为", "中华", "华为"),
        ("道具和服装都准备好了", "和服", "服装", "和服"),
        ("他是大学生", "大学", "大学生", ""),
        ("警方表示一定会保护林小雨的家人", "林小雨", "保护 林小雨", ""),
    ],
)
def test_an_entry_holds_where_it_is_meant(text, entries, kept, absent):
    words = set(Segmenter(user_words=entries.split()).cut(text))
    assert words >= set(kept.split())
    assert words.isdisjoint(absent.split())


def test_strict_makes_it_hold_anywhere():
    assert Segmenter(user_words=["美的"], strict=True).cut("完美的") == ["完", "美的"]


class GivenOdds:
    """A model whose log-odds of a cut are the test's."""

    words = ()

    def __init__(self, odds):
        self.odds = np.array(odds, float)
        self.stored_model = StoredModel(Segmenter().stored_model.file, self)

    def lattices(self, sentences):
        return [Lattice.from_gaps(self.odds) for _ in sentences]


def cut(odds, entries, text="甲乙丙丁戊己庚"):
    return "|".join(Segmenter(GivenOdds(odds), entries).cut(text[: len(odds) + 1]))


@pytest.mark.parametrize(
    ("odds", "entries", "expected"),
    [
        ([-3, 9, 9], ["乙丙"], "甲|乙丙|丁"),
        ([-4, 9, 9], ["乙丙"], "甲乙|丙|丁"),
        ([-2, 9, -2], ["乙丙"], "甲乙|丙丁"),  # the edges add up
        ([-4, 9, 9, 9], ["乙丙丁"], "甲|乙丙丁|戊"),
        ([-9, 9, 9, 9, -9], ["乙丙丁戊"], "甲乙|丙|丁|戊己"),
        ([-9, 9, 9, 9, 9, -9], ["乙丙丁戊己"], "甲|乙丙丁戊己|庚"),
        ([-1, 2], ["甲乙", "乙丙"], "甲乙|丙"),
        ([2, -1], ["甲乙", "乙丙"], "甲|乙丙"),
        ([6, 2], ["甲乙", "乙丙"], "甲|乙丙"),  # only the cuts inside them differ
        ([2, 2], ["甲乙", "乙丙"], "甲乙|丙"),
        ([-2, 9, 9, -9], ["乙丙丁戊", "丁戊"], "甲|乙丙丁戊"),
    ],
)
def test_the_odds_decide(odds, entries, expected):
    assert cut(odds, entries) == expected


def test_an_entry_with_a_symbol_holds_whatever_the_odds():
    assert cut([-9, 9, 9, -9], ["乙+丁"], "甲乙+丁戊") == "甲|乙+丁|戊"


def test_an_entry_holds_where_the_model_has_nothing_to_decide(tiny_model):
    assert Segmenter(tiny_model, ["OK厅"]).cut("，OK厅 OK厅") == ["，", "OK厅", " ", "OK厅"]


LIMITS = {2: 3.5, 3: 5, 4: 7}
SPANS = [span for span in combinations(range(8), 2) if 1 < span[1] - span[0] < 5]


@given(
    st.lists(st.integers(-6, 6).filter(bool), min_size=6, max_size=6),
    st.sets(st.sampled_from(SPANS), max_size=5),
)
def test_no_entry_that_may_hold_is_passed_over(odds, spans):
    text, against = "甲乙丙丁戊己庚", [0, *(max(-each, 0) for each in odds), 0]
    words = cut(odds, [text[start:end] for start, end in spans]).split("|")
    found = set(pairwise([0, *np.cumsum(list(map(len, words))).tolist()]))
    allowed = {(a, b) for a, b in spans if against[a] + against[b] < LIMITS[b - a]}
    assert found & spans <= allowed
    for start, end in allowed - found:
        assert any(a < end and start < b for a, b in found & allowed)
