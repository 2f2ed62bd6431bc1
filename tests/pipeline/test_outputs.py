import json
import re
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import CrfsegError
from crfseg.corpus.formats import read_corpus
from crfseg.pipeline.outputs import OUTPUT_FORMATS, OutputFormat

TOKENS = ["图书馆", "在", " ", "New York", "\n", "\n", "好", "\n"]

words = st.text('中𠮷é\0\x7f"\\/#_,aB1', min_size=1, max_size=4)
spaces = st.text(" \t\f\x1c\x85\u2028\u3000", min_size=1, max_size=2)
token_lines = st.lists(st.lists(words | spaces), max_size=4)


def render(tokens, name="words", first_line=1, confidences=(), **options):
    text = "".join(tokens)
    cuts = np.zeros(len(text) + 1, bool)
    cuts[np.cumsum([0, *map(len, tokens)])] = True
    format = OutputFormat(name, confidence=bool(confidences), **options)
    return format.render(text, cuts, first_line, np.array(confidences, np.float32)).decode()


def ended(lines):
    return [token for line in lines for token in [*line, "\n"]]


def test_words():
    assert render(TOKENS) == "图书馆 在 New York\n\n好\n"
    assert render(TOKENS, separator="｜") == "图书馆｜在｜New York\n\n好\n"
    assert render(["一"] * 50, separator="-" * 500) == ("-" * 500).join("一" * 50) + "\n"


def test_bies():
    assert render(["图书馆", "在", " ", "a b", "\n", "\n"], "bies") == (
        "图\tB\n书\tI\n馆\tE\n在\tS\na\tB\nb\tE\n\n\n"
    )


def test_conllu():
    empty = "\t_" * 7
    assert render(TOKENS, "conllu", first_line=9) == (
        "# sent_id = 9\n# text = 图书馆在 New York\n"
        f"1\t图书馆{empty}\tSpaceAfter=No\n2\t在{empty}\t_\n3\tNew York{empty}\t_\n\n"
        f"# sent_id = 11\n# text = 好\n1\t好{empty}\t_\n\n"
    )


def test_jsonl_with_confidences():
    output = render(["你好", " ", "吗", "\n"], "jsonl", confidences=[0.99996, 1, 0, 0.00512, 0])
    assert json.loads(output) == {
        "text": "你好 吗",
        "words": ["你好", "吗"],
        "offsets": [[0, 2], [3, 4]],
        "confidences": [1.0, 0.0051],
    }


def test_whitespace_is_pythons():
    codes = [code for code in range(sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF]
    text = "".join(map(chr, codes))
    output = OutputFormat().render(text, np.ones(len(text) + 1, bool)).decode()
    assert re.sub("[ \n]", "", output) == "".join(text.split())


@given(token_lines)
def test_jsonl_offsets_slice_the_line(lines):
    records = list(map(json.loads, render(ended(lines), "jsonl").splitlines()))
    for tokens, record in zip(lines, records, strict=True):
        assert record["text"] == "".join(tokens)
        assert record["words"] == [token for token in tokens if not token.isspace()]
        assert record["words"] == [record["text"][start:end] for start, end in record["offsets"]]
        assert all(a[1] <= b[0] for a, b in pairwise(record["offsets"]))


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
@given(lines=token_lines)
def test_every_output_reads_back_as_a_corpus(tmp_path_factory, name, lines):
    path = tmp_path_factory.getbasetemp() / "output.txt"
    path.write_bytes(render(ended(lines), name).encode())
    expected = [" ".join(tokens).split() for tokens in lines]
    assert list(filter(None, read_corpus(path, "utf-8", name))) == list(filter(None, expected))


@pytest.mark.parametrize(
    "options",
    [
        {"name": "xml"},
        {"confidence": True},
        {"name": "bies", "separator": "/"},
        {"separator": ""},
        {"separator": "\n"},
    ],
)
def test_options_that_make_no_sense_are_refused(options):
    with pytest.raises(CrfsegError):
        OutputFormat(**options)
