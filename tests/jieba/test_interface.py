import inspect
import io
import pickle
import random
import re
from concurrent.futures import ThreadPoolExecutor

import jieba as real
import pytest

import crfseg.jieba as jieba
from crfseg import CrfsegError, Segmenter

TEXT = "我们在青禾农场游客中心集合。"
METHODS = [
    *["cut", "cut_for_search", "tokenize", "load_userdict", "add_word", "del_word"],
    *["suggest_freq", "set_dictionary", "initialize"],
]


@pytest.fixture
def tokenizer(tiny_model):
    return jieba.Tokenizer(model=tiny_model, granularity="fine", strict=True)


@pytest.mark.parametrize("name", [*METHODS, "enable_parallel", "disable_parallel", "setLogLevel"])
def test_arguments_are_jiebas(name):
    def arguments(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [(parameter.name, parameter.default) for parameter in parameters]

    assert arguments(jieba) == arguments(real)


def test_return_shapes_are_jiebas(tokenizer, tiny_model):
    segmenter = Segmenter(tiny_model)
    for method in tokenizer.cut, tokenizer.cut_for_search, tokenizer.tokenize:
        assert inspect.isgenerator(method(TEXT))
    assert list(tokenizer.cut(TEXT, HMM=False)) == tokenizer.lcut(TEXT) == segmenter.cut(TEXT)
    assert tokenizer.lcut(TEXT.encode()) == segmenter.cut(TEXT)
    assert list(tokenizer.tokenize(TEXT)) == segmenter.tokenize(TEXT)
    assert type(next(tokenizer.tokenize(TEXT))) is tuple
    assert tokenizer.lcut("") == tokenizer.lcut("", True) == tokenizer.lcut_for_search("") == []


def test_search_mode_sees_words_added_later(tokenizer):
    tokenizer.lcut_for_search(TEXT)
    tokenizer.load_userdict(["青禾农场", "农场"])
    assert {"青禾农场", "青禾", "农场"} <= set(tokenizer.cut_for_search(TEXT))
    assert ("农场", 5, 7) in tokenizer.tokenize(TEXT, mode="search")


def test_full_mode_gives_overlapping_words(tokenizer, tmp_path):
    path = tmp_path / "dict.txt"
    path.write_text("甲乙 3\n甲乙丙丁 3\n乙丙 3\n丙丁 3\n", encoding="utf-8")
    tokenizer.set_dictionary(path)
    words = tokenizer.lcut("戊甲乙丙丁己，3.5庚 Wi-Fi", cut_all=True)
    assert words == [
        "戊",
        "甲乙",
        "甲乙丙丁",
        "乙丙",
        "丙丁",
        "己",
        "，",
        "3.5",
        "庚",
        " ",
        "Wi-Fi",
    ]
    assert jieba.Tokenizer(path).dictionary == path


def test_words_come_and_go(tokenizer):
    tokenizer.add_word("在青禾", 5, "ns")
    assert "在青禾" in tokenizer.lcut(TEXT)
    tokenizer.del_word("在青禾")
    assert "在青禾" not in tokenizer.lcut(TEXT)
    assert "我们" in tokenizer.lcut(TEXT)
    tokenizer.add_word("我们", freq=0)
    assert "我们" not in tokenizer.lcut(TEXT)
    tokenizer.add_word("我们")
    assert "我们" in tokenizer.lcut(TEXT)


def test_suggest_freq_joins_and_splits_only_when_tuning(tokenizer):
    before = tokenizer.lcut(TEXT)
    assert (tokenizer.suggest_freq("场游"), tokenizer.suggest_freq(("我", "们"))) == (1, 0)
    assert tokenizer.lcut(TEXT) == before
    tokenizer.suggest_freq("场游", True)
    tokenizer.suggest_freq(("我", "们"), tune=True)
    assert {"场游", "我"} <= set(tokenizer.lcut(TEXT))


def test_a_dictionary_loads_from_a_path_or_an_open_file(tiny_model, tmp_path):
    content = "\ufeff场游 3 n\r\n\r\n我们 0\r\n"
    path = tmp_path / "words.txt"
    path.write_bytes(content.encode())
    for source in path, str(path), io.StringIO(content), io.BytesIO(content.encode()):
        tokenizer = jieba.Tokenizer(model=tiny_model, strict=True)
        tokenizer.load_userdict(source)
        assert {"场游", "我"} <= set(tokenizer.lcut(TEXT))
    with pytest.raises(CrfsegError, match="not UTF-8"):
        tokenizer.load_userdict(io.BytesIO("青禾农场".encode("gbk")))


def test_many_edits_end_where_one_list_would(tokenizer, tiny_model):
    rng = random.Random(0)
    text = "".join(rng.choices("甲乙丙丁戊己庚辛壬癸", k=3000))
    kept, deleted = set(), set()
    for _ in range(4000):
        start = rng.randrange(len(text))
        word = text[start : start + rng.randint(1, 9)]
        if rng.random() < 0.8:
            tokenizer.add_word(word)
            kept.add(word)
            deleted.discard(word)
            assert tokenizer.lcut(word) == [word]
        else:
            tokenizer.del_word(word)
            kept.discard(word)
            deleted.add(word)
    expected = Segmenter(tiny_model, kept, forbidden=deleted, strict=True).cut(text)
    assert tokenizer.lcut(text) == expected
    assert pickle.loads(pickle.dumps(tokenizer)).lcut(text) == expected


def test_threads_cut_while_others_add(tokenizer):
    text = TEXT * 500

    def work(number):
        word = f"词{number}" + "条" * 100
        tokenizer.add_word(word)
        return word in tokenizer.lcut(text + word)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(200)))


