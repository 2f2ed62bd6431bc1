import pytest

from crfseg.corpus.delimited import escaped_cells, find_header


@pytest.mark.parametrize(
    ("table", "header"),
    [
        (",type,text\n0,text,今天下雨", (["", "type", "text"], ",", 0, 1)),
        ("id,text\n1,点赞;text;转发", (["id", "text"], ",", 0, 1)),
        ('本季评论;\n\n"编\n号"; "text"\n1;好', (["编\n号", "text"], ";", 2, 4)),
        ("a,b\ttext \n", (["a,b", "text"], "\t", 0, 1)),
        ("text\n好;吃", (["text"], ",", 0, 1)),
        ("id,review\n1,好", None),
        ("标题\n" * 10 + "text", None),
    ],
)
def test_the_header_is_the_first_row_that_names_the_column(table, header):
    assert find_header(table.splitlines(keepends=True), "text".__eq__) == header


def test_no_cell_starts_a_formula():
    cells = ["=1+1", "＠青禾", "-3", "1-3", ""]
    assert escaped_cells(cells, ",") == ["'=1+1", "'＠青禾", "'-3", "1-3", ""]
