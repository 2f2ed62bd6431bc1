import json
import runpy
from pathlib import Path

import pytest

import crfseg
from crfseg.models import load_model

ROOT = Path(__file__).parents[2]
OWN_TEXTS = [*ROOT.glob("data/default-model/*.txt"), *ROOT.glob("data/ambiguities/*.txt")]
ACCURACY = runpy.run_path(str(ROOT / "benchmarks/accuracy.py"))
read_cases = ACCURACY["read_cases"]


def test_only_the_marked_span_is_checked(tmp_path):
    (tmp_path / "cases").write_text("# note\n## pairs\n他 [从小 学] 画画\n", encoding="utf-8")
    (case,) = read_cases(tmp_path / "cases")["pairs"]
    assert case.passes(lambda _: ["他", "从小", "学", "画", "画"])
    assert not case.passes(lambda _: ["他", "从小", "学画", "画"])


def test_no_everyday_sentence_is_repeated_or_in_the_training_sample(sample_corpus):
    kinds = read_cases(ROOT / "data/everyday.txt")
    texts = ["".join(case.words) for cases in kinds.values() for case in cases]
    trained = sample_corpus.read_text(encoding="utf-8").replace(" ", "").split()
    assert len(set(texts) - set(trained)) == len(texts) >= 400


def test_the_default_model_keeps_its_accuracy():
    cases = [case for cases in read_cases(ROOT / "data/everyday.txt").values() for case in cases]
    assert crfseg.evaluate([case.words for case in cases]).f1 > 0.97
    assert sum(case.passes(crfseg.cut) for case in cases) >= 385


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("警方表示一定会保护林小雨的家人", "林小雨"),
        ("没有人想到周冬雨会来", "周冬雨"),
        ("顾长安推门走了进来", "顾长安"),
    ],
)
def test_a_name_that_holds_or_overlaps_a_word_is_whole(text, name):
    assert name in crfseg.cut(text)
    assert "保护" not in text or "保护" in crfseg.cut(text)
    assert not any(name in path.read_text("utf-8") for path in OWN_TEXTS)


def test_no_everyday_sentence_was_learnt_from():
    kinds = read_cases(ROOT / "data/everyday.txt")
    texts = {"".join(case.words) for cases in kinds.values() for case in cases}
    for path in OWN_TEXTS:
        assert texts.isdisjoint(path.read_text("utf-8").replace(" ", "").split())


def test_the_provenance_leads_to_the_first_release_and_names_no_folder():
    record = load_model().provenance
    assert record["base"]["digest"] == "ec72ee2079cdcb15"
    assert record["base"]["corpora"] == ["train.txt"]
    assert "/" not in json.dumps(record)


def test_crossings_and_names_are_counted_as_defined():
    def cut(_):
        return ["研究生", "命", "的", "起", "源", "张三说"]

    gold = [["研究", "生命", "的", "起源", "张三", "说"]]
    assert ACCURACY["crossings"](gold, cut) == f"{1000 / 6:.2f}"
    people = [{"start": 0, "end": 3, "text": "研究生"}, {"start": 7, "end": 9, "text": "张三"}]
    records = [{"text": "", "entities": [each | {"type": "PER"} for each in people]}]
    assert ACCURACY["names_whole"](ACCURACY["NAME"], records, cut) == "50.00"
