import random
import re

import pytest

import crfseg
from crfseg import CrfsegError
from crfseg.features.featureset import FeatureSettings, load_features


def templates_of(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "templates"
    path.write_bytes(text.encode(encoding))
    return [str(template) for template in load_features(FeatureSettings(templates=path)).templates]


def extract(tmp_path, corpus, templates, **options):
    (tmp_path / "corpus").write_text(corpus, "utf-8")
    (tmp_path / "templates").write_text(templates, "utf-8")
    crfseg.extract_features(
        tmp_path / "corpus", tmp_path / "out", templates=tmp_path / "templates", **options
    )
    return [line.split("\t") for line in (tmp_path / "out").read_text("utf-8").splitlines()]


def test_baseline_is_the_papers_four_templates():
    assert [
        str(template) for template in load_features(FeatureSettings(features="baseline")).templates
    ] == [
        *(f"char({s})" for s in range(-2, 3)),
        *(f"char({s},{s + 1})" for s in range(-2, 2)),
        *(f"same({s},{s + 1})" for s in range(-1, 2)),
        *(f"same({s},{s + 2})" for s in range(-3, 2)),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_crfpp_files_are_read(tmp_path, encoding):
    text = "# 特征模板\r\nU00:%x[-2,0]\r\nU05:%x[-1,0]/%x[1,0]\r\n\r\nU06:%x[1,0]/%x[-1,0]\r\nB\r\n"
    assert templates_of(tmp_path, text, encoding) == ["char(-2)", "char(-1,1)"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("U00:%x[0,1]", "only column 0"),
        ("U00:%x[0,0]/%x[1]", "not of the form"),
        ("B01:%x[0,0]", "cannot be compiled"),
        ("char(9)", "more than 8 characters away"),
        ("char(0) at 0..999999999", "more than 8 characters away"),
        ("char(0) at 2..1", "is empty"),
        ("char(-4,-3,-2,-1,0,1,2,3,4)", "at most 8"),
        ("same(0)", "two or more"),
        ("chars(0)", "no source 'chars'"),
        ("brown(0)", "needs `representations`"),
        ("lexicon(0,1)", "needs `lexicon`"),
        ("char[0]", "cannot read"),
        ("Bigram", "cannot read"),
    ],
)
def test_a_bad_template_is_named_by_its_line(tmp_path, line, cause):
    with pytest.raises(CrfsegError, match=f"templates, line 2: .*{cause}"):
        templates_of(tmp_path, f"char(0)\n{line}\n")


def test_too_few_or_too_many_templates(tmp_path):
    with pytest.raises(CrfsegError, match="no templates"):
        templates_of(tmp_path, "# nothing\nB\n")
    lines = (f"char(0,{a},{b}) at -8..0" for a in range(1, 8) for b in range(a + 1, 9))
    with pytest.raises(CrfsegError, match="more than 256"):
        templates_of(tmp_path, "\n".join([*lines, "char(0) at -8..8"]))


def test_mangled_templates_are_read_or_refused(tmp_path):
    rng = random.Random(0)
    outcomes = set()
    for _ in range(400):
        chars = list(rng.choice(["char(0,1) at -2..1", "U05:%x[-1,0]/%x[1,0]", "same(0,2)"]))
        for _ in range(rng.randint(1, 3)):
            chars[rng.randrange(len(chars))] = rng.choice(["", *"0123456789-+,.()[]%# ٣\0"])
        try:
            outcomes.add(bool(templates_of(tmp_path, "".join(chars))))
        except CrfsegError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_extraction_folds_pads_and_labels(tmp_path):
    assert extract(tmp_path, "學習 １ Ａb\n\n看看 书\n", "char(-1,0)\nsame(0,1)\nclass(0)") == [
        ["B", "char(-1,0)=B学", "class(0)=H"],
        ["E", "char(-1,0)=学习", "class(0)=H"],
        ["S", "char(-1,0)=习0", "class(0)=D"],
        ["B", "char(-1,0)=0a", "same(0,1)=1", "class(0)=L"],
        ["E", "char(-1,0)=aa", "class(0)=L"],
        [""],
        ["B", "char(-1,0)=B看", "same(0,1)=1", "class(0)=H"],
        ["E", "char(-1,0)=看看", "class(0)=H"],
        ["S", "char(-1,0)=看书", "class(0)=H"],
        [""],
    ]


def test_the_formats_own_characters_are_escaped(tmp_path):
    rows = extract(tmp_path, "好 ： \\ 好\x01\n", "char(0)")
    assert [row[1] for row in rows[1:5]] == [
        "char(0)=\\:",
        "char(0)=\\\\",
        "char(0)=好",
        "char(0)=\ufffd",
    ]


def test_lexicon_words_mark_where_they_begin_pass_and_end(tmp_path):
    (tmp_path / "words").write_text("大学生 70 n\n学生\n", "utf-8")
    rows = extract(tmp_path, "大学生 好\n", "same(0,1)", lexicon=tmp_path / "words")
    assert [set(row[1:]) for row in rows[:4]] == [
        {"lexicon(0,1,2)=3"},
        {"lexicon(-1,0,1)=3", "lexicon(0,1)=0"},
        {"lexicon(-2,-1,0)=3", "lexicon(-1,0)=0"},
        set(),
    ]


@pytest.mark.parametrize("row", ["{} {} v", "{},{}", '"{}";"{}"', "\ufeff{}\t{}", "{} {}.0"])
def test_a_lexicons_counts_are_read_in_any_columns(tmp_path, row):
    lexicon = tmp_path / "lexicon"
    lexicon.write_text(f"{row.format('喜欢', 5)}\n{row.format('学习', 100)}\n", "utf-8")
    features = str(extract(tmp_path, "喜欢 学习\n", "lexicon(0,1)", lexicon=lexicon))
    assert re.findall(r"lexicon\(0,1\)=(\d)", features) == ["1", "3"]


@pytest.mark.parametrize("rows", ["count,word\n5,喜欢\n9,学习", "0,喜欢,5\n1,学习,9"])
def test_a_lexicon_with_other_columns_is_read(tmp_path, rows):
    (tmp_path / "lexicon").write_text(rows, "utf-8")
    features = str(extract(tmp_path, "喜欢 学习\n", "lexicon(0,1)", lexicon=tmp_path / "lexicon"))
    assert re.findall(r"lexicon\(0,1\)=(\d)", features) == ["1", "1"]


def test_a_crfpp_file_that_asks_for_no_transitions_is_refused(tmp_path):
    with pytest.raises(CrfsegError, match="without a line B"):
        templates_of(tmp_path, "U00:%x[-1,0]\nU01:%x[0,0]\n# B\n")
    assert templates_of(tmp_path, "U00:%x[-1,0]\nclass(0)\n") == ["char(-1)", "class(0)"]


def test_crfpp_lines_mean_what_they_do_there(tmp_path):
    text = "U00:%x[-1,0]#%x[0,0] # 5% more\nU99:bias\nB#edges\n"
    assert templates_of(tmp_path, text) == ["char(-1,0)"]
    with pytest.raises(CrfsegError, match=r"line 2: CRF\+\+ would tie"):
        templates_of(tmp_path, "U00:%x[-1,0]\nU00:%x[0,0]\n")
