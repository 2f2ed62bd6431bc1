from itertools import repeat

import pytest

from crfseg import CrfsegError, extract_keywords
from crfseg.keywords import collection_keywords, read_documents

GOODS = ["电动车", "手机", "香烟", "电缆", "摩托车", "白酒", "黄金", "现金", "钢材", "柴油"]
CASES = [
    f"被告人到案。被告人在{place}盗窃{goods}，被告人供认，{goods}已发还。"
    for goods in GOODS
    for place in ("仓库", "商场", "工地", "车站")
]


def test_what_every_document_has_drops_out():
    assert "被告人" in dict(extract_keywords(CASES[0], 2))
    ranked = collection_keywords(CASES)
    assert all(keywords and "被告人" not in dict(keywords) for keywords in ranked)
    assert ranked[0][0][0] == "电动车"


@pytest.mark.parametrize("texts", [[], CASES[:1], CASES[:2], CASES[:1] * 50, [None, "", CASES[0]]])
def test_a_few_documents_keep_their_own_keywords(texts):
    for text, keywords in zip(texts, collection_keywords(texts), strict=True):
        assert dict(keywords) == pytest.approx(dict(extract_keywords(text or "")))


def test_a_column_has_a_document_in_each_row(tmp_path, cli):
    table = tmp_path / "cases.csv"
    table.write_text("id,text\n0,\n" + "".join(f"1,{case}\n" for case in CASES), "utf-8")
    assert list(read_documents(table, column="text"))[1] == (f"{table}:2", CASES[0])
    rows = cli("keywords", table, "--column=text", "--collection", "-n1").stdout.splitlines()
    assert [row.split("\t")[:2] for row in rows] == [
        [f"{table}:{number}", keywords[0][0]]
        for number, keywords in enumerate(collection_keywords(CASES, 1), 2)
    ]
    assert "name the --column" in cli("keywords", table).stderr


def test_an_endless_collection_is_refused():
    with pytest.raises(CrfsegError, match="200,000,000 characters"):
        collection_keywords(repeat("好" * 1_000_000))
