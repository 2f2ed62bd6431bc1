import csv
import json

import pytest

import crfseg
from crfseg import CrfsegError, Segmenter

TEXT = "李明住在杭州"
FOUND = [
    {"text": "李明", "start": 0, "end": 2, "kind": "person"},
    {"text": "杭州", "start": 4, "end": 6, "kind": "place"},
]


def written(path, content):
    path.write_text(content, "utf-8")
    return path


def test_segment_writes_the_entities_of_each_line(cli):
    lines = f"{TEXT}\n\n你好\n"
    assert cli("segment", "--entities", input=lines).stdout == "李明/person 杭州/place\n\n\n"
    output = cli("segment", "--entities", "--tags", "-f", "jsonl", input=lines).stdout
    assert [json.loads(line)["entities"] for line in output.splitlines()] == [FOUND, [], []]
    assert "--entities needs" in cli("segment", "--entities", "-f", "bies", input="").stderr


def test_each_kind_of_table_gets_a_column(cli, tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows, options = [{"t": TEXT}, {"t": None}], ["--column", "t", "--entities"]
    output = cli("segment", written(tmp_path / "a.csv", f'n,t\n1,"好\n{TEXT}"\n'), *options).stdout
    [row] = csv.DictReader(output.splitlines())
    assert row["entities"] == "李明/person 杭州/place"
    lines = written(tmp_path / "a.jsonl", "\n".join(map(json.dumps, rows)))
    output = cli("segment", lines, *options).stdout
    assert [json.loads(line)["entities"] for line in output.splitlines()] == [FOUND, None]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    cli("segment", tmp_path / "a.parquet", *options, "-o", tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet")["entities"].to_pylist() == [FOUND, None]


def test_the_commands_train_use_describe_and_score_a_model(cli, orders, tmp_path):
    gold = written(tmp_path / "gold.jsonl", "\n".join(map(json.dumps, orders)))
    model = tmp_path / "own.model"
    assert "36 BRAND, 36 ITEM" in cli("train-entities", gold, "-o", model).stderr
    output = cli("segment", "--entity-model", model, input="青禾水杯包邮").stdout
    assert output == "青禾/BRAND 水杯/ITEM\n"
    assert json.loads(cli("info", model, "--json").stdout)["kinds"] == ["BRAND", "ITEM"]
    score = json.loads(cli("evaluate", gold, "--entity-model", model, "--json").stdout)
    assert (score["f1"], score["kinds"]["ITEM"]["gold"]) == (1, 36)
    assert cli("segment", "--entity-model", model, "-o", model, input="青禾").exit_code
    with pytest.raises(CrfsegError, match="name your own with `entity_model`"):
        crfseg.evaluate(gold)


def test_the_bundled_model_is_scored_on_the_kinds_that_the_gold_marks(tmp_path):
    gold = "李明 S-PER\n住在 O\n杭州 O\n\n苹果 S-FRUIT\n很 S-PER\n甜 O\n"
    score = crfseg.evaluate(written(tmp_path / "gold.txt", gold))
    assert (list(score.kinds), score.precision, score.recall) == (["person"], 1, 0.5)
    assert str(score).splitlines()[1].split() == ["100.00", "50.00", "66.67", "2", "1", "person"]


def test_spacy_sets_and_saves_entities(shop_model, tmp_path):
    import spacy

    from crfseg.integrations.spacy import blank

    assert blank()(TEXT).ents == ()
    doc = blank(entities=True)(f" {TEXT} 。")
    assert [(it.text, it.label_) for it in doc.ents] == [("李明", "person"), ("杭州", "place")]
    segmenter = Segmenter(entity_model=shop_model, user_words=["鞋带"], strict=True)
    blank(segmenter, entities=True).to_disk(tmp_path)
    doc = spacy.load(tmp_path)("想买青禾鞋带盒")
    assert [(it.text, it.label_) for it in doc.ents] == [("青禾", "BRAND"), ("鞋", "ITEM")]
    assert doc.text == "想买青禾鞋带盒"
    assert all(token.tag_ for token in doc)
    assert not doc.has_annotation("DEP")


def test_a_kind_is_written_without_spaces(cli, tmp_path):
    crfseg.train_entities([{"text": TEXT, "spans": [[0, 2, "Full Name"]]}], tmp_path / "model")
    output = cli("segment", "--entity-model", tmp_path / "model", input=TEXT).stdout
    assert output == "李明/Full_Name\n"
