import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg.corpus.examples import Example, read_examples
from crfseg.text.gaps import CUT, FREE, JOIN

MARKS = {CUT: "|", JOIN: "-", FREE: " "}


def drawn(example):
    marks = [MARKS[gap] for gap in np.frombuffer(example.gaps, np.int8)]
    assert marks[0] == marks[-1] == "|"
    return "".join(map("".join, zip(marks, example.text, strict=False)))[1:]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("我们 喜欢", "我-们|喜-欢"),
        ("我-们|喜 欢", "我-们|喜 欢"),
        ("我-们|喜?欢  ", "我-们|喜 欢"),
        ("我-们/r|\\-|\\||喜 欢", "我-们|-|||喜 欢"),
        ("我-们 \u3000 喜 欢", "我-们|喜 欢"),
        ("我 B\n们 E\n喜 ?\n欢 ?\n你 S", "我-们|喜 欢|你"),
        ("我 B\n们 ?\n喜 ?\n欢 E", "我-们 喜-欢"),
        ("我 B\n们 I\n喜 ?\n欢 B", "我-们 喜|欢"),
        ("我/B 们/E 喜/? 欢/?", "我-们|喜 欢"),
    ],
)
def test_labels_reach_their_gaps(tmp_path, text, labels):
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    assert list(map(drawn, read_examples(tmp_path / "corpus.txt"))) == [labels]


def test_only_labelled_stretches_are_words():
    example = Example.of(["我们", "喜欢", "他"], unknown=[3])
    assert example.words() == ["我们", "他"]


@given(st.lists(st.tuples(st.sampled_from("-| "), st.sampled_from("中文a1-|/?\\"))))
def test_any_labels_come_back(units):
    line = "我-们 好" + "".join(map("".join, units))
    assert list(map(drawn, read_examples([line, line]))) == [line, line]
