"""What release 0.3.0 stored for jieba's interface. The fixtures are never remade."""

import pickle
from pathlib import Path

from crfseg import jieba

STORED = Path(__file__).parents[1] / "fixtures/stored-v3"


def test_a_tokenizer_keeps_its_words_and_its_granularity():
    tokenizer = pickle.loads((STORED / "jieba.pickle").read_bytes())
    assert tokenizer.lcut("璇玑门喜欢") == ["璇玑门", "喜", "欢"]
    assert tokenizer.segmenter.granularity == "jieba"


def test_an_indexs_analyser_keeps_its_granularity(monkeypatch):
    monkeypatch.setattr(jieba, "dt", jieba.Tokenizer(granularity="coarse"))
    analyzer = pickle.loads((STORED / "jieba-analyzer.pickle").read_bytes())
    assert [token.text for token in analyzer("自动驾驶", mode="query")] == ["自动", "驾驶"]
