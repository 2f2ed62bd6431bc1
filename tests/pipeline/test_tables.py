import csv
import io
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import CrfsegError, Segmenter
from crfseg.corpus import files
from crfseg.corpus.tables import csv_table, read_column
from crfseg.pipeline import OutputFormat, segment_each, segment_files

BOM = "\ufeff"
cells = st.text('我们喜欢学习𠮷a1 ,;\t"\r\n=+-@＝\\', max_size=8)


@pytest.fixture(scope="module")
def segmenter(tiny_model):
    return Segmenter(tiny_model)


@pytest.fixture(scope="module")
def extend(segmenter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def extend(text, name="in.csv", encoding="utf-8", jobs=1, **options):
        (folder / name).write_bytes(text.encode(encoding))
        format = OutputFormat(**{"column": "text"} | options)
        segment_files(segmenter, folder / name, folder / "out", format, jobs=jobs)
        return (folder / "out").read_bytes().decode()

    return extend


def words_of(segmenter, text):
    return [word for word in segmenter.cut(text) if not word.isspace()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_csv_keeps_its_bytes_and_gets_a_last_column(extend, encoding):
    table = 'id,text,备注\r\n007,我们喜欢学习。,"很好"\r\n\r\n2,"今天\n天气很好",\r\n3\r\n'
    assert extend(table, encoding=encoding) == (
        f'{BOM}id,text,备注,words\r\n007,我们喜欢学习。,"很好",我们 喜欢 学习 。\r\n\r\n'
        '2,"今天\n天气很好",,今天 天气 很 好\r\n3,,,\r\n'
    )


@pytest.mark.parametrize("delimiter", ",;\t")
@given(rows=st.lists(st.tuples(cells, cells), max_size=4), block_bytes=st.integers(1, 60))
def test_any_table_reads_back_with_its_words(extend, segmenter, delimiter, rows, block_bytes):
    if delimiter == "\t":  # there a row of several lines may be refused, if each has a tab
        rows = [[c.replace("\t", "") for c in r] if {*"\r\n"} & {*"".join(r)} else r for r in rows]
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([("note", "text"), *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", block_bytes)
        patch.setattr(files.encodings, "detect", lambda *_: "utf-8")
        patch.setattr(files.encodings, "SAMPLE_BYTES", 1)
        output = extend(written.getvalue(), "in.txt")
    read = list(csv.reader(io.StringIO(output.removeprefix(BOM), newline=""), delimiter=delimiter))
    assert [row[:2] for row in read] == [["note", "text"], *map(list, rows)]
    for _, text, words in read[1:]:
        expected = " ".join(words_of(segmenter, text))
        assert words == "'" * expected.startswith(tuple("=+-@＝")) + expected


def test_quotation_marks_in_tsv_that_was_never_quoted(extend):
    table = 'text\tid\n"我们\t1\n学习"了\t2\n"学习"我们\t3\n"好\t4\n'
    rows = [line.split("\t") for line in extend(table, "in.tsv").splitlines()]
    assert [row[:2] for row in rows] == [line.split("\t") for line in table.splitlines()]
    assert rows[2][2] == '学习 " 了'


def test_stray_quotation_marks_join_no_cells_of_tsv(extend):
    table = 'a\ttext\tb\n1\t"我们\t学习"\n"2\t好\tx\n3\t好\ty"\n'
    rows = [line.split("\t") for line in extend(table, "in.tsv").splitlines()]
    assert [row[:3] for row in rows] == [line.split("\t") for line in table.splitlines()]


@given(
    records=st.lists(
        st.fixed_dictionaries(
            {"more": st.lists(st.dictionaries(st.just("text"), cells)), "n": st.integers()},
            optional={"正文": st.none() | cells | st.just("我\ud83d")},
        ),
        max_size=3,
    ),
    ascii_only=st.booleans(),
)
def test_json_lines_get_a_list(extend, segmenter, records, ascii_only):
    records = [{"正文": "我们"}, {}, *records]
    lines = [
        json.dumps(r, ensure_ascii=ascii_only or "\ud83d" in (r.get("正文") or "")) for r in records
    ]
    output = extend("\n".join(lines), "in.jsonl", column="正文").split("\n")[:-1]
    for line, record, extended in zip(lines, records, output, strict=True):
        text = record.get("正文")
        words = None if text is None else words_of(segmenter, text)
        assert json.loads(extended) == record | {"words": words}
        assert extended.startswith(line[:-1])


def test_terms_and_tags_in_tables(extend, segmenter):
    options = {"stop_words": ["我们"], "tags": True}
    pairs = segmenter.tag("我们喜欢学习。")[1:3]
    cell = " ".join(map("/".join, pairs))
    assert extend("text\n我们喜欢学习。\n", **options).endswith(f",{cell}\n")
    record = json.loads(extend('{"text": "我们喜欢学习。"}', "in.jsonl", **options))
    assert list(zip(record["words"], record["tags"], strict=True)) == pairs


def test_a_space_after_each_comma_is_no_text(extend):
    assert extend('id, text\n1, "我们,学习"\n').endswith('1, "我们,学习","我们 , 学习"\n')


def test_title_rows_are_kept(extend):
    titles = "sep=;\n本季评论;\n\n"
    assert extend(f"{titles}id;text\n1;学习\n") == f"{BOM}{titles}id;text;words\n1;学习;学习\n"


def test_a_column_called_words_is_left_alone(extend):
    assert extend("text,words\n学习,1\n") == f"{BOM}text,words,text_words\n学习,1,学习\n"
    assert json.loads(extend('{"text":"学习","words":1}'))["text_words"] == ["学习"]


def test_jobs_change_nothing(extend, monkeypatch):
    table = "id,text\n" + '1,"我们喜欢\n学习"\n2,今天天气很好\n' * 300
    whole = extend(table)
    monkeypatch.setattr(files, "BLOCK_BYTES", 100)
    monkeypatch.setattr(files.encodings, "SAMPLE_BYTES", 100)
    assert extend(table, jobs=3) == whole


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,review\n1,好\n", "no column 'text'; it has 'label', 'review'"),
        ('{"label": 1, "review": "好"}', "no column 'text'; it has 'label', 'review'"),
        ("label,review\n1,text\n", "no column 'text'.* If line 2 is the header"),
        ('text\tid\n"我们\t1\n学习"\t2\n', "line 2: this may be one row .* or 2 rows"),
        ("标题,,\n,label,review\n0,1,好\n", "it has '', 'label', 'review'"),
        ("text,text\n", "2 columns named 'text'"),
        (" \n", "is empty"),
        ('\nid,text\n1,"好\n吃"\n2,好,吃\n', "line 5: the row has more cells"),
        ('id,text\n1,好\n2,"好\n3,吃\n', "line 3: a quoted cell is not closed"),
        ('id,text\n2,"好\n3,"吃"\n', "line 2: a quoted cell is not closed"),
        ('[{"text": "好"}]', "line 1: expected one JSON object"),
        ('{"text": "好"}\n{"text": "好"', "line 2: expected one JSON object"),
        ('{"text": "好"}\n{"text": ["好"]}', "line 2: the value in the column is not a string"),
    ],
)
def test_bad_tables_are_refused(extend, text, message):
    with pytest.raises(CrfsegError, match=message):
        extend(text)


def test_an_open_quote_is_refused_at_the_limit(extend, monkeypatch):
    monkeypatch.setattr(csv_table, "MAX_CELL_LENGTH", 1000)
    with pytest.raises(CrfsegError, match="line 2: a quoted cell passes the limit"):
        extend('id,text\n1,"' + "a\n" * 1000)


def test_several_tables_share_one_header(segmenter, tmp_path):
    for name, text in {"a": "id,text\n1,我们\n", "b": "id,text\n2,学习", "c": "text\n好"}.items():
        (tmp_path / f"{name}.csv").write_text(text, "utf-8")
    a, b, c, out = (tmp_path / f"{name}.csv" for name in ("a", "b", "c", "out"))
    format = OutputFormat(column="text")
    segment_files(segmenter, [a, b], out, format)
    assert out.read_text("utf-8-sig") == "id,text,words\n1,我们,我们\n2,学习,学习\n"
    with pytest.raises(CrfsegError, match="other columns"):
        segment_files(segmenter, [a, c], out, format)
    with pytest.raises(CrfsegError, match="in CSV, not JSON Lines"):
        segment_files(segmenter, a, tmp_path / "out.jsonl", format)


def test_any_text_is_kept_or_refused_with_a_line(extend):
    rng, outcomes = random.Random(0), set()
    pieces = [*'{}[]",:\t\r\n\\ u中', '{"text":', '"a"', "\\ud83d", "NaN", '{"text":"中"}\n']
    for _ in range(300):
        header = rng.choice(["a,text,b\n", "a\ttext\n", '{"text": null}\n'])
        table = header + "".join(rng.choices(pieces, k=rng.randrange(8)))
        try:
            remaining = iter(extend(table, "in.txt"))
        except CrfsegError as error:
            outcomes.add(str(error).split(", ")[1][:4])
        else:
            outcomes.add("read")
            assert all(char in remaining for char in table)
    assert outcomes == {"read", "line"}


def test_json_as_python_writes_it(extend):
    table = '{"text": NaN}\r\n\r\n{"text": "学习", "x": Infinity} \r\n{ }\r\n'
    assert extend(table, "in.jsonl") == (
        '{"text": NaN,"words":null}\r\n\r\n{"text": "学习", "x": Infinity,"words":["学习"]} \r\n'
        '{ "words":null}\r\n'
    )


def test_a_key_that_shows_late_is_refused_with_its_cure(extend, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 20)
    table = '{"text": "a"}\n' * 5 + '{"text": "b", "words": 1}\n'
    with pytest.raises(CrfsegError, match=r"line 6: .* key 'words' already.*`prefix`"):
        extend(table)
    assert extend(table, prefix="new_").endswith('"words": 1,"new_words":["b"]}\n')


def test_shards_get_the_same_keys_and_may_be_empty(segmenter, tmp_path):
    shards = ["", '{"text": "我们"}\n', '{"text": "学习", "tags": []}\n']
    paths = [tmp_path / f"part-{number}.jsonl" for number in range(3)]
    for path, shard in zip(paths, shards, strict=True):
        path.write_text(shard, "utf-8")
    format = OutputFormat(column="text", tags=True)
    segment_files(segmenter, paths, tmp_path / "all.jsonl", format)
    each = "".join(
        p.read_text("utf-8") for p in segment_each(segmenter, paths, tmp_path / "out", format)
    )
    assert each == (tmp_path / "all.jsonl").read_text("utf-8")
    assert [json.loads(line)["text_words"] for line in each.splitlines()] == [["我们"], ["学习"]]


@pytest.mark.parametrize("name", ["a.csv", "a.TSV.gz", "a.jsonl", "a.json", "a.parquet", "a.xlsx"])
def test_a_table_needs_a_column(segmenter, tmp_path, name):
    (tmp_path / name).write_text("id,text\n")
    with pytest.raises(CrfsegError, match=r"is a table: .*`column`"):
        segment_files(segmenter, tmp_path / name, tmp_path / name)
    assert (tmp_path / name).read_text() == "id,text\n"


def test_a_table_on_standard_input_is_not_replaced_by_its_words(segmenter, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("id,text\n")
    with (tmp_path / "a.csv").open() as table:
        monkeypatch.setattr("sys.stdin", table)
        with pytest.raises(CrfsegError, match="also the output"):
            segment_files(segmenter, "-", tmp_path / "a.csv")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet"])
@pytest.mark.parametrize("granularity", ["fine", "coarse"])
def test_every_kind_gives_a_cell_the_words_and_tags_of_the_call(tmp_path, suffix, granularity):
    pd, rng = pytest.importorskip("pandas"), random.Random(0)
    pieces = [
        "进行",
        "研究很难",
        "到了",
        "对了",
        "招商",
        "银行",
        "3",
        ".5",
        "a",
        *"\n\n\r \u0301\u200d👍",
    ]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(1, 6))) for _ in range(300)]
    source, output = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    frame, segmenter = pd.DataFrame({"text": texts}), Segmenter(granularity=granularity)
    options = {"sep": "," if suffix == ".csv" else "\t"}
    if suffix == ".parquet":
        frame.to_parquet(source)
    elif suffix == ".jsonl":
        frame.to_json(source, orient="records", lines=True)
    else:
        frame.to_csv(source, lineterminator="\r\n", **options)
    assert list(read_column(source, "text")) == texts
    segment_files(segmenter, source, output, OutputFormat(column="text", tags=True))
    if suffix in (".csv", ".tsv"):
        written = pd.read_csv(output, keep_default_na=False, **options)["words"].tolist()
    else:
        frame = pd.read_json(output, lines=True) if suffix == ".jsonl" else pd.read_parquet(output)
        pairs = map(zip, frame["words"], frame["tags"])
        written = [" ".join(map("/".join, row)) for row in pairs]
    tagged = ([pair for pair in segmenter.tag(text) if pair[0].strip()] for text in texts)
    assert written == [" ".join(map("/".join, row)) for row in tagged]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("a.tsv", [["id", "text", "stars"], ["1", "好\n好\t好", "5"]]),
        ("a.tsv", [["id", "text", "stars"], ["1", "第一段。\n\t第二段。\n第三段。", "5"]]),
        ("a.csv", [["{id}", "text"], ["1", "好，好"]]),
        ("a.csv", [["", "type", "text"], ["0", "text", "今天下雨"]]),
        ("a.csv", [["id", "text"], ["1", "点赞;text;转发"], ["2", "好" * 200_000]]),
    ],
)
def test_cells_that_look_like_other_syntax_are_kept(tmp_path, name, rows):
    dialect = "excel-tab" if name.endswith(".tsv") else "excel"
    with (tmp_path / name).open("w", encoding="utf-8", newline="") as table:
        csv.writer(table, dialect).writerows(rows)
    segment_files(None, tmp_path / name, tmp_path / "out", OutputFormat(column="text"))
    with (tmp_path / "out").open(encoding="utf-8-sig", newline="") as table:
        assert [row[:-1] for row in csv.reader(table, dialect)] == rows
