import random

import numpy as np
import pytest

from crfseg.modelfile import read_model, write_model
from crfseg.segmenting.compound_list import CompoundList, compounds
from crfseg.segmenting.compounds import LONGEST
from crfseg.text.gaps import CUT, JOIN, cuts_between
from crfseg.text.slicing import words_at


def gaps_of(words):
    return np.where(cuts_between(words), CUT, JOIN).astype(np.int8)


def joined(marker, fine, firm=()):
    """`fine` has a bar at each cut, and so has the result."""
    words = fine.split("|")
    text, gaps = "".join(words), gaps_of(words)
    kept = np.zeros_like(gaps)
    kept[list(firm)] = CUT
    marker.join_gaps(text, gaps, kept)
    return "|".join(words_at(text, gaps))


@pytest.fixture(scope="module")
def entries():
    return CompoundList.of(["中国科学院", "中国科学", "科学院院士", "不能", "T恤衫", "研究生"])


@pytest.mark.parametrize(
    ("fine", "coarse"),
    [
        ("在|中国|科学院|不|能", "在|中国科学院|不能"),
        ("中|国科|学|院", "中国科学院"),
        ("中国|科学院|院士", "中国科学院|院士"),
        ("中國|科學院", "中國科學院"),
        ("ｔ|恤|衫", "ｔ恤衫"),
        ("研究|生命", "研究|生命"),
        ("中国| |科学院", "中国| |科学院"),
        ("看|《|流浪|地球|2|》|了", "看|《|流浪地球2|》|了"),
        ("《|你好|，|世界|》", "《|你好|，|世界|》"),
        ("《|没有|结尾", "《|没有|结尾"),
    ],
)
def test_whole_words_are_joined(entries, fine, coarse):
    assert joined(entries.marker(), fine) == coarse


def test_a_suffix_joins_a_noun_wherever_a_block_ends():
    marker = CompoundList.of([], suffixes="壳机", not_stems=["喜欢"]).marker()
    for fine in ["喜歡|殼", "这|壳", "abc|壳", "手机|壳子", "壳"]:
        assert joined(marker, fine) == fine
    for lead in ("啊|" * count for count in range(300)):
        assert joined(marker, f"{lead}手機|殼|《|三|体|》") == f"{lead}手機殼|《|三体|》"


def test_a_firm_cut_or_a_forbidden_word_leaves_the_next_best(entries):
    assert joined(entries.marker(), "中国|科学院|院士", firm=[2]) == "中国|科学院院士"
    assert joined(entries.marker(["中国科学院"]), "中国|科学|院") == "中国科学|院"
    assert joined(entries.marker(["三体"]), "《|三|体|》") == "《|三|体|》"


def test_no_entry_with_a_mark_slips_through_crowded_gates():
    plain = [chr(0x4E00 + n) + chr(0x5E00 + n) for n in range(1000)]
    marked = [chr(0x7000 + n) + "，" for n in range(1000)]
    text = "".join(marked)
    assert not len(CompoundList.of(plain + marked).marker().spans(text, gaps_of(list(text))))


def test_gaps_must_fit_the_text(entries):
    with pytest.raises(ValueError, match="one gap more"):
        entries.marker().spans("中国", gaps_of(["中"]))
    with pytest.raises(ValueError, match="one gap more"):
        entries.marker().join_gaps("中国", gaps_of(["中国"]), gaps_of(["中"]))
    assert entries.marker().spans("", gaps_of([])).shape == (0, 2)


@pytest.mark.parametrize("seed", range(30))
def test_the_kernel_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices("甲乙𠀀丙 ，"[: rng.randint(1, 6)], k=rng.randint(1, 600)))
    firsts = rng.choices(range(len(text)), k=40)
    listed = {text[first : first + rng.randint(1, LONGEST + 2)] for first in firsts}
    share = rng.choice([0.3, 0.7, 1])
    cuts = [0, *(at for at in range(1, len(text)) if rng.random() < share), len(text)]
    expected = [
        (start, end)
        for index, start in enumerate(cuts)
        for end in cuts[index + 2 : index + LONGEST + 1]
        if end - start <= LONGEST and text[start:end] in listed and "，" not in text[start:end]
    ]
    gaps = np.full(len(text) + 1, JOIN, np.int8)
    gaps[cuts] = CUT
    marker = CompoundList.of(listed).marker()
    assert list(map(tuple, marker.spans(text, gaps).tolist())) == expected

    firm = np.array(rng.choices([0, CUT], [20, 1], k=len(gaps)), np.int8)
    wanted, taken = gaps.copy(), 0
    for start, end in sorted(expected, key=lambda span: (span[0], -span[1])):
        if start >= taken and not firm[start + 1 : end].any():
            wanted[start + 1 : end], taken = JOIN, end
    marker.join_gaps(text, gaps, firm)
    assert gaps.tolist() == wanted.tolist()


def test_a_list_is_read_as_it_was_written(entries, tmp_path):
    write_model(tmp_path / "list", "compounds", {}, entries.arrays())
    stored = CompoundList.from_file(read_model(tmp_path / "list"))
    assert joined(stored.marker(), "中國|科學院") == "中國科學院"


@pytest.mark.parametrize(
    "fine", ["中国|科学院", "招商|银行", "不|能", "機器|學習", "手机|壳", "不|好吃", "太|咸"]
)
def test_the_shipped_list_holds_what_people_count(fine):
    assert joined(compounds(), fine) == fine.replace("|", "")


@pytest.mark.parametrize(
    "fine",
    [
        *("我|的", "你|可以", "看|电影", "中|将", "个|人", "外交部|部长", "根|肋骨", "这个|锅"),
        *("本院|认为", "有关|部门", "今天|上午", "五月|四日", "无|症状", "仔细|检查"),
    ],
)
def test_the_shipped_list_leaves_phrases_apart(fine):
    assert joined(compounds(), fine) == fine
