import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import CrfsegError, Segmenter
from crfseg.integrations.arrow import cut

FIXTURES = Path(__file__).parents[1] / "fixtures"
TYPES = [pa.string(), pa.large_string(), pa.string_view()]
TEXTS = ["我们喜欢学习", None, "", "café \n𠮷野家👍🏽\0", "中国人民", None]
SEGMENTER = Segmenter(FIXTURES / "crf-format-1.model")


def expected(texts, segmenter=SEGMENTER):
    return [None if text is None else segmenter.cut(text) for text in texts]


@given(
    st.lists(st.lists(st.none() | st.text() | st.text("我们中国人 ，1a"), max_size=12), max_size=3),
    st.sampled_from(TYPES),
    st.integers(0, 10),
    st.integers(0, 30),
)
def test_any_slice_of_any_chunks_is_cut_like_its_rows(chunks, text_type, start, length):
    column = pa.chunked_array(chunks, text_type)[start : start + length]
    words = cut(column, SEGMENTER)
    words.validate(full=True)
    assert words.to_pylist() == expected(column.to_pylist())


@pytest.mark.parametrize("threads", [1, 3])
def test_a_large_array_stays_in_order_and_shares_its_bytes(sample_corpus, threads):
    lines = sample_corpus.read_text(encoding="utf-8").replace(" ", "").splitlines()
    texts = [*lines, None] * 30 + ["".join(lines) * 20, "", None]
    column = pa.array(texts)[5:]
    words = cut(column, SEGMENTER, threads)
    assert words.type == pa.list_(pa.string())
    assert words.to_pylist() == expected(texts[5:])
    assert words.values.buffers()[2].address == column.buffers()[2].address


def test_bytes_under_a_null_reach_no_word(tmp_path):
    _, offsets, data = pa.array(["我们".encode(), b"\xff\xfe", "学习".encode()]).buffers()
    column = pa.Array.from_buffers(pa.string(), 3, [pa.py_buffer(bytes([0b101])), offsets, data])
    pq.write_table(pa.table({"words": cut(column, SEGMENTER)}), tmp_path / "words.parquet")
    words = pq.read_table(tmp_path / "words.parquet")["words"]
    assert words.to_pylist() == expected(["我们", None, "学习"])


@pytest.mark.parametrize(
    "column",
    [
        pa.array(TEXTS).dictionary_encode(),
        pa.nulls(3),
        pa.array([], pa.string()),
        pa.array(["", ""]),
        pa.chunked_array([], pa.string_view()),
    ],
)
def test_columns_of_other_layouts(column):
    assert cut(column, SEGMENTER).to_pylist() == expected(column.to_pylist())


@pytest.mark.parametrize(
    "options",
    [
        {"user_words": ["喜欢学习"], "strict": True},
        {"forbidden": ["我们", "中国"]},
        {"patterns": ["们喜"]},
        {"granularity": "coarse"},
        {"rules": False},
        {"model": FIXTURES / "densenet-format-1.model"},
    ],
)
def test_any_segmenter(options):
    segmenter = Segmenter(**options)
    texts = [*TEXTS, "他在中国科学院工作"]
    assert cut(pa.array(texts)[1:], segmenter).to_pylist() == expected(texts[1:], segmenter)
    assert cut(pa.array(texts), segmenter).to_pylist() == expected(texts, segmenter)


@pytest.mark.parametrize("bad", [b"\xe6\x88", b"\xed\xa0\x80", b"\xf7\xbf\xbf\xbf", b"\xc0\x80"])
def test_invalid_utf8_is_refused_with_its_row(bad):
    chunks = [pa.array(rows).view(pa.string()) for rows in ([b"a"] * 4, [b"b", b"c", bad, b"\x91"])]
    with pytest.raises(CrfsegError, match="row 6 is not valid UTF-8"):
        cut(pa.chunked_array(chunks), SEGMENTER)


@pytest.mark.parametrize(
    "column", [pa.array([1]), pa.array([b"a"]), pd.Series([1, "a"]), pl.Series([1]), ["我们"]]
)
def test_what_is_no_column_of_strings_is_refused(column):
    with pytest.raises(CrfsegError, match="expected a"):
        cut(column, SEGMENTER)


@pytest.mark.parametrize("dtype", [object, "string", "category", pd.ArrowDtype(pa.string())])
def test_a_pandas_column_keeps_its_index_and_reads_like_lists(dtype):
    column = pd.Series(TEXTS, index=list("abcdef"), name="text", dtype=dtype)
    words = cut(column, SEGMENTER)
    assert (words.name, list(words.index)) == ("text", list("abcdef"))
    assert words.tolist() == words.to_numpy().tolist() == expected(TEXTS)
    assert pickle.loads(pickle.dumps(words)).tolist() == expected(TEXTS)
    assert words["b"] is None
    assert words.map(type)["a"] is list
    assert "".join(words.explode().dropna()) == "".join(filter(None, TEXTS))


def test_what_people_do_next_with_a_frame():
    frame = pd.DataFrame({"id": [1, 1, 2], "text": ["我们喜欢学习", "中国人民", None]})
    plain = frame.assign(words=expected(["我们喜欢学习", "中国人民", None]))
    frame["words"] = cut(frame["text"], SEGMENTER)
    pd.testing.assert_frame_equal(frame, plain)
    first = SEGMENTER.cut("我们喜欢学习")
    assert frame.iloc[0]["words"] == next(frame.iterrows())[1]["words"] == first
    assert frame.apply(lambda row: row["words"], axis=1)[0] == first
    assert frame["words"].map(set, na_action="ignore")[0] == set(first)
    assert frame["words"].str.len()[0] == len(first)
    assert frame.explode("words")["words"].tolist()[: len(first)] == first
    assert frame.groupby("id")["words"].sum()[1] == first + SEGMENTER.cut("中国人民")
    assert pd.concat([frame, plain]).merge(frame[["id"]])["words"][0] == first
    assert cut(frame["text"][:0], SEGMENTER).tolist() == []


def test_pandas_reads_its_own_parquet_file_back(tmp_path):
    cut(pd.Series(TEXTS), SEGMENTER).to_frame("words").to_parquet(tmp_path / "words.parquet")
    rows = pd.read_parquet(tmp_path / "words.parquet")["words"]
    assert [row.tolist() if isinstance(row, np.ndarray) else row for row in rows] == expected(TEXTS)


def test_a_polars_column():
    words = cut(pl.Series("text", TEXTS), SEGMENTER)
    assert (words.name, words.dtype) == ("text", pl.List(pl.String))
    assert words.to_list() == expected(TEXTS)
