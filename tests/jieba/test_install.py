"""Programs that were written for jieba, each in a process of its own."""

import subprocess
import sys

import pytest

INSTALL = "import crfseg.jieba; crfseg.jieba.install()\n"
TEXT = "青禾农场种苹果。游客喜欢青禾农场。"


def python(*args, **options):
    command = [sys.executable, "-X", "utf8", *args]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def test_every_form_of_import_means_crfseg():
    result = python(
        "-c",
        INSTALL + "import jieba, jieba.analyse, jieba.posseg as pseg\n"
        "from jieba.analyse.analyzer import ChineseAnalyzer\n"
        "from jieba.analyse.textrank import TextRank\n"
        "jieba.add_word('青禾农场', tag='ns')\n"
        "print(jieba is crfseg.jieba, *pseg.cut('青禾农场'), *jieba.analyse.textrank('青禾农场'))",
    )
    assert (result.stdout, result.stderr) == ("True 青禾农场/ns 青禾农场\n", "")


def test_jieba_fast_means_crfseg_too():
    result = python("-c", INSTALL + "import jieba_fast.posseg as p; print(p.__name__)")
    assert result.stdout == "crfseg.jieba.posseg\n", result.stderr


def test_installing_late_is_not_silent():
    result = python("-c", f"import jieba.posseg\n{INSTALL}import jieba.posseg as p; print(p)")
    assert "already imported" in result.stderr
    assert "crfseg.jieba.posseg" in result.stdout


@pytest.mark.parametrize(
    "program",
    [
        "from sphinx.search.zh import SearchChinese; print(SearchChinese({}).split(text))",
        "from sumy.nlp.tokenizers import Tokenizer; print(Tokenizer('chinese').to_words(text))",
        # textrank4zh calls networkx by an old name, with jieba too.
        "import networkx; networkx.from_numpy_matrix = networkx.from_numpy_array\n"
        "from textrank4zh import TextRank4Keyword\n"
        "ranker = TextRank4Keyword(); ranker.analyze(text)\n"
        "print([each.word for each in ranker.get_keywords(5)])",
    ],
    ids=["sphinx", "sumy", "textrank4zh"],
)
def test_a_library_cuts_with_crfseg(program):
    own_word = "crfseg.jieba.add_word('青禾农场', tag='ns')\n"
    result = python("-c", f"{INSTALL}{own_word}text = {TEXT!r}\n{program}")
    assert "'青禾农场'" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("options", "output"),
    [
        ([], "我们 / 喜欢 / 北京\n\n"),
        (["-d"], "我们 喜欢 北京\n\n"),
        (["-q", "-d", "|", "-p"], "我们_r|喜欢_v|北京_ns\n\n"),
        (["-u", "missing.txt"], "Error: cannot read missing.txt: no such file\n"),
    ],
)
def test_the_command_takes_jiebas_options(options, output):
    result = python("-m", "crfseg.jieba", *options, input="我们喜欢北京\n\n")
    assert result.stdout + result.stderr == output
