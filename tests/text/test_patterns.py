import re
import signal

import pytest

from crfseg import CrfsegError, Segmenter


@pytest.fixture
def cut(tiny_model):
    return lambda text, *patterns, **more: Segmenter(tiny_model, patterns=patterns, **more).cut(
        text
    )


@pytest.mark.parametrize("rules", [True, False])
@pytest.mark.parametrize(
    ("pattern", "word"),
    [("#[^#]+#", "#今天 吃什么#"), (r"\d+号线", "13号线"), (re.compile("no: .", re.I), "NO: 7")],
)
def test_a_match_is_a_word(cut, pattern, word, rules):
    assert word in cut(f"我们说{word}很好", pattern, rules=rules)


def test_the_leftmost_match_wins_and_then_the_longest(cut):
    assert cut("甲乙丙丁戊", "乙丙丁戊", "甲乙", "甲乙丙", "丁戊", "x*") == ["甲乙丙", "丁戊"]


def test_a_match_takes_all_of_a_span_of_the_rules(cut):
    assert "2.5 mg" in cut("每次2.5 mg口服", r"\d+ mg")


@pytest.mark.parametrize("rules", [True, False])
def test_a_user_word_cuts_into_no_match(cut, rules):
    words = cut("看《活着》吧", "《.*?》", user_words=["看《活", "活着"], rules=rules)
    assert words == ["看", "《活着》", "吧"]


def test_each_line_is_searched_by_itself(cut):
    words = cut("《甲\r\n乙》\n第一章 起", "《[^》]+》", "^第.章 .$")
    assert words == ["《", "甲", "\r\n", "乙", "》", "\n", "第一章 起"]


def test_wrong_patterns_are_refused():
    with pytest.raises(CrfsegError, match=r"'\(' is not a regular expression"):
        Segmenter(patterns=["("])
    for patterns in "a+", [b"a+"]:
        with pytest.raises(TypeError):
            Segmenter(patterns=patterns)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no timer")
@pytest.mark.parametrize("size", [60, 5000])
def test_an_endless_search_can_be_interrupted(cut, size):
    cut("啊")
    handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        cut("啊" * size, "(啊+)+呀")
    signal.signal(signal.SIGVTALRM, handler)


def test_the_command_takes_patterns_and_strict(cli, tmp_path):
    (tmp_path / "words.txt").write_text("美的", encoding="utf-8")
    options = ["-u", tmp_path / "words.txt", "--pattern", "#.+?#", "--pattern", "@.."]
    assert cli("segment", *options, input="完美的#话题#@小王\n").stdout == "完美 的 #话题# @小王\n"
    assert cli("segment", *options, "--strict", input="完美的\n").stdout == "完 美的\n"


def test_a_pattern_whose_match_lost_is_tried_again_after_the_winner():
    words = Segmenter(patterns=[r"#[^#]+#", "C#"]).cut("我学C#，参加#每天学一点#活动")
    assert {"C#", "#每天学一点#"} <= set(words)
