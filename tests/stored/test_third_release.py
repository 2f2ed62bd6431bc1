"""A segmenter and a spaCy pipeline that 0.3.0 stored open with all their settings."""

import pickle
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "fixtures/stored-v3"
ORDER, ENTITIES = "想买遠山牌雙肩包。", [("遠山牌", "BRAND"), ("雙肩包", "ITEM")]


@pytest.fixture(scope="module")
def nlp():
    return pytest.importorskip("spacy").load(STORED / "spacy")


def check(segmenter):
    assert (segmenter.granularity, segmenter.rerank, segmenter.strict) == ("jieba", True, False)
    assert segmenter.forbidden == {"喜欢"}
    assert segmenter.cut("南京市长江大桥") == ["南京", "市长", "江大桥"]
    assert "S1号线" in segmenter.cut("坐S1号线")
    assert ("青禾农场", "farm") in segmenter.tag("他在青禾农场")
    assert [(it.text, it.kind) for it in segmenter.entities(ORDER)] == ENTITIES


def test_a_pickle_keeps_its_settings_and_its_entity_model():
    check(pickle.loads((STORED / "all-settings.pickle").read_bytes()))


def test_a_spacy_pipeline_keeps_its_settings_and_its_entities(nlp):
    check(nlp.tokenizer.segmenter)
    assert [(span.text, span.label_) for span in nlp(ORDER).ents] == ENTITIES
