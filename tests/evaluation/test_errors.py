import json
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

import crfseg
from crfseg.evaluation.errors import Error, list_errors

GOLD = ["他 从小 学 画画", "", "顾长安 很 好 ， 今天 很 好", "我们 走"]
SYSTEM = ["他 从 小学 画 画", "顾 长安 很好 ， 今天 很好", "你 们 走"]


def test_errors_are_sorted_and_counted():
    report = list_errors(GOLD, SYSTEM, words=["从小", "学", "画画", "很", "好"])
    assert {(group.type, group.known): group.commonest for group in report.groups} == {
        ("split", True): [Error(("画画",), ("画", "画"), 1, 1, "他从小学", "")],
        ("split", False): [Error(("顾长安",), ("顾", "长安"), 1, 3, "", "很好，今天很")],
        ("joined", True): [Error(("很", "好"), ("很好",), 2, 3, "顾长安", "，今天很好")],
        ("joined", False): [],
        ("crossing", True): [Error(("从小", "学"), ("从", "小学"), 1, 1, "他", "画画")],
        ("crossing", False): [],
    }
    assert report.score.mismatched_lines == (4,)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=30))
def test_the_errors_hold_every_wrong_word_and_no_other(gaps):
    text = "天地" * 16
    gold, system = (
        [
            text[a:b]
            for a, b in pairwise([0, *(n for n, gap in enumerate(gaps, 1) if gap[side]), 32])
        ]
        for side in (0, 1)
    )
    report = list_errors([gold], [system], top=99)
    errors, score = [each for group in report.groups for each in group.commonest], report.score
    assert sum(each.count * len(each.gold) for each in errors) == score.gold_words - score.correct
    assert sum(each.count * len(each.system) for each in errors) == len(system) - score.correct


def test_score_lists_the_errors_of_a_pipe(cli, tmp_path):
    (tmp_path / "gold").write_text("甲乙 丙\x1b丁 丙\x1b丁\n", "utf-8")
    arguments = "score", tmp_path / "gold", "-", "--list-errors", "--top", 1
    printed = cli(*arguments, input="甲 乙 丙\x1b 丁 丙\x1b 丁\n").stdout
    assert printed.splitlines()[-3:] == [
        "Split: 3 of 3 errors (100%)",
        "  Count  Gold      System     Line  Example",
        r"      2  丙\x1b丁  丙\x1b 丁     1  甲乙[丙\x1b丁]丙\x1b丁",
    ]


def test_evaluate_takes_known_words_from_the_model(cli, tiny_model, sample_corpus, tmp_path):
    gold = tmp_path / "gold"
    gold.write_text("我们喜欢 北京\n我 们 喜欢 北京\n", "utf-8")
    printed = json.loads(cli("evaluate", gold, "-m", tiny_model, "--list-errors", "--json").stdout)
    assert printed["f1"] == crfseg.evaluate(gold, tiny_model).f1
    trained = set(sample_corpus.read_text("utf-8").split())
    flags = [
        (group["known"], all(len(word) == 1 or word in trained for word in error["gold"]))
        for group in printed["errors"]
        for error in group["commonest"]
    ]
    assert set(flags) == {(True, True), (False, False)}
