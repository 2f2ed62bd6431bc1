import pickle
import random
from pathlib import Path

import pytest

from crfseg import CrfsegError, Segmenter
from crfseg.text.dictionary import word_set
from crfseg.text.marker_chain import MarkerChain
from crfseg.text.word_markers import SOFT_PUSH, SoftWords

TEXT = "我们在青禾农场游客中心集合。"


@pytest.fixture
def cut(tiny_model):
    return lambda text, *words, **options: Segmenter(tiny_model, words, **options).cut(text)


@pytest.mark.parametrize("rules", [True, False])
@pytest.mark.parametrize(
    "word",
    [
        "Visual Studio",
        "白介素-6",
        "TCP/IP",
        ".NET",
        "C++",
        "汤姆·索亚",
        "𩽾𩾌鱼",
        "好，吗",
        "🎉🎉",
        "\0\ud800",
        "们",
    ],
    ids=ascii,
)
def test_an_entry_holds_whatever_it_contains(cut, word, rules):
    assert word in cut(f"我们用{word}学习", word, rules=rules)
    assert cut(word, word, rules=rules) == [word]


def test_the_leftmost_wins_and_then_the_longest(cut):
    words = cut(TEXT, "青禾", "青禾农", "禾农场游客中心", "场游", strict=True)
    assert "青禾农|场游" in "|".join(words)


@pytest.mark.parametrize("rules", [True, False])
@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("把report发来", "port"),
        ("把report发来", "把re"),
        ("在11月走", "1月"),
        ("是3.14吧", "14"),
        ("是3.14吧", "是3"),
        ("喝cafe\u0301吧", "cafe"),
        ("好👍🏽", "👍"),
        ("见http://a.cn/docs吧", "docs"),
        ("写着no table吧", "notable"),
    ],
)
def test_an_entry_cuts_into_no_word_number_or_address(cut, text, word, rules):
    assert cut(text, word, rules=rules) == cut(text, rules=rules)


def test_a_shorter_entry_steps_in_for_one_that_would_cut_a_word(cut):
    assert cut("补维生素B12", "维生素B", "补维生素B", "补维")[0] == "补维"


def test_case_and_width_do_not_matter(cut):
    for typed in (
        "visual studio",
        "VISUAL STUDIO",
        "Ｖｉｓｕａｌ\u3000Ｓｔｕｄｉｏ",
        "Visual\xa0Studio",
    ):
        assert typed in cut(f"用{typed}写", "Visual Studio")
    assert "卡拉ok厅" in cut("去卡拉ok厅唱", "卡拉ＯＫ厅")


def test_entries_are_matched_as_a_plain_search_would(tiny_model):
    rng = random.Random(0)
    for size in 1, 5, 50, 500:
        words = {
            "".join(rng.choices("甲乙丙丁𠀤", k=rng.choice([1, 2, 3, 3, 4, 4, 7])))
            for _ in range(size)
        }
        words.add("".join(rng.choices("甲乙丙丁𠀤", k=600)))
        text = "".join(rng.choice(sorted(words)) + rng.choice("甲丁，戊") for _ in range(150))
        expected, at = set(), 0
        while at < len(text):
            word = max((word for word in words if text.startswith(word, at)), key=len, default="")
            if word:
                expected.add((word, at, at + len(word)))
            at += len(word) or 1
        assert expected <= set(Segmenter(tiny_model, words, strict=True).tokenize(text))


