"""Model-labelled sentences on which segmenters fail their users. None may be trained on."""

import json
from pathlib import Path

import pytest

from crfseg import Segmenter, extract_keywords

FINE, COARSE = Segmenter(), Segmenter(granularity="coarse")
TYPES = {"person": "PER", "place": "LOC", "organisation": "ORG"}
FAILING = {"person-japanese-2", "place-road-named-for-province-1"}
CALLS = {
    "entities": lambda text: [f"{it.text}/{TYPES[it.kind]}" for it in FINE.entities(text)],
    "coarse-entities": lambda text: [f"{it.text}/{TYPES[it.kind]}" for it in COARSE.entities(text)],
    "tag": lambda text: list(map("/".join, FINE.tag(text))),
    "coarse-tag": lambda text: list(map("/".join, COARSE.tag(text))),
    "coarse": COARSE.cut,
    "terms": FINE.terms,
    "keywords": lambda text: [keyword for keyword, _ in extract_keywords(text, top=5)],
}


def each_case(*names):
    files = [Path(__file__).with_name(name) for name in names]
    cases = [case for file in files for case in json.loads(file.read_bytes())]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["id"])


def check(case, result):
    assert set(result) >= set(case["must_keep"])
    assert set(result).isdisjoint(case["must_not"])


@each_case("text.json", "words.json")
def test_words(case):
    check(case, Segmenter(user_words=case["user_words"]).cut(case["text"]))


@each_case("calls.json")
def test_other_calls(case, request):
    request.applymarker(pytest.mark.xfail(case["id"] in FAILING, reason="the model errs"))
    check(case, CALLS[case["call"]](case["text"]))
