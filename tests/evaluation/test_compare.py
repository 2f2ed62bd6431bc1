import json
from html.parser import HTMLParser

import numpy as np
import pytest

from crfseg import CrfsegError
from crfseg.evaluation import analysis
from crfseg.evaluation.comparison import compare
from crfseg.evaluation.evaluate import evaluate
from crfseg.evaluation.page import write_page
from crfseg.evaluation.resampling import bootstrap, interval, p_value

GOLD = "他 从小 学 画画\n\n今天 很 好\n"
OTHER = "他 从 小学 画画\n今天 很 好\n"


@pytest.fixture
def files(tmp_path):
    def write(**texts):
        for name, text in texts.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return [tmp_path / name for name in texts]

    return write


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(dict(attrs))

    def handle_data(self, data):
        self.text += data


def one_word_sentences(correct):
    return np.array([(1, 1, right, 0, 0) for right in correct], dtype=float)


def test_the_interval_is_the_binomial_one():
    samples = bootstrap(one_word_sentences([1] * 320 + [0] * 80), 2000, seed=0)
    assert interval(samples["f1"]) == pytest.approx((0.8 - 0.0392, 0.8 + 0.0392), abs=0.004)
    assert interval(samples["oov_recall"]) is None


def test_the_p_value_is_that_of_the_sign_test():
    first = one_word_sentences([1] * 8 + [0] * 2 + [1] * 30)
    second = one_word_sentences([0] * 8 + [1] * 2 + [1] * 30)
    assert p_value(first, second, 5000, seed=0) == pytest.approx(2 * 56 / 1024, abs=0.015)
    assert p_value(first, first, 100, seed=0) == 1


def test_differences_and_errors(files):
    gold, other, words = files(gold=GOLD, other=OTHER, words="他 很 好\n他 学 画画\n")
    result = compare(gold, outputs=[gold, other], words=words)
    assert result.contrasts[0].difference == pytest.approx(5 / 7 - 1)
    assert result.contrasts[0].better is None
    (sentence,) = analysis.disagreements(result)
    assert [stretch.gold for stretch in sentence.stretches] == [["他"], ["从小", "学"], ["画画"]]
    assert sentence.stretches[1].outputs == [
        [("从小", True), ("学", True)],
        [("从", False), ("小学", False)],
    ]
    assert analysis.errors_by_length(result) == [
        analysis.Band("1", 4, [0, 1 / 4]),
        analysis.Band("2", 3, [0, 1 / 3]),
    ]
    by_frequency = [(band.label, band.words) for band in analysis.errors_by_frequency(result)]
    assert by_frequency == [("0", 2), ("1", 4), ("2–9", 1)]


def test_shared_errors_are_those_that_all_make_alike(files, tmp_path):
    gold, *outputs = files(
        gold=GOLD, a="他 从 小学 画 画\n今天 很好\n", b="他 从 小 学 画 画\n今天 很好\n"
    )
    result = compare(gold, outputs=outputs)
    shared = [each for group in analysis.shared_errors(result, 5) for each in group.commonest]
    assert [(each.system, each.line) for each in shared] == [(("画", "画"), 1), (("很好",), 3)]
    (sentence,) = analysis.disagreements(result)
    assert sentence.stretches[-1].outputs == [[("画", False), ("画", False)]]
    write_page(result, tmp_path / "page.html")
    assert "很 / 好" in Page(tmp_path / "page.html").text
    write_page(result, tmp_path / "page.html", max_sentences=0)
    assert not set(Page(tmp_path / "page.html").text) & set("".join(GOLD.split()))


def test_a_single_system_is_compared_with_the_gold(cli, files, tmp_path):
    gold, other = files(gold=GOLD, other=OTHER)
    assert "71.43" in cli("compare", gold, "-s", other, "-o", tmp_path / "page.html").stdout
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.count("<article>") == 1
    assert "从 / 小学" in page
    assert "Is the difference real" not in page


def test_text_stays_text(files, tmp_path):
    markup = '<script>alert(1)</script> <img/src="x"> {{7*7}} &amp;'
    gold, other = files(gold=f"{markup} 你 好\n", other=f"{markup} 你好\n")
    write_page(compare(gold, outputs={'"><iframe>': gold, "b": other}), tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert markup.replace(" ", "") in page.text
    assert not page.tags & {"script", "img", "iframe", "link"}
    assert not page.attributes & {"src", "href"}


def test_systems_with_one_file_name_are_told_apart(files, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
    gold, *outputs = files(gold=GOLD, **{"a/out": GOLD, "b/out": OTHER})
    assert [e.name for e in compare(gold, outputs=outputs).systems] == ["a/out", "b/out"]


def test_command(cli, tiny_model, sample_corpus, tmp_path):
    gold, page = sample_corpus.with_name("test.txt"), tmp_path / "page.html"
    arguments = ["compare", gold, "-m", tiny_model, "-s", gold, "-o", page, "--sentences", 3]
    model, perfect = json.loads(cli(*arguments, "--json").stdout)["systems"]
    known = {*sample_corpus.read_text(encoding="utf-8").split(), *gold.read_text(encoding="utf-8")}
    expected = evaluate(gold, tiny_model, known)
    assert (model["f1"], perfect["f1"]) == (expected.f1, 1)
    assert model["oov_recall"] == expected.oov_recall
    assert model["intervals"]["f1"][0] < model["f1"] < model["intervals"]["f1"][1]
    assert model["megabytes"] == pytest.approx(tiny_model.stat().st_size / 1e6, 0.03)
    assert "svg" in Page(page).tags
    assert page.read_text(encoding="utf-8").count("<article>") == 3
    assert "B is better" in cli(*arguments).stdout


def test_refusals(cli, files):
    gold, short = files(gold=GOLD, short="他 从小 学 画画\n")
    with pytest.raises(CrfsegError, match="from 1 to 26"):
        compare(gold)
    with pytest.raises(CrfsegError, match="short has missing lines"):
        compare(gold, outputs=[gold, short])
    assert "would replace" in cli("compare", gold, "-s", gold, "-s", gold, "-o", gold).stderr
    assert gold.read_text(encoding="utf-8") == GOLD
