"""Texts, word lists and gold standards that are given in place of files."""

import io

import pytest

import crfseg
from crfseg import CrfsegError
from crfseg.corpus.formats import read_tagged_corpus, read_training_corpus
from crfseg.corpus.wordlists import read_word_lists

SENTENCES = [["我们", "喜欢", "学习"], ["他们", "喜欢", "Node.js"]]
LINES = list(map(" ".join, SENTENCES))


@pytest.mark.parametrize(
    "given",
    [LINES, SENTENCES, ["\r\n".join(LINES)], [LINES[0], None, float("nan"), LINES[1]]],
    ids=["lines", "words", "document", "missing values"],
)
def test_a_corpus_in_memory(given):
    assert read_training_corpus(given) == SENTENCES
    assert read_training_corpus(reversed(LINES)) == SENTENCES[::-1]


def test_a_column_serves_as_corpus_gold_and_word_list():
    pandas = pytest.importorskip("pandas")
    column = pandas.Series([LINES[0], None, LINES[1]], index=[7, 8, 9])
    assert read_training_corpus(column) == SENTENCES
    result = crfseg.score(column, column, pandas.Series(["喜欢", None]))
    assert (result.correct, result.oov_words) == (6, 4)


@pytest.mark.parametrize("names", [["trian.txt"], ["语料.utf8", "dev.txt"]])
def test_mistyped_paths_are_no_corpus(names):
    with pytest.raises(CrfsegError, match=f"cannot read {names[0]}: no such file"):
        read_training_corpus(names)


def test_a_list_of_files_is_no_gold_standard(sample_corpus):
    with pytest.raises(CrfsegError, match="not a list of files"):
        crfseg.score([str(sample_corpus)], [str(sample_corpus)])


def test_each_part_of_a_tagged_word_gets_the_tag():
    corpus = read_tagged_corpus([[("去", "v"), ("New York", "ns")]])
    assert corpus == [[("去", "v"), ("New", "ns"), ("York", "ns")]]


def test_the_lines_of_an_open_word_list_are_parsed():
    entries = read_word_lists(io.StringIO("云计算 5 n\n大数据 3 n\n"))
    assert entries.counts == {"云计算": 5, "大数据": 3}


def test_a_wrong_item_is_named_by_its_place():
    with pytest.raises(TypeError, match="index 1"):
        read_word_lists(["云计算", ("大数据", 3)])
    with pytest.raises(TypeError, match="index 1"):
        read_training_corpus([LINES[0], 3])


def test_tagged_lines_in_memory_are_scored_as_a_file_of_them_is():
    assert crfseg.score(["我们/r 喜欢/v 学习/v"], [LINES[0]]).f1 == 1


def test_a_corpus_in_memory_serves_as_the_vocabulary(sample_corpus):
    test, lines = sample_corpus.with_name("test.txt"), sample_corpus.read_text("utf-8").split("\n")
    forms = sample_corpus, lines, map(str.split, lines)
    (rate,) = {crfseg.score(test, test, words).oov_rate for words in forms}
    assert 0 < rate < 0.5


def test_a_mapping_gives_counts_and_tags():
    entries = read_word_lists({"云计算": 5, "大数据": "nz"})
    assert (entries.counts, entries.tags) == ({"云计算": 5}, {"大数据": "nz"})


@pytest.mark.parametrize("argument", ["user_words", "soft_words", "forbidden"])
def test_a_segmenter_takes_words_as_every_call_does(argument):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"word": [" 青禾农场", None, "a.txt"]})
    for words in (frame["word"], {"青禾农场": None, "a.txt": None}, iter(frame["word"])):
        state = crfseg.Segmenter(**{argument: words}).__getstate__()
        assert list(state[argument]) == ["青禾农场", "a.txt"]
    with pytest.raises(TypeError, match="not a whole DataFrame"):
        crfseg.Segmenter(**{argument: frame})
    with pytest.raises(TypeError, match="not a whole DataFrame"):
        crfseg.Segmenter().cut_batch(frame)


def test_a_mapping_gives_user_words_their_counts_and_tags():
    segmenter = crfseg.Segmenter(user_words={"青禾农场": "farm", "云栖书屋": 5})
    assert segmenter.tag("青禾农场") == [("青禾农场", "farm")]
    assert segmenter.user_counts == {"云栖书屋": 5}
    with pytest.raises(TypeError, match="a count or a tag for '云栖书屋'"):
        crfseg.Segmenter(user_words={"云栖书屋": [5]})


def test_stop_words_may_mix_the_bundled_list_words_and_files(tmp_path):
    terms = crfseg.Segmenter(user_words=["蛋挞", "奶茶"]).terms
    path = tmp_path / "stop.txt"
    path.write_text("奶茶", "utf-8")
    assert terms("我们的蛋挞和奶茶", ["default", "蛋挞", None]) == ["奶茶"]
    assert terms("我们的蛋挞和奶茶", ["default", str(path)]) == ["蛋挞"]
    path.write_text("蛋挞\n奶茶", "utf-8")
    assert terms("我们的蛋挞和奶茶", ["default", str(path)]) == []
