import pickle

import pytest

from crfseg import CrfsegError
from crfseg.segmenting.stop_words import term_filter

WORDS = ["我们", "的", " ", "The", "ＴＨＥ", "苹果", "，", "★", "🎉", "3.5%"]


def test_no_stop_words_leave_all_content():
    assert term_filter(()).terms(WORDS) == ["我们", "的", "The", "ＴＨＥ", "苹果", "🎉", "3.5%"]


@pytest.mark.parametrize("name", [None, "default"])
def test_the_shipped_list_drops_function_words_of_both_scripts(name):
    assert term_filter(name).terms([*WORDS, "我們", "這個"]) == ["苹果", "🎉", "3.5%"]


def test_the_shipped_list_keeps_what_sentiment_needs():
    words = ["不", "没", "没有", "不是", "别", "无", "很", "太", "最", "好", "但是", "沒有", "無"]
    assert term_filter().terms(words) == words


def test_stop_words_match_in_any_case_and_width_and_pickle():
    copy = pickle.loads(pickle.dumps(term_filter(word for word in ["tHe", " 的 "])))
    assert copy.terms(WORDS) == ["我们", "苹果", "🎉", "3.5%"]


def test_files_are_read_again_when_they_change(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second.txt"
    first.write_bytes("我们\r\n\r\n的\r\n".encode("utf-16"))
    second.write_bytes("苹果\n".encode("gbk"))
    assert term_filter(str(first)).stop_words == {"我们", "的"}
    assert term_filter(first) is term_filter(first)
    first.write_bytes("它\n".encode("gbk"))
    assert term_filter(str(first), "gbk").stop_words == {"它"}
    assert term_filter([first, second], "gbk").stop_words == {"它", "苹果"}


def test_a_missing_file_is_named():
    with pytest.raises(CrfsegError, match="stopwords"):
        term_filter("stopwords")
