import pickle
import random

import pytest

from crfseg import CrfsegError, Segmenter, jieba
from crfseg.text.gaps import cuts_between

SETTINGS = [
    {},
    {"granularity": "coarse"},
    {"rules": False},
    {"forbidden": ["患者"]},
    {"patterns": ["意识障"]},
    {"user_words": ["无意识", "意识障碍", "无意识障碍", "者无", "中将", "比赛中", "将有"]},
    {"user_words": ["无意识", "意识障碍", "者无", "中将", "赛中", "将有"], "strict": True},
    {"soft_words": ["无意识障碍", "中将"]},
]


@pytest.mark.parametrize("settings", SETTINGS)
def test_a_correction_holds_over_every_other_setting(settings):
    segmenter = Segmenter(corrections=["无 意识 障碍", "中 将", "招商 银行"], **settings)
    for each in segmenter, pickle.loads(pickle.dumps(segmenter)):
        assert each.cut("患者无意识障碍")[-3:] == ["无", "意识", "障碍"]
        assert {"中", "将"} <= set(each.cut("他被授予中将军衔，比赛中将有惊喜"))
        assert "中将" not in each.cut("他被授予中将军衔，比赛中将有惊喜")
        assert [word for word, _ in each.tag("招商银行")] == ["招商", "银行"]
        assert [sure for _, sure in each.confidences("无意识障碍")] == [1, 1, 1]


@pytest.mark.parametrize("settings", SETTINGS)
def test_other_text_does_not_change(settings, sample_corpus):
    texts = sample_corpus.read_text("utf-8").replace(" ", "").splitlines()
    corrected = Segmenter(corrections=["青禾 农场", "无 意识 障碍"], **settings)
    assert corrected.cut_batch(texts) == Segmenter(**settings).cut_batch(texts)


@pytest.mark.parametrize(
    ("phrase", "text", "word"),
    [("美 的", "这是完美的一天", "完美"), ("1 月 开始 上班", "他11月开始上班", "11月")],
)
def test_an_edge_cuts_into_no_sure_word_and_no_span(phrase, text, word):
    assert word in Segmenter(corrections=[phrase]).cut(text)


def test_a_longer_phrase_is_an_exception_and_those_that_agree_all_hold():
    cut = Segmenter(corrections=["中 将", "授予 中将 军衔"]).cut
    assert "中将" in cut("他被授予中将军衔")
    assert "中将" not in cut("他是一位中将。")
    assert Segmenter(corrections=["甲 乙丙 丁戊", "丁戊 己 庚辛"]).cut("甲乙丙丁戊己庚辛") == [
        *["甲", "乙丙", "丁戊", "己", "庚辛"]
    ]


def test_case_and_width_do_not_matter_and_rules_yield_inside():
    assert Segmenter(corrections=["iphone 15 手机"]).cut("ｉPhone15手机") == [
        "ｉPhone",
        "15",
        "手机",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_any_long_phrase_is_cut_as_spaced(seed, sample_corpus):
    rng = random.Random(seed)
    text = "".join(filter(str.isalpha, sample_corpus.read_text("utf-8")))[:3000]
    start = rng.randrange(2900)
    ends = sorted(rng.sample(range(start + 1, start + 40), 12))
    words = [text[a:b] for a, b in zip([start, *ends], ends, strict=False)]
    options = {"user_words": [text[at : at + rng.randint(2, 6)] for at in range(0, 2990, 3)]}
    segmenter = Segmenter(corrections=[" ".join(words)], granularity="coarse", **options)
    assert segmenter.cuts(text)[start : ends[-1] + 1].tolist() == cuts_between(words).tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# 注释\n无 意识\n\n无意 识\n", r"line 4: '无意 识' contradicts '无 意识' \(.*, line 2\)"),
        ("无/v 意识/n\n", "line 1: '无/v' is no plain text"),
        ("好\n无,意识,障碍\n", "line 2: .* spaces between"),
        *(
            (line, "line 1: .* is no plain text")
            for line in ["中将 => 中 将", "中将\t中 将", "中将 5 n", '"中 将"', "中(Ng) 将(D)"]
        ),
        ("好 " * 1001, "line 1: .*1,000 characters"),
    ],
)
def test_a_bad_line_is_refused(content, message, tmp_path):
    (tmp_path / "fixes").write_text(content, "utf-8")
    with pytest.raises(CrfsegError, match=message):
        Segmenter(corrections=tmp_path / "fixes")


def test_the_command_reads_a_file_and_keeps_it(cli, tmp_path):
    path = tmp_path / "fixes"
    path.write_bytes("中\u3000将 # 军衔\r\n中\t将\r\n".encode("utf-16"))
    assert "中 将" in cli("segment", "--corrections", path, input="他是一位中将。").stdout
    assert "would replace" in cli("segment", "--corrections", path, "-o", path, input="好").stderr


def test_explain_names_the_correction():
    gaps = Segmenter(corrections=["中 将"]).explain("授予中将军衔").gaps
    assert [gap.by for gap in gaps] == ["model", *["correction"] * 3, "model"]
    assert gaps[2].cut
    assert gaps[2].odds < 0


def test_spacy_takes_and_saves_them(tmp_path):
    spacy = pytest.importorskip("spacy")
    config = {"@tokenizers": "crfseg.Tokenizer.v2", "corrections": ["中 将"]}
    spacy.blank("zh", config={"nlp": {"tokenizer": config}}).to_disk(tmp_path)
    assert "将" in [token.text for token in spacy.load(tmp_path)("他是一位中将。")]


def test_jieba_splits_a_tuple_just_so_until_the_word_is_added():
    tokenizer = jieba.Tokenizer()
    tokenizer.suggest_freq(("图", "书馆"), True)
    assert pickle.loads(pickle.dumps(tokenizer)).lcut("去图书馆") == ["去", "图", "书馆"]
    tokenizer.add_word("图书馆")
    assert tokenizer.lcut("去图书馆") == ["去", "图书馆"]


def test_corrections_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr("crfseg.corpus.corrections.MAX_CORRECTIONS", 2)
    with pytest.raises(CrfsegError, match="line 3: past the limit of 2"):
        Segmenter(corrections=["中 将", "无 意识", "从 小学"])


def test_a_mapping_of_wrong_cuts_to_right_ones_is_refused():
    with pytest.raises(TypeError, match="not a mapping"):
        Segmenter(corrections={"中将": "中 将"})