@pytest.mark.parametrize("rules", [True, False])
@pytest.mark.parametrize("symbols", ["", "+"])
def test_a_large_dictionary_cuts_like_a_small_one(tiny_model, rules, symbols):
    rng = random.Random(2)
    letters, weights = "甲乙丙丁戊𠀤aＢ1+， ", [6] * 6 + [1] * 6
    words = {"".join(rng.choices(letters, weights, k=rng.randint(2, 7))) for _ in range(300)}
    words = [word for word in sorted(words) if word == word.strip()] + ["甲", *symbols]
    absent = [chr(0x6000 + number // 200) + chr(0x7000 + number % 200) for number in range(30_000)]
    small, large = (Segmenter(tiny_model, it, rules=rules) for it in (words, words + absent))
    for count in [1, 2, 5, 200] * 20:
        text = "".join(rng.choice(words) + rng.choice(["", *letters]) for _ in range(count))
        assert large.confidences(text) == small.confidences(text)


def test_a_word_changes_nothing_in_a_text_without_it(tiny_model, sample_corpus):
    text = sample_corpus.read_text(encoding="utf-8").replace(" ", "")
    rng = random.Random(1)
    near_misses = {text[at : at + rng.randint(1, 4)] + rng.choice(text) for at in range(len(text))}
    absent = [word for word in near_misses if word not in text]
    absent = [word for word in absent if all(char >= "一" and char.isalpha() for char in word)]
    assert len(absent) > 1000
    plain = Segmenter(tiny_model).cut(text)
    assert Segmenter(tiny_model, absent).cut(text) == plain
    assert Segmenter(tiny_model, soft_words=absent).cut(text) == plain


def test_a_file_adds_and_forbids(tiny_model, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("青禾农场 5 ns\n我们 0\n", encoding="gb18030")
    segmenter = pickle.loads(pickle.dumps(Segmenter(tiny_model, ["游客中心"], path)))
    path.unlink()
    assert {"我", "青禾农场", "游客中心"} <= set(segmenter.cut(TEXT))


@pytest.mark.parametrize("offset", [0, 253, 255])
def test_soft_words_push_their_gaps(offset):
    text = "子" * offset + "子甲乙丙丁子戊己庚子"
    soft = SoftWords(word_set(["甲乙丙丁", "乙丙", "戊己", "己庚", "子"]))
    gaps = MarkerChain([soft]).gaps(text)[offset + 1 : -1]
    assert (gaps // SOFT_PUSH).tolist() == [1, -1, -1, -1, 1, 1, 0, 0, 1]


def test_a_soft_word_changes_a_doubtful_cut():
    model = Path(__file__).parents[1] / "fixtures/crf-format-1.model"
    assert "青禾" in Segmenter(model, soft_words=["青禾"]).cut("在青禾农场")
    assert "青禾" not in Segmenter(model).cut("在青禾农场")


def test_a_soft_word_loses_a_clear_case(cut):
    assert "们的" not in cut("这是我们的学校", soft_words=["们的"])


def test_soft_words_overrule_neither_rules_nor_user_words(cut):
    soft = ["集合。", "场游", "游客中心集合"]
    assert {"青禾农场", "游客中心", "。"} <= set(cut(TEXT, "青禾农场", "游客中心", soft_words=soft))


def test_blank_entries_are_skipped_and_edges_trimmed(cut):
    assert "青禾农场" in cut(TEXT, "", " ", " 青禾农场\n")


def test_bad_entries_are_refused(tiny_model):
    with pytest.raises(TypeError, match="not the one string"):
        Segmenter(tiny_model, "青禾农场")
    with pytest.raises(CrfsegError, match="limit of 1000"):
        Segmenter(tiny_model, ["长" * 1001])


@pytest.mark.parametrize(
    ("word", "others", "inside"),
    [
        ("青禾农场游客中心", ["农场", "游客", "中心", "游客中心"], "青禾 农场 游客 游客中心 中心"),
        ("農場旮旯", ["農場"], "農場 旮旯"),
        ("我們旮旯", [], "我們 旮旯"),
        ("汤姆·索亚", [], "汤姆 索亚"),
        ("Visual Studio 2019", ["Stud"], "Visual Studio 2019"),
        ("billing@example.com", [], "billing example com"),
        ("3.5万", [], "3 3.5 5"),
        ("2024-01-15", [], "2024 01 15"),
        ("don't", [], ""),
        ("👨\u200d👩\u200d👧", [], ""),
    ],
)
def test_search_mode_gives_the_words_inside(tiny_model, word, others, inside):
    tokens = Segmenter(tiny_model, [word, *others]).cut_for_search(f"，{word}")
    assert [token.text for token in tokens] == ["，", word, *inside.split()]
