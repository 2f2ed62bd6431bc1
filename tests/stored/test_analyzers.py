"""What release 0.3.0 stored for search. The fixtures are never remade."""

import gzip
import pickle
from pathlib import Path

import apsw

from crfseg.integrations.sqlite import register

STORED = Path(__file__).parents[1] / "fixtures/stored-v3"


def test_an_analyser_keeps_its_settings_and_words():
    analyzer = pickle.loads((STORED / "analyzer.pickle").read_bytes())
    assert analyzer("禾农场主") == ["禾", "禾农场主", "农", "场", "主"]


def test_an_fts5_index_agrees_with_the_tokenizer():
    db = apsw.Connection(":memory:")
    db.deserialize("main", gzip.decompress((STORED / "fts5.sqlite.gz").read_bytes()))
    register(db)
    db.execute("insert into docs (docs) values ('integrity-check')")
    found = db.execute("""select highlight(docs, 0, '[', ']') from docs('"学习c++"')""")
    assert found.fetchone() == ("我在[學習C++]，2024年买了ｉＰｈｏｎｅ１５😀",)
