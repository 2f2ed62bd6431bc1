from pathlib import Path

import numpy as np
import pytest

from crfseg.support.paths import files_in, listed


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("terms").touch()
    Path("lists").mkdir()


@pytest.mark.parametrize(
    "given",
    [
        "missing",
        ["terms"],
        ["lists"],
        ["terms", "trems"],
        ["词表.txt", "missing"],
        ["missing.CSV.gz"],
        ["./missing"],
        ["/data/missing"],
        [r"D:\data\missing"],
        ["-", Path("missing"), "other"],
        np.array(["terms", "terms"]),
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
        ["README.txt", "云计算", "大数据"],
        ["很长" * 10_000],
        ["有\0空字符"],
        [["terms"]],
    ],
    ids=lambda given: ascii(given)[:40],
)
def test_words_that_resemble_paths_are_words(given):
    assert files_in(given) == []


def test_what_would_iterate_as_something_else_is_refused():
    frame = pytest.importorskip("pandas").DataFrame({"word": ["云计算"]})
    for given in (frame, b"terms", 0):
        with pytest.raises(TypeError, match=type(given).__name__):
            listed(given)
