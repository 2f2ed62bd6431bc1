from datetime import UTC, datetime
from decimal import Decimal

import pytest

from crfseg import CrfsegError, Segmenter
from crfseg.corpus.tables import read_column
from crfseg.pipeline import OutputFormat, segment_each, segment_files

pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
FORMAT = OutputFormat(column="text")


@pytest.fixture
def extend(tmp_path):
    def extend(inputs, format=FORMAT, **reading):
        segment_files(None, inputs, tmp_path / "out.parquet", format)
        return pq.read_table(tmp_path / "out.parquet", **reading)

    return extend


@pytest.fixture
def source(tmp_path):
    return tmp_path / "in.parquet"


@pytest.mark.parametrize("options", [{}, {"stop_words": ["我们"], "tags": True}])
@pytest.mark.parametrize("text_type", [pa.string(), pa.dictionary(pa.int32(), pa.string())])
def test_files_become_one_table_with_lists(extend, source, options, text_type):
    table = pa.table({"text": pa.array(["我们 喜欢学习", None, ""], text_type), "id": [1, 2, 3]})
    pq.write_table(table, source, row_group_size=2)
    result = extend([source] * 2, OutputFormat(column="text", **options))
    assert result.select(["text", "id"]).to_pylist() == table.to_pylist() * 2
    assert result["text"].type == text_type
    assert result["words"].to_pylist() == [["我们", "喜欢", "学习"][bool(options) :], None, []] * 2
    if options:
        pairs = Segmenter().tag("我们 喜欢学习")[2:]
        assert result["tags"][0].as_py() == [tag for _, tag in pairs]


def test_a_name_may_tell_the_compression_inside(tmp_path):
    path = tmp_path / "frame.parquet.gzip"
    pq.write_table(pa.table({"text": ["学习"]}), path, compression="gzip")
    assert list(read_column(path, "text")) == ["学习"]


def test_bad_tables_are_refused(extend, source, tmp_path):
    pq.write_table(pa.table({"text": pa.array([b"\xe6"]).view(pa.string()), "id": [1]}), source)
    for column, message in {"id": "strings", "review": "has 'text', 'id'", "text": "UTF8"}.items():
        with pytest.raises(CrfsegError, match=rf"in\.parquet.*{message}"):
            extend(source, OutputFormat(column=column))
    pq.write_table(pa.table({"text": ["好"]}), tmp_path / "other.parquet")
    with pytest.raises(CrfsegError, match="other columns"):
        extend([source, tmp_path / "other.parquet"])
    source.write_text("text\n")
    with pytest.raises(CrfsegError, match=r"in\.parquet: "):
        extend(source)


@pytest.mark.parametrize(("moment", "unit"), [(datetime(9999, 12, 31), "us"), (123_456_789, "ns")])
def test_sparks_timestamps_stay_and_it_sees_the_new_column(extend, source, moment, unit):
    times = pa.array([moment], pa.timestamp(unit))
    table = pa.table(
        {"text": ["学习"], "until": times, "all": pa.ListArray.from_arrays([0, 1], times)}
    )
    footer = {"org.apache.spark.sql.parquet.row.metadata": "{}", "org.apache.spark.version": "4"}
    pq.write_table(
        table.replace_schema_metadata(footer), source, use_deprecated_int96_timestamps=True
    )
    result = extend(source, coerce_int96_timestamp_unit=unit)
    assert result.select(table.schema.names).to_pylist() == table.to_pylist()
    written = pq.read_metadata(source.with_stem("out"))
    assert written.schema.column(1).physical_type == "INT96"
    assert set(written.metadata) == {b"ARROW:schema", b"org.apache.spark.version"}


def test_decimals_and_timestamps_keep_their_types(extend, source):
    columns = {
        "text": ["学习"],
        "price": [Decimal("1.50")],
        "at": [datetime(9999, 12, 31, tzinfo=UTC)],
    }
    pq.write_table(pa.table(columns), source, store_decimal_as_integer=True)
    assert extend(source).drop_columns("words") == pq.read_table(source)
    assert pq.read_metadata(source.with_stem("out")).schema.column(1).physical_type == "INT32"


def test_a_type_that_pyarrow_would_lose_is_refused(extend, source):
    duckdb = pytest.importorskip("duckdb")
    duckdb.sql("select '学习' as text, interval 3 day as wait").write_parquet(str(source))
    with pytest.raises(CrfsegError, match="INTERVAL"):
        extend(source)


def test_a_dataset_keeps_its_keys_and_skips_its_markers(extend, source, tmp_path):
    columns = {
        "text": ["学习", "我们"],
        "year": [2024, 2025],
        "code": ["007", None],
        "市": ["甲/乙"] * 2,
    }
    pq.write_to_dataset(pa.table(columns), source, partition_cols=["市", "year", "code"])
    (source / "_SUCCESS").touch()
    assert extend(source).to_pydict() == columns | {"words": [["学习"], ["我们"]]}
    parts = sorted(source.rglob("*.parquet"))
    assert extend(parts)["year"].to_pylist() == [2024, 2025]
    assert list(read_column(source, "text")) == columns["text"]
    outputs = segment_each(None, source, tmp_path / "each", FORMAT)
    assert outputs == [tmp_path / "each" / part.relative_to(source) for part in parts]
    assert pq.read_schema(outputs[0]).names == ["text", "words"]
    with pytest.raises(CrfsegError, match="would replace"):
        segment_files(None, source, parts[0], FORMAT)


def test_a_part_may_have_only_nulls_or_no_rows(extend, source):
    source.mkdir()
    for name, cells in {"a": [None], "b": [], "c": ["学习"]}.items():
        pq.write_table(pa.table({"text": cells, "city": cells}), source / f"{name}.parquet")
    assert extend(source).to_pydict() == {
        "text": [None, "学习"],
        "city": [None, "学习"],
        "words": [None, ["学习"]],
    }
