"""An entity model that a user trained with 0.3.0 opens, and gives what it gave then."""

import pickle
from pathlib import Path

import pytest

from crfseg import Segmenter

STORED = Path(__file__).parents[1] / "fixtures/stored-v3"
RESULTS = {
    "想买遠山牌雙肩包。": ["遠山牌/BRAND", "雙肩包/ITEM"],
    "新款 ＮＯＶＡ鞋两件": ["ＮＯＶＡ/BRAND", "鞋/ITEM"],
    "《雨》水杯和K35鞋包邮": ["《雨》/BRAND", "水杯/ITEM", "K35/BRAND", "鞋/ITEM"],
}


@pytest.mark.parametrize(
    "open_segmenter",
    [
        lambda: Segmenter(entity_model=STORED / "entities.model"),
        lambda: pickle.loads((STORED / "entities.pickle").read_bytes()),
    ],
)
def test_an_entity_model_keeps_its_results(open_segmenter):
    entities = open_segmenter().entities
    assert {text: [f"{it.text}/{it.kind}" for it in entities(text)] for text in RESULTS} == RESULTS
