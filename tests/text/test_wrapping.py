import itertools
import random
import textwrap

import pytest

from crfseg import unwrap
from crfseg.text.wrapping import unwrap_lines


@pytest.fixture(scope="module")
def paragraphs(sample_corpus):
    sentences = sample_corpus.read_text("utf-8").replace(" ", "").split()
    return ["".join(sentences[start : start + 12]) for start in range(0, 120, 12)]


def wrapped(paragraphs, width):
    return [line[at : at + width] for line in paragraphs for at in range(0, len(line), width)]


def sentences_of(text):
    """A line that ends a sentence is never joined, so compare what lies between such ends."""
    for mark in "。！？”":
        text = text.replace(mark, mark + "\n")
    return text.split()


@pytest.mark.parametrize("width", [16, 25, 40, 80])
@pytest.mark.parametrize("end", ["\n", "\r\n", " \n", "\n\n"])
def test_wrapped_prose_gets_its_sentences_back(paragraphs, width, end):
    text = end.join(wrapped(paragraphs, width)) + end
    assert sentences_of(unwrap(text)) == sentences_of("".join(paragraphs))
    assert unwrap(text).endswith(end)


def test_two_lines_are_enough():
    lines = ["本公司对这些资产采用市场法估值，并按照公允价", "值进行后续计量。"]
    assert unwrap("\n".join(lines)) == "".join(lines)


def test_a_blank_line_ends_a_paragraph_unless_it_ends_a_page(paragraphs):
    first, *rest = wrapped(paragraphs, 20)
    assert unwrap("\n".join([first, "", *rest])).startswith(f"{first}\n\n")
    assert unwrap(f"{first}\n\n\f" + "\n".join(rest)).startswith(first + rest[0])


def test_the_margin_may_change(paragraphs):
    text = "\n".join(wrapped(paragraphs * 2, 20) + wrapped(paragraphs * 2, 30))
    broken = [line for line in unwrap(text).split() if line[-1].isalpha()]
    assert len(broken) < 16


APART = {
    "headings": ["第三节 管理层讨论与分析", "一、报告期内公司所处行业情况", "（一）主要业务"],
    "list": [f"{k}. 检查仓库的消防设施，记录结果" for k in range(1, 7)],
    "table": [f"应收账款及其他应收款项\t{k},234.00\t5,678.00" for k in range(1, 7)],
    "markdown": [f"| 应收账款及其他应收款项，合计 | {k}234 |" for k in range(1, 7)],
    "verse": ["白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"],
    "couplets": ["朝辞白帝彩云间，千里江陵一日还。", "两岸猿声啼不住，轻舟已过万重山。"],
}


@pytest.mark.parametrize("kind", APART)
def test_what_is_not_prose_stays_apart(kind, paragraphs):
    own = "\n".join(APART[kind])
    assert unwrap(own) == own
    prose = "\n".join(wrapped(paragraphs[:3], 24))
    assert f"\n{own}\n" in unwrap(f"{prose}\n{own}\n{prose}")


def test_lines_of_one_width_need_not_be_wrapped(sample_corpus):
    sentences = sample_corpus.read_text("utf-8").replace(" ", "")
    titles = [line[:12] for line in sentences.split() if len(line) > 13]
    verse = ["朝辞白帝彩云间，千里江陵一日还", "两岸猿声啼不住，轻舟已过万重山。"]
    for text in (sentences, sentences.replace("。", ""), "\n".join(titles), "\n".join(verse * 4)):
        assert unwrap(text) == text


@pytest.mark.parametrize("quote", ["", "> "])
def test_latin_words_are_rejoined_with_a_space(quote):
    prose = "The committee met on a rainy day. It read the well-known report, and " * 6 + "left."
    text = textwrap.fill(prose, 58, initial_indent=quote, subsequent_indent=quote)
    assert unwrap(text).replace(f".\n{quote}", ". ") == quote + prose


def test_latin_words_that_were_cut_blindly_get_no_space():
    rng = random.Random(0)
    clauses = ["可以安装Ubuntu系统的最新版本", "它用Python和JavaScript写成", "再重新启动服务器"]
    lines = ["，".join(rng.choices(clauses, k=3)) + "。请看README文件。" for _ in range(60)]
    assert sentences_of(unwrap("\n".join(wrapped(lines, 23)))) == sentences_of("".join(lines))


def test_widths_may_be_in_columns():
    lines = [
        "我们上周开会讨论了新的方案。大家认为，目",
        "前的系统应当换成更快的 PostgreSQL Global",
        "Edition 数据库，并在 2024 年 12 月之前完",
        "成迁移。这项工作由信息部门负责，其他部门",
        "配合。",
    ]
    assert unwrap("\n".join(lines)) == "".join(lines).replace("Global", "Global ")


def test_an_endless_stream_gives_its_first_lines(paragraphs):
    first = next(unwrap_lines(itertools.cycle(wrapped(paragraphs, 20))))
    assert len(first) > 20
    assert paragraphs[0].startswith(first)


@pytest.mark.parametrize("command", ["segment", "keywords"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030"])
def test_the_commands_read_what_unwrap_gives(command, encoding, cli, paragraphs, tmp_path):
    text, path = "\r\n".join(wrapped(paragraphs * 3, 21)), tmp_path / "report.txt"
    path.write_bytes(text.encode(encoding))
    expected = cli(command, input=unwrap(text)).stdout
    assert cli(command, path, "--unwrap").stdout == expected != cli(command, path).stdout


@pytest.mark.parametrize("arguments", ["segment --column text", "keywords --by-line"])
def test_rows_are_never_joined(arguments, cli):
    result = cli(*arguments.split(), "--unwrap", input="text\n你好\n")
    assert result.exit_code != 0
    assert "--unwrap" in result.stderr


@pytest.mark.parametrize("seed", range(20))
def test_only_whitespace_and_quote_marks_ever_change(seed):
    rng = random.Random(seed)
    alphabet = "天气很好" * 9 + "，。”a1.- >\t\r\f\0\ud800\u3000\ufeff"
    sizes = rng.choices([0, 1, 20, 20, 20, 20, 20], k=rng.randrange(150))
    text = "\n".join("".join(rng.choices(alphabet, k=size)) for size in sizes)
    before, after = ("".join(it.replace(">", "").split()) for it in (text, unwrap(text)))
    assert after == before
