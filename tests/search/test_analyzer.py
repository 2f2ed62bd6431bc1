import json
import pickle
import subprocess
import sys
from collections import Counter

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import CrfsegError, Segmenter
from crfseg.integrations import arrow
from crfseg.search import Analyzer
from crfseg.text.folding import variant_folding

analyzer = Analyzer()
TEXTS = ["學習iPhone15，好", "", "。"]


def test_a_bare_import_reaches_it():
    subprocess.run([sys.executable, "-c", "import crfseg; crfseg.search.Analyzer"], check=True)


def test_terms_are_characters_bigrams_and_words():
    assert analyzer("图书馆，好") == ["图", "图书", "图书馆", "书", "书馆", "馆", "好", "好"]
    assert Analyzer(bigrams=False)("图书馆") == ["图", "图书馆", "书", "馆"]


def test_variants_give_the_same_terms():
    assert analyzer.query("為什麼在臺灣學習ＩＰｈｏｎｅ１５") == analyzer.query(
        "为什么在台湾学习iphone15"
    )


@pytest.mark.parametrize("terms", [analyzer, Segmenter().search_terms])
def test_every_run_of_digits_is_a_term(terms):
    found = terms("2024-03-15涨了6.7%，8月见v1.22.9")
    assert set(found) >= {"2024", "03", "15", "6", "7", "8", "1", "22", "9"}


def test_a_query_weighs_characters_outside_stop_words():
    assert Counter(analyzer.query("猫的gps")) - Counter(analyzer("猫的gps")) == {"猫": 1, "gps": 2}


def test_it_pickles_with_its_dictionaries():
    own = Analyzer(Segmenter(user_words=["禾农场主", "New York"], strict=True), bigrams=False)
    copy = pickle.loads(pickle.dumps(own))
    assert copy("青禾农场主") == ["青", "青", "禾", "禾农场主", "农", "场", "主"]
    assert copy("New York") == ["new", "york"]


def test_a_coarse_segmenter_adds_its_compounds():
    terms = Analyzer(Segmenter(granularity="coarse"))("招商银行")
    assert Counter(terms) - Counter(analyzer("招商银行")) == {"招商银行": 1}


@given(
    st.text(st.sampled_from("學习的Aｂ1２.+ \n\0é\u0301😀\ud800𠮷か，") | st.characters()),
    st.booleans(),
)
def test_tokens_are_folded_spans_of_the_text(text, rules):
    each = Analyzer(Segmenter(rules=rules, granularity="coarse"))
    tokens, folded = each.tokens(text), variant_folding().fold(text)
    assert [folded[start:end] for _, start, end in tokens] == each(text)
    assert [it.text for it in tokens] == each(text) == " ".join(each(text)).split()
    assert [it.start for it in tokens] == sorted(it.start for it in tokens)
    edges = [edge for span in each.highlight(text, text[::2]) for edge in span]
    assert edges == sorted(set(edges))


@pytest.mark.parametrize(
    ("text", "query", "marked"),
    [
        ("蘋果的手機很好，水果也好", "苹果手机", ["蘋果", "手機"]),
        ("美丽的大海和北京的大学", "北京的大学", ["北京的大学"]),
        ("中华人民共和国", "共和", ["共和"]),
        ("我的猫和他的狗", "猫的粮食", ["猫"]),
        ("C和C++", "c++", ["C++"]),
        ("一盘水饺", "饺子", ["饺"]),
        ("一盘水饺", "，", []),
    ],
)
def test_highlights(text, query, marked):
    assert [text[start:end] for start, end in analyzer.highlight(text, query)] == marked


def test_wrong_arguments_are_named():
    with pytest.raises(CrfsegError, match="sqlite, tantivy, postgresql"):
        analyzer.match("猫", "lucene")
    with pytest.raises(CrfsegError, match="phrase"):
        analyzer.match("猫", "tantivy", phrase=True)
    with pytest.raises(TypeError, match="expected a str"):
        analyzer(None)


@pytest.mark.parametrize("rows", [[*TEXTS, None], [], [TEXTS[0] * 9000] * 3])
def test_columns(rows):
    wanted = [None if text is None else analyzer(text) for text in rows]
    assert arrow.cut(pa.array(rows, pa.string()), analyzer).to_pylist() == wanted
    assert arrow.cut(pl.Series(rows, dtype=pl.String), analyzer).to_list() == wanted
    assert arrow.cut(pd.Series(rows), analyzer).to_list() == wanted


def test_the_command_writes_lines(cli):
    text = "\n".join(TEXTS)
    printed = cli("segment", "--search", input=text).stdout.splitlines()
    assert list(map(str.split, printed)) == list(map(analyzer, TEXTS))
    rows = cli("segment", "--search", "-f", "jsonl", input=text).stdout.splitlines()
    for text, row in zip(TEXTS, map(json.loads, rows), strict=True):
        tokens = [(word, *span) for word, span in zip(row["words"], row["offsets"], strict=True)]
        assert (row["text"], tokens) == (text, analyzer.tokens(text))


def test_the_command_extends_tables(cli, tmp_path):
    frame, wanted = pd.DataFrame({"id": range(3), "body": TEXTS}), list(map(analyzer, TEXTS))
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    for name in ("a.csv", "a.parquet"):
        cli("segment", "--search", "--column", "body", tmp_path / name, "-o", tmp_path / name)
    assert pd.read_csv(tmp_path / "a.csv", na_filter=False).words.str.split().to_list() == wanted
    assert pq.read_table(tmp_path / "a.parquet")["words"].to_pylist() == wanted


@pytest.mark.parametrize("option", ["--search", "--entities"])
def test_the_command_does_not_replace_a_text_by_less(cli, tmp_path, option):
    (path := tmp_path / "a.txt").write_text(TEXTS[0], "utf-8")
    assert "lose text" in cli("segment", option, path, "-o", path).stderr
    assert path.read_text("utf-8") == TEXTS[0]
