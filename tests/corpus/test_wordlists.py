import gzip
import random

import pytest

from crfseg import CrfsegError
from crfseg.corpus.wordlists import parse_word_list, read_word_lists

READINGS = {
    "云计算": ["云计算"],
    "  云计算 \u3000": ["云计算"],
    "云计算 5": ["云计算"],
    "云计算 nz": ["云计算"],
    "云计算  5\u3000nz": ["云计算"],
    "云计算 0.25": ["云计算"],
    "云计算\t5\tanything": ["云计算"],
    "云计算,5,nz": ["云计算"],
    "云计算,900.0": ["云计算"],
    "0,云计算,900": ["云计算"],
    "1,000元,5": ["1,000元,5"],
    "云计算;;nz": ["云计算"],
    '"云计算",5,"nz"': ["云计算"],
    '"云计算"\t"5"': ["云计算"],
    "白介素-6,2,n": ["白介素-6"],
    "C++ 5 nz": ["C++"],
    "C++,5,nz": ["C++"],
    "Visual Studio": ["Visual Studio"],
    "Visual Studio 10 nz": ["Visual Studio"],
    "Edu Trust认证 2000": ["Edu Trust认证"],
    "machine learning": ["machine learning"],
    "iPhone 15 Pro": ["iPhone 15 Pro"],
    "华为 Mate": ["华为 Mate"],
    "小米 14\t5": ["小米 14"],
    "小米 14 5 nz": ["小米 14"],
    "1,2-二氯乙烷": ["1,2-二氯乙烷"],
    "一,二": ["一,二"],
    "维生素B1,2": ["维生素B1,2"],
    "2024": ["2024"],
    "n": ["n"],
    "#话题#": ["#话题#"],
    "iPhone 15": ["iPhone", "iPhone 15"],
    "vitamin c": ["vitamin", "vitamin c"],
    "云计算 5 MYTAG": ["云计算", "云计算 5 MYTAG"],
    "深度 learning": ["深度", "深度 learning"],
    " ": [],
}


@pytest.mark.parametrize(("line", "words"), READINGS.items(), ids=ascii)
def test_a_line_gives_its_entries(line, words):
    assert parse_word_list([line], "words.txt").words == words


def test_a_count_of_zero_forbids():
    lines = ["中将 0", "中出 0 n", "台中\t0", "台南 10 ns"]
    entries = parse_word_list(lines, "words.txt")
    assert (entries.words, entries.forbidden) == (["台南"], ["中将", "中出", "台中"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_alike(tmp_path, encoding, line_end):
    lines = ["自然語言處理 5 n", "", "台北車站", "Visual Studio 3 nz", "人工智慧 nz"]
    path = tmp_path / "words.txt.gz"
    path.write_bytes(gzip.compress(line_end.join(lines).encode(encoding)))
    assert read_word_lists(path).words == ["自然語言處理", "台北車站", "Visual Studio", "人工智慧"]


def test_joined_files_keep_no_byte_order_mark():
    assert parse_word_list(["青禾", "\ufeff农场 3 n"], "words.txt").words == ["青禾", "农场"]


def test_an_overlong_line_is_refused_by_number():
    with pytest.raises(CrfsegError, match=r"words\.txt, line 2: longer than the limit"):
        parse_word_list(["青禾", "长" * 1001], "words.txt")


def test_any_line_gives_entries_that_it_contains():
    rng = random.Random(0)
    pieces = [*'中文aZ05.,;"-  \t\x00\u3000\ud800\ufeff²٣', "nz", "10"]
    for _ in range(20_000):
        line = "".join(rng.choices(pieces, k=rng.randint(0, 8)))
        entries = parse_word_list([line], "words.txt")
        words, forbidden = entries.words, entries.forbidden
        assert all(word and word == word.strip() and word in line for word in words + forbidden)
