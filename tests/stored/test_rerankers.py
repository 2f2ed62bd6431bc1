"""What users stored with the first reranker opens, and gives what it gave then."""

import json
import pickle
from pathlib import Path

from crfseg import Segmenter

STORED = Path(__file__).parents[1] / "fixtures/stored-v3"


def test_a_reranked_model_keeps_its_results():
    plain, reranked = (Segmenter(STORED / "reranked.model", rerank=it) for it in (False, True))
    for words in json.loads((STORED / "reranked.json").read_bytes()):
        assert reranked.cut("".join(words)) == words != plain.cut("".join(words))


def test_a_pickle_keeps_the_setting():
    segmenter = pickle.loads((STORED / "reranking.pickle").read_bytes())
    assert segmenter.rerank
    assert segmenter.cut("我们喜欢学习") == ["我们", "喜欢", "学习"]
