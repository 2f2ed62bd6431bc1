import contextlib
import random

import numpy as np
import pytest

from cluster_tools import ClusterError, paths_lines, read_paths, read_word2vec, word2vec_lines

VECTORS = ["4 2", "京 0.1 -2e-7 ", "北京 3 4", "", "\u3000 5 6", "</s> 0 0"]
PATHS = ["0\t的\t90", "10\t北\t7", "10\t京\t5", "11\t是\t8"]


def test_word2vec_tokens_are_grouped_by_size():
    characters, bigrams = read_word2vec(VECTORS, "v")
    assert characters.tokens() == ["\u3000", "京"]
    assert bigrams.vectors.tolist() == [[3, 4]]
    without_header = read_word2vec(VECTORS[1:], "v")[0]
    assert np.array_equal(without_header.vectors, characters.vectors)


def test_vectors_pass_through_gensim_unchanged(tmp_path):
    models = pytest.importorskip("gensim.models")
    table = read_word2vec(VECTORS, "v")[0]
    path = tmp_path / "vectors.txt"
    path.write_text("".join(f"{line}\n" for line in word2vec_lines(table)), "utf-8")
    models.KeyedVectors.load_word2vec_format(path).save_word2vec_format(path)
    (again,) = read_word2vec(path.read_text("utf-8").split("\n"), "v")
    assert again.checksum() == table.checksum()


def test_paths_round_trip():
    (table,) = read_paths(reversed(PATHS), "p")
    assert list(paths_lines(table)) == PATHS


def test_of_tokens_that_fold_alike_the_commonest_is_kept():
    (table,) = read_paths(["0\tA\t2", "1\ta\t9"], "p", str.lower)
    assert list(paths_lines(table)) == ["1\ta\t9"]


@pytest.mark.parametrize(
    ("read", "lines", "message"),
    [
        (read_word2vec, VECTORS[:3], "promises 4 vectors, not 2"),
        (read_word2vec, ["京 1 2", "北 1"], "f, line 2: expected a token and 2 numbers"),
        (read_word2vec, ["京 1 nan"], "f, line 1: expected"),
        (read_word2vec, ["京 1 1e99"], "f, line 1: expected"),
        (read_word2vec, ["北京"], "f, line 1: vectors must have 1 to 1000 dimensions"),
        (read_word2vec, [], "no token has 1 to 3 characters"),
        (read_paths, ["0\t的\t1", "12\t北\t7"], "f, line 2: expected a path"),
        (read_paths, ["0\t的"], "f, line 1: expected a path"),
        (read_paths, ["0\t中华人民\t3"], "no token has 1 to 3 characters"),
    ],
)
def test_bad_files_are_refused(read, lines, message):
    with pytest.raises(ClusterError, match=message):
        read(lines, "f")


@pytest.mark.parametrize(("read", "lines"), [(read_word2vec, VECTORS), (read_paths, PATHS)])
def test_mutated_files_give_whole_tables_or_one_error(read, lines):
    generator = random.Random(0)
    for _ in range(500):
        text = list("\n".join(lines))
        for _ in range(2):
            text[generator.randrange(len(text))] = generator.choice(
                ["", "9" * 30, *"01 \t\n-e.²\0\ud800"]
            )
        with contextlib.suppress(ClusterError):
            for table in read("".join(text).split("\n"), "f"):
                assert len(set(table.tokens())) == len(table) > 0


def test_a_token_with_spaces_does_not_spoil_the_vectors():
    (table,) = read_word2vec(["2 2", "New York City 1 2", "我 3 4"], "vectors.txt")
    assert (table.tokens(), table.vectors.tolist()) == (["我"], [[3, 4]])
