import dataclasses
import json
import tracemalloc
from itertools import accumulate, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crfseg
from crfseg import CrfsegError
from crfseg.evaluation.evaluate import evaluate
from crfseg.scoring.sentences import read_words

GOLD = "我们 喜欢 学习\n今天 天气 很 好\n"
SYSTEM = "我们 喜 欢 学习\n今天天气 很 好\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_rates_follow_from_the_counts():
    score = crfseg.score(GOLD.splitlines(), SYSTEM.splitlines(), ["我们", "喜欢", "很", "好"])
    assert (score.gold_words, score.system_words, score.correct) == (7, 7, 4)
    assert score.precision == score.recall == score.f1 == 4 / 7
    assert (score.oov_rate, score.oov_recall, score.iv_recall) == (3 / 7, 1 / 3, 3 / 4)
    with pytest.raises(dataclasses.FrozenInstanceError):
        score.correct = 7


def test_a_word_counts_only_at_its_own_place():
    assert crfseg.score(["人 人人"], ["人人 人"]).correct == 0


def test_whitespace_tokens_and_blank_lines_are_ignored():
    assert crfseg.score(["", "a\u3000b", " "], [["a", " ", "", "b", "\n"]]).f1 == 1


def test_a_recall_over_no_words_is_none():
    score = crfseg.score(["好 人"], ["好 人"], {"好", "人"})
    assert (score.oov_rate, score.oov_recall, score.iv_recall) == (0, None, 1)
    assert "oov_rate" not in crfseg.score(["好"], ["好"]).as_dict()


@given(st.lists(st.tuples(st.sampled_from("人的𠀀"), st.booleans(), st.booleans()), min_size=1))
def test_correct_words_are_the_shared_spans(characters):
    gold, system = ("".join(c[0] + " " * c[side] for c in characters).split() for side in (1, 2))
    spans = [set(zip(accumulate(map(len, words)), words, strict=True)) for words in (gold, system)]
    assert crfseg.score([gold], [system]).correct == len(spans[0] & spans[1])


def test_a_line_with_other_characters_is_named_and_aligned_by_words():
    score = crfseg.score(["好", "", "我们 都 喜欢 学习"], ["好", "我 都 喜欢 学习"])
    assert (score.correct, score.mismatched_lines) == (4, (3,))
    assert "line 3;" in score.warning()


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (["一", "三"], "missing lines: 2 with text.* has 3; they first differ at gold line 2"),
        (["一", "", "三"], "missing lines"),
        (["一", "二", "三", "四"], "extra lines: 4"),
        ([], "has no words"),
    ],
)
def test_another_number_of_lines_is_an_error(system, message):
    with pytest.raises(CrfsegError, match=message):
        crfseg.score(["一", "二", "三"], system)


def test_memory_is_flat_even_when_every_line_differs():
    tracemalloc.start()
    score = crfseg.score(repeat("一 二", 8000), repeat("一 三", 8000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (score.mismatches, len(score.mismatched_lines)) == (8000, 1000)
    assert peak < 250_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_files_score_the_same_however_they_are_saved(write, encoding):
    saved = write("gold", GOLD.replace(" ", "\u3000").replace("\n", "\r\n\r\n"), encoding)
    assert crfseg.score(saved, write("system", SYSTEM)).correct == 4


@pytest.mark.parametrize(
    "text", ["我们\n很\n", "我们 1 r\n很 2\n", "我们 很\n很 我们\n", "我们/r 很/d\n"]
)
def test_the_vocabulary_may_be_a_list_a_dictionary_or_a_corpus(write, text):
    assert crfseg.score(["我们 很 1 r"], ["我们 很 1 r"], write("words", text)).oov_words == 2


def test_score_command(cli, write):
    gold, words = write("gold", GOLD), write("words", "我们\n")
    figures = json.loads(cli("score", gold, "-", "--words", words, "--json", input=SYSTEM).stdout)
    assert (figures["f1"], figures["oov_recall"]) == (4 / 7, 3 / 6)
    assert "57.14" in cli("score", gold, write("system", SYSTEM)).stdout


def test_score_command_warns_apart_from_its_json(cli, write):
    result = cli("score", write("gold", GOLD), write("out", GOLD.replace("好", "坏")), "--json")
    assert json.loads(result.stdout)["mismatched_lines"] == [2]
    assert "line 2" in result.stderr


def test_score_command_fails_on_a_short_file(cli, write):
    result = cli("score", write("gold", GOLD), write("short", "我们 喜欢 学习\n"))
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_evaluate_is_segment_then_score(cli, tiny_model, sample_corpus):
    gold = sample_corpus.with_name("test.txt")
    segmenter = crfseg.Segmenter(tiny_model)
    lines = gold.read_text(encoding="utf-8").splitlines()
    expected = crfseg.score(gold, [segmenter.cut("".join(x.split())) for x in lines], sample_corpus)
    assert 0.5 < expected.f1 < 1
    assert evaluate(gold, segmenter, sample_corpus) == expected
    result = cli("evaluate", gold, "-m", tiny_model, "--words", sample_corpus, "--json")
    assert json.loads(result.stdout) == expected.as_dict()


@pytest.mark.parametrize("row", ["{} {} {}", "{},{}", "{};{};{}", '"{}","{}","{}"', "{}\t{}.0"])
def test_a_counted_vocabulary_is_read_in_any_columns(write, row):
    # Enough rows to pass for a table of tags, and some whose tags are labels too.
    entries = [("我们", 9, "r"), ("三", 8, "m"), ("哦", 7, "e"), ("副", 6, "b"), ("二", 5, "m")]
    path = write("words", "\n".join(row.format(*entry) for entry in entries) + "\n学习\n")
    assert read_words(path) == {word: count for word, count, _ in entries} | {"学习": 0}


def test_evaluate_takes_the_options_of_segment(cli, tiny_model, write, tmp_path):
    (tmp_path / "words").write_bytes("欢学\n".encode("gbk"))
    options = ["-u", tmp_path / "words", "--dict-encoding", "gbk", "--forbid", "我们", "--json"]
    options.append("--strict")
    result = cli("evaluate", write("gold", "我 们 喜 欢学 习"), "-m", tiny_model, *options)
    assert json.loads(result.stdout)["f1"] == 1


@pytest.mark.parametrize("rows", ["词频,词语\n5,喜欢\n9,学习", "0,喜欢,5\n1,学习,9"])
def test_a_vocabulary_with_other_columns_is_read(write, rows):
    assert read_words(write("words", rows)) == {"喜欢": 5, "学习": 9}
