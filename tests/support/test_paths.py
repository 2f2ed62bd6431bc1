from pathlib import Path

import numpy as np
import pytest

from crfseg import CrfsegError
from crfseg.support.paths import files_in, files_or_content, listed, names_files


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("terms").touch()
    Path("lists").mkdir()


@pytest.mark.parametrize(
    "given",
    [
        "missing",
        "my words",
        [Path("terms"), Path("my words")],
        ["词表.txt", "missing.CSV.gz", r"D:\data\missing.utf8"],
        ["-", Path("missing")],
        np.array(["a.txt", "b.txt"]),
    ],
    ids=str,
)
def test_a_mistyped_path_is_still_a_path(given):
    assert files_in(given) == listed(given)


@pytest.mark.parametrize(
    "given",
    [
        ["Node.js"],
        ["Node.js", "Vue.js", "ASP.NET"],
        ["3.14", "example.com", "TCP/IP"],
        ["-"],
        [".", "..", "/"],
        ["terms", "云计算", "大数据"],
        ["terms"],
        ["lists"],
        ["default"],
        [".txt"],
        ["请 打开 a.txt"],
        ["a.txt\n"],
        ["很长" * 10_000],
        ["有\0空字符"],
        [["terms"]],
    ],
    ids=lambda given: ascii(given)[:40],
)
def test_words_that_resemble_paths_are_words(given):
    assert files_in(given) == []


def test_each_item_of_a_list_of_words_is_judged_alone():
    given = ["default", "蛋挞", "more.txt", "-", "云计算"]
    assert files_or_content(given) == [["default", "蛋挞"], "more.txt", ["-", "云计算"]]


def test_sentences_and_paths_do_not_mix():
    with pytest.raises(CrfsegError, match=r"both a path, 'a\.txt', and text, 'part-2'"):
        names_files(["a.txt", "part-2"])


@pytest.mark.parametrize("path", [r"C:\My Files\words.txt", "./my words.txt", "/a b/c.csv"])
def test_a_string_that_could_be_either_is_refused(path):
    with pytest.raises(CrfsegError, match="give it as a Path"):
        files_in([path])


def test_what_would_iterate_as_something_else_is_refused():
    frame = pytest.importorskip("pandas").DataFrame({"word": ["云计算"]})
    for given in (frame, b"terms", 0):
        with pytest.raises(TypeError, match=type(given).__name__):
            listed(given)
