import json
import random

import numpy as np
import pytest
from click.testing import CliRunner

import crfseg.keywords
from crfseg import CrfsegError, Segmenter
from crfseg.cli.keywords import command
from crfseg.keywords import extract_keywords, read_documents
from crfseg.keywords.ranker import shipped_ranker
from data.keywords.fitting import Document, examples_of, fit

NEWS = """招商银行发布新能源汽车贷款计划
招商银行昨天在北京市宣布，将为新能源汽车的买家提供绿色信贷。招商银行表示，绿色信贷的利率低于普通车贷。
分析师认为，新能源汽车的销量还会增长，北京的充电桩也在增加。纪录片《我们的电池》介绍了动力电池的回收。"""


def keywords(text, top=10, *args, **options):
    return [keyword for keyword, _ in extract_keywords(text, top, *args, **options)]


def test_phrases_come_best_first():
    found = extract_keywords(NEWS)
    weights = [weight for _, weight in found]
    assert len(found) == 10
    assert weights == sorted(weights, reverse=True)
    assert 0 < weights[-1] < weights[0] < 1
    assert {"招商银行", "新能源汽车", "绿色信贷"} <= set(dict(found))


def test_no_fragment_or_variant_is_given_however_many_are_asked_for():
    found = keywords(NEWS, 1000)
    assert "我们的电池" in found
    assert not {"招商", "能源汽车", "银行发布", "提供绿色", "的", "我们"} & set(found)
    assert len({"北京", "北京市"} & set(found)) == 1


def test_scripts_and_cases_are_one_keyword():
    found = keywords("机器学习很有用，機器學習也很难。Python 好，python 快。", 100)
    assert {"机器学习", "Python"} <= set(found)
    assert not {"機器學習", "python"} & set(found)


def test_a_phrase_of_latin_words_keeps_its_spaces():
    assert "Visual Studio" in keywords("Visual Studio 很好用，我每天用 Visual Studio 写代码。")


def test_one_character_is_a_keyword_only_as_a_recurring_noun():
    found = keywords("狗怕热。狗不会出汗，所以狗要多喝水。人也是，人怕热，人要喝水。")
    assert [keyword for keyword in found if len(keyword) == 1] == ["狗"]


def test_the_users_words_hold():
    text = "小区里新开了一家吃了再说，邻居都爱去。"
    assert "吃了再说" not in keywords(text)
    assert "吃了再说" in keywords(text, 3, Segmenter(user_words=["吃了再说"]))
    assert "招商银行" not in keywords(NEWS, 100, Segmenter(forbidden=["招商银行"]))


def test_the_users_stop_words_are_added():
    found = keywords(NEWS, 100, stop_words=["招商银行", "信贷"])
    assert "新能源汽车" in found
    assert not {"招商银行", "信贷", "我们"} & set(found)


def test_any_segmenter_serves(tiny_model):
    assert "新能源汽车" in keywords(NEWS, 5, Segmenter(granularity="coarse"))
    assert keywords(NEWS, 5, tiny_model)


def test_layout_changes_no_weight():
    laid_out = "\n" + NEWS.replace("\n", " \r\n\r\n\u3000\u3000") + "\n\n"
    assert extract_keywords(laid_out) == extract_keywords(NEWS)


def test_nothing_gives_nothing():
    assert keywords("") == keywords(" \n。") == keywords(NEWS, 0) == []
    with pytest.raises(CrfsegError, match="`top`"):
        keywords(NEWS, -1)
    with pytest.raises(TypeError, match="str"):
        keywords(None)


@pytest.mark.parametrize("seed", range(20))
def test_any_text_gives_distinct_pieces_of_itself(seed):
    rng = random.Random(seed)
    pieces = [*Segmenter().cut(NEWS), *"《》“” \n\0\ud800𠀀", "Deep", "net ", "长" * 50]
    text = "".join(rng.choices(pieces, k=rng.choice([1, 5, 50, 3000])))
    found = keywords(text, 500)
    assert len(set(found)) == len(found)
    assert all(keyword in text and keyword == keyword.strip() for keyword in found)


def test_a_ranker_learns_its_examples():
    finder = shipped_ranker()[0]
    network = fit(examples_of([Document(NEWS, frozenset(["充电桩"]))] * 100, finder))
    candidates = finder.find(NEWS, Segmenter())
    assert candidates.strings()[np.argmax(network.score(candidates.features))] == "充电桩"


def test_a_document_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(crfseg.keywords, "MAX_CHARACTERS", 20)
    (tmp_path / "long.txt").write_text(NEWS, "utf-8")
    with pytest.raises(CrfsegError, match=r"long\.txt: longer than the limit"):
        list(read_documents(tmp_path / "long.txt"))


def test_the_command_gives_what_python_does(tmp_path):
    plain, saved, stop = (str(tmp_path / name) for name in ("plain", "saved", "stop"))
    (tmp_path / "plain").write_text(NEWS, "utf-8")
    (tmp_path / "saved").write_text(NEWS + "\n", "gbk", newline="\r\n")
    (tmp_path / "stop").write_text("招商银行\n", "utf-8")

    def run(*arguments, **options):
        return CliRunner().invoke(command, arguments, catch_exceptions=False, **options).stdout

    rows = [f"{keyword}\t{weight:.4f}" for keyword, weight in extract_keywords(NEWS)]
    assert run(plain).splitlines() == run(input=NEWS).splitlines() == rows
    assert run(plain, saved, "-n1").splitlines() == [f"{plain}\t{rows[0]}", f"{saved}\t{rows[0]}"]
    assert "招商银行\t" not in run(plain, "--stop-words", stop)
    lines = list(map(json.loads, run(plain, "--by-line", "--json").splitlines()))
    assert [line["document"] for line in lines] == [f"{plain}:{n}" for n in (1, 2, 3)]
    assert list(dict(lines[2]["keywords"])) == keywords(NEWS.split("\n")[2])