def test_tokenizers_do_not_share_words(tokenizer, tiny_model):
    tokenizer.add_word("们在青")
    assert "们在青" not in jieba.Tokenizer(model=tiny_model).lcut(TEXT)


def test_the_module_cuts_with_the_default_model():
    jieba.initialize()
    jieba.enable_parallel(2)
    assert jieba.lcut(TEXT) == Segmenter(granularity="jieba").cut(TEXT)


def test_what_is_not_offered_says_so():
    with pytest.raises(CrfsegError, match="does not offer"):
        jieba.finalseg  # noqa: B018
    assert not hasattr(jieba.dt, "get_DAG")


def test_words_are_joined_and_respect_their_context_until_configured():
    tokenizer = jieba.Tokenizer()
    tokenizer.add_word("美的")
    assert tokenizer.lcut("招商银行，完美的") == ["招商银行", "，", "完美", "的"]
    tokenizer.configure(granularity="fine", strict=True)
    assert tokenizer.lcut("招商银行，完美的") == ["招商", "银行", "，", "完", "美的"]


def test_every_word_has_a_count(tokenizer):
    counts, before = tokenizer.FREQ, tokenizer.total
    assert counts["我们"] > counts["农场"] > 0
    assert "青禾农场" not in counts
    tokenizer.add_word("青禾农场", 500)
    tokenizer.add_word("云栖书屋")
    assert (counts["青禾农场"], counts["云栖书屋"] > 0) == (500, True)
    assert tokenizer.total == before + 500 + counts["云栖书屋"]
    tokenizer.del_word("农场")
    assert (counts["农场"], jieba.get_FREQ("青禾农场", -1)) == (0, -1)


def test_writing_to_the_counts_edits_the_words(tokenizer):
    counts = tokenizer.FREQ
    counts["青禾农场集合"], counts["青禾农"], counts["农场"] = 7, 0, 0
    tokenizer.total += 7
    assert tokenizer.lcut("青禾农场集合") == ["青禾农场集合"]
    assert tokenizer.segmenter.forbidden == {"农场"}
    assert (tokenizer.total, len(counts)) == (sum(counts.copy().values()), len(counts.copy()))
    assert (counts.pop("青禾农场集合"), counts.pop("青禾农", -1), counts.get(None)) == (7, -1, None)
    assert not tokenizer.segmenter.user_words
    counts.update({"云栖书屋里": 5})
    assert tokenizer.lcut("云栖书屋里") == ["云栖书屋里"]


def test_the_users_tags_are_read_and_written_in_any_case(tokenizer):
    tags = tokenizer.user_word_tag_tab
    tokenizer.add_word("ABC农场", 9, "nt")
    tags["云栖书屋"] = "shop"
    assert tags["ABC农场"] == "nt"
    assert tokenizer.segmenter.tag("云栖书屋") == [("云栖书屋", "shop")]
    del tags["ABC农场"]
    assert (dict(tags), tokenizer.FREQ["ABC农场"]) == ({"云栖书屋": "shop"}, 9)


class BySpace(jieba.Tokenizer):
    def cut(self, sentence):
        yield from re.findall(r"\S+|\s", sentence)


class Shouting(jieba.Tokenizer):
    def cut(self, *args, **options):
        return map(str.upper, super().cut(*args, **options))


def test_every_method_follows_a_subclasss_cut():
    own = BySpace()
    assert pickle.loads(pickle.dumps(own.lcut))("我们 在农场") == ["我们", " ", "在农场"]
    assert list(own.tokenize("我们 在农场"))[-1] == ("在农场", 3, 6)
    assert list(own.tokenize("我们 在农场", "search"))[-1] == ("农场", 4, 6)
    assert own.lcut_for_search("在农场") == ["在农场", "农场"]
    assert Shouting().lcut("我用vim", HMM=False) == ["我", "用", "VIM"]


def test_a_pickle_keeps_its_granularity():
    for name in "jieba", "coarse":
        stored = pickle.dumps(jieba.Tokenizer(granularity=name))
        assert pickle.loads(stored).segmenter.granularity == name
