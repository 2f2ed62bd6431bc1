"""The guide's own code, on the real engines."""

import os
import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import psycopg
import pytest

from crfseg.search import Analyzer

GUIDE = (Path(__file__).parents[2] / "docs/guides/search.md").read_text("utf-8")
TEXTS = [
    "C#和C语言的区别",
    "我在學習C++",
    "苹果ｉＰｈｏｎｅ１５的手机壳",
    "中华人民共和国于2024-03-15发布",
    "中国，家里的苹果",
    'this OR that, it\'s \\ "quoted" NEAR(a b)',
    "国家" + "x" * 5000,
    "",
]
SYNTAX = [*"\"'\\*^:()[]{}-+!&|<>~\0", "", " ", "AND", "NOT", "terms:", "<->", "𠮷😀", "\\\"'"]


def recipe(heading):
    code = re.search(rf"(?ms)^## {heading}\n.*?^```python\n(.*?)^```", GUIDE)[1]
    names = {"analyzer": Analyzer(), "texts": TEXTS}
    exec(code, names)
    return names


@pytest.fixture(scope="module")
def postgresql():
    """A connection to a server of the test's own, which listens only in a temporary folder."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    if not found or os.name != "posix":
        pytest.skip("no PostgreSQL server is installed")
    user = "nobody" if os.getuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *args):
            command = [Path(found).resolve().with_name(name), "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True)

        run("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-A", "trust", "-U", "test")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-k {folder} -h '' -p 5432")
        try:
            with psycopg.connect(host=folder, port=5432, user="test", dbname="postgres") as db:
                yield db
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture(scope="module")
def search(request):
    names = recipe(request.param)
    if request.param != "PostgreSQL":
        yield names["search"]
        return
    db = request.getfixturevalue("postgresql")
    names["fill"](db)
    yield partial(names["search"], db)
    db.rollback()


def on(*engines):
    return pytest.mark.parametrize("search", engines, indirect=True)


on_all = on("bm25s", "SQLite", "sqlite3", "DuckDB", "tantivy", "PostgreSQL")


@on_all
def test_the_right_document_comes_first(search):
    wanted = {"学习": 1, "C++": 1, "c#": 0, "iPhone15": 2, "蘋果手機": 2, "2024": 3, "OR": 5}
    wanted |= {"it's": 5, '"quoted': 5, "NEAR(": 5, "x" * 5000: 6}
    assert {query: next(iter(search(query))) for query in wanted} == wanted


@on_all
def test_syntax_stays_text(search):
    for text in SYNTAX:
        assert list(search(text)) == [], text
        assert list(search(f"{text}发布{text} {text}")) == [3], text


@on("SQLite", "PostgreSQL")
def test_every_phrase_is_found_and_no_other(search):
    text = "中华人民共和国于"
    for start in range(len(text)):
        for end in range(start + 1, len(text) + 1):
            assert 3 in search(text[start:end], phrase=True)
    wanted = {
        "国家": [6],
        "中國，家": [4],
        "果iphone15的": [2],
        "共和人民": [],
        "OR that, it's \\ \"": [5],
    }
    assert {query: list(search(query, phrase=True)) for query in wanted} == wanted
    assert [text for text in SYNTAX if search(text, phrase=True)] == []


@on("SQLite")
def test_fts5_marks_the_original_text(search):
    assert search("c++", phrase=True) == {1: "我在學習[C++]"}
    assert search("民共和", phrase=True) == {3: "中华人[民共和]国于2024-03-15发布"}
    assert search("iphone 15", phrase=True) == {2: "苹果[ｉＰｈｏｎｅ１５]的手机壳"}
