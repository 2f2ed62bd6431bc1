import pickle
import random
from collections import Counter

import pandas as pd
import pyarrow as pa
import pytest

from crfseg import CrfsegError, Segmenter, count
from crfseg.text.variants import fold

REVIEWS = ["招商银行的客服很好，客服", "在招商银行办卡", "客服不理人"]
COARSE = Segmenter(granularity="coarse")


@pytest.fixture
def table(tmp_path):
    rows = [f'{number},"{text}"' for number, text in enumerate([*REVIEWS, ""])]
    (tmp_path / "reviews.csv").write_text("\r\n".join(["id,text", *rows]), "utf-8-sig")
    return tmp_path / "reviews.csv"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "all/more").mkdir(parents=True)
    (tmp_path / "all/a.txt").write_text("\n".join(REVIEWS[::2]), "utf-16")
    (tmp_path / "all/more/_b").write_text(REVIEWS[1], "utf-8")
    (tmp_path / "all/.DS_Store").write_bytes(b"\xff\x00")
    return tmp_path / "all"


def test_it_counts_coarse_terms_the_commonest_first():
    counts = count(REVIEWS)
    assert list(counts.items()) == Counter(COARSE.terms("\n".join(REVIEWS))).most_common()
    assert (counts["客服"], counts.documents["客服"], counts["的"]) == (3, 2, 0)
    assert "招商" in count(REVIEWS, Segmenter())
    assert count([]) == {}


@pytest.mark.parametrize("seed", range(3))
def test_the_counts_are_those_of_a_counter(seed):
    rng = random.Random(seed)
    letters = [*"台臺灣湾aAＡ1１ ，\0\ud800😀", *map(chr, range(0x4E00, 0x5600, 3))]
    weights = [30] * 14 + [1] * (len(letters) - 14)
    texts = ["".join(rng.choices(letters, weights, k=rng.randrange(900))) for _ in range(40)]
    terms = [COARSE.terms(text, ()) for text in texts]
    counts = count(texts, stop_words=())
    assert {fold(word): uses for word, uses in counts.items()} == Counter(
        fold(term) for each in terms for term in each
    )
    assert {fold(word): n for word, n in counts.documents.items()} == Counter(
        form for each in terms for form in set(map(fold, each))
    )
    spellings = Counter(term for each in terms for term in each)
    shown = {fold(word): spellings[word] for word in counts}
    assert all(uses <= shown[fold(word)] for word, uses in spellings.items())


def test_variants_are_shown_in_their_commonest_form():
    counts = count(["台湾，台灣，ai", "臺灣，臺灣，ＡＩ，AI，AI"])
    assert counts == {"臺灣": 4, "AI": 4}
    assert counts.documents == {"臺灣": 2, "AI": 2}
    assert count(["臺灣，ＡＩ，ＡＩ，Ai"], stop_words=["台湾", "ai"]) == {}


def test_words_that_defeat_a_polynomial_hash_stay_apart():
    first, second = "a", "b"
    for _ in range(10):  # the Thue-Morse sequence and its complement
        first, second = first + second, second + first
    assert count([first, second]) == {first: 1, second: 1}


def test_every_source_gives_the_same(table, folder, cli):
    expected = count(REVIEWS)
    column = pd.Series([None, *REVIEWS], dtype="string")
    for counts in (
        count(iter(REVIEWS)),
        count(column),
        count(column.to_frame("text"), column="text"),
        count(pa.array([None, *REVIEWS])),
        count(pa.table({"text": REVIEWS}), column="text"),
        count(["-", *REVIEWS]),
        count([float("nan"), *REVIEWS]),
        count(table, column="text"),
        count(str(folder), by_line=True),
        pickle.loads(pickle.dumps(expected)).copy(),
    ):
        assert (counts, counts.documents) == (expected, expected.documents)
    for files in (folder, [str(folder / "a.txt"), folder / "more"]):
        assert (count(files), count(files).documents["客服"]) == (expected, 1)
    rows = "".join(f"{word}\t{uses}\n" for word, uses in expected.items())
    assert cli("count", folder, "--min-count=2").stdout == "客服\t3\n招商银行\t2\n"
    assert cli("count", input="\n".join(REVIEWS)).stdout == rows
    assert cli("count", table, "--column=text", "--documents", "-n1").stdout == "客服\t3\t2\n"
    assert "招商\t2" in cli("count", folder, "--granularity=fine").stdout


def test_filters():
    texts = ["王小明在北京和上海买了书", "北京很冷"]
    assert count(texts, tags="ns") == count(texts, entities=True, tags=["place"])
    assert count(texts, entities=True) == {"北京": 2, "王小明": 1, "上海": 1}
    assert count(texts, entities=True).documents["北京"] == 2
    assert count(texts, min_length=3) == {"王小明": 1}
    assert COARSE.terms(texts[0], min_length=3) == ["王小明"]
    text = "2023年，８月，3.5%，第二，三百，5G，十分，万一，一五一十"
    assert list(count([text], numerals=False, stop_words=())) == ["5G", "十分", "万一", "一五一十"]


def test_the_command_keeps_the_bundled_stop_words_on_request(cli, tmp_path):
    (tmp_path / "stop").write_text("客服\n", "utf-8")
    own = ["count", "--stop-words", tmp_path / "stop"]
    assert cli(*own, input="的，客服").stdout == "的\t1\n"
    assert cli(*own, "--stop-words=default", input="的，客服").stdout == ""
    assert cli("segment", *own[1:], "--stop-words=default", input="的，客服").stdout == "\n"


def test_no_cell_is_a_formula(cli):
    assert cli("count", "--pattern", r"@\w+", input="@青禾").stdout == "'@青禾\t1\n"


def test_mistakes_are_refused(table, folder):
    for texts, options, message in [
        (table, {}, "is a table: name the `column`"),
        (table.parent, {}, "is a table"),
        (table, {"column": "text", "by_line": True}, "cannot be used with `column`"),
        ("很长的一段话" * 99, {}, "give a text in a list"),
        ([folder, "一段话"], {}, "both a path"),
        (REVIEWS, {"tags": "noun"}, "cannot have 'noun'"),
    ]:
        with pytest.raises(CrfsegError, match=message):
            count(texts, **options)
    for texts in (["一", 2], pd.DataFrame({"text": REVIEWS}), None):
        with pytest.raises(TypeError):
            count(texts)
