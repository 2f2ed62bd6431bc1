import random

import pytest

from crfseg import CrfsegError
from crfseg.corpus.formats import FORMATS, read_corpus, read_tagged_corpus, read_training_corpus

SENTENCES = [["我们", "喜欢", "图书馆", "。"], ["他", "来", "了"]]
ROW = "\t_" * 8
SPELLINGS = {
    "words": "我们 喜欢 图书馆 。\n他 来 了\n",
    "any whitespace": " 我们\t喜欢\u3000图书馆\xa0 。 \n\n\ufeff他  来  了",
    "tagged": "我们/r 喜欢/v 图书馆/n 。/w\n他/r 来/v 了/ul\n",
    "treebank": "我们_PN 喜欢_VV 图书馆_NN 。_PU\n他_PN 来_VV 了_AS\n",
    "people's daily": (
        "20000101-01-001-001/m  [我们/r  喜欢/v]nt  [图书馆/n  。/w]/nz\n"
        "20000101-01-001-002/m  他/r  来/Vg  了{le5}/u\n"
    ),
    "readings in plain words": "我们 喜欢{xi3 huan1} 图书馆 。\n他 来{lai} 了{le5}\n",
    "line ids": "20000101-01-001-001 我们 喜欢 图书馆 。\n20000101-01-001-002/m 他 来 了\n",
    "spaced readings": "我们/r 喜欢{ xi3huan1 }/v 图书馆/n 。/w\n他/r 来/v 了/ul\n",
    "kytea": "我-们|喜-欢|图-书-馆|。\n他|来|了\n",
    "kytea with tags": "我-们/r|喜-欢/v/xihuan|图-书-馆|。\n他|来|了\n",
    "bies": "我 B\n们 E\n喜 B\n欢 E\n图 B\n书 I\n馆 E\n。 S\n\n他 S\n来 S\n了 S\n",
    "bmes": "我\tb\n们\te\n喜\tb\n欢\te\n图\tb\n书\tm\n馆\te\n。\ts\n \n\n他\ts\n来\ts\n了\ts",
    "bi, in columns": "我 C B\n们 C I\n喜 C B\n欢 C I\n图 C B\n书 C I\n馆 C I\n。 P B\n\n"
    "他 C B-r\n来 C B-v\n了 C B-u\n",
    "inline labels": "我/B 们/E 喜/B 欢/E 图/B 书/M 馆/E 。/S\n他/S 来/S 了/S\n",
    "conllu": (
        f"# newdoc\n\n# text = 我们喜欢图书馆。\n1\t我们{ROW}\n2\t喜欢{ROW}\n2.1\t去{ROW}\n"
        f"3-4\t图书馆{ROW}\n3\t图书{ROW}\n4\t馆{ROW}\n5\t。{ROW}\n\n"
        f"1\t他{ROW}\n2\t来{ROW}\n3\t了{ROW}\n"
    ),
    "json lists": '["我们", "喜欢", "图书馆", "。"]\n["他","来","了"]\n',
    "jsonl": '{"words": ["我们", "喜欢", "图书馆", "。"]}\n{"words": ["他", "来", " ", "了"]}\n',
}


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "corpus.txt").write_bytes(text.encode())
        return tmp_path / "corpus.txt"

    return save


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_format_gives_the_same_sentences(save, spelling):
    assert read_training_corpus([save(SPELLINGS[spelling])]) == SENTENCES


def written_as(form):
    return "".join(" ".join(map(form.format, words)) + "\n" for words in SENTENCES)


@pytest.mark.parametrize("mark", "/_")
@pytest.mark.parametrize("tag", ["n", "NN", "名词", "B-LOC"])
def test_a_slash_or_an_underscore_sets_off_a_tag(save, mark, tag):
    path = save(written_as(f"{{}}{mark}{tag}"))
    assert read_tagged_corpus(path) == [[(word, tag) for word in words] for words in SENTENCES]


@pytest.mark.parametrize("tag", ["12", "名", "."])
def test_any_tag_serves_where_the_format_is_known(save, tag):
    tagged = [[(word, tag) for word in words] for words in SENTENCES]
    assert read_tagged_corpus(save(written_as(f"{{}}/{tag}")), format="tagged") == tagged
    assert read_tagged_corpus(tagged) == tagged


@pytest.mark.parametrize(
    "form",
    [
        *(f"{{}}{mark}n" for mark in "#|／\\:^@+-"),
        *["{}(Na)", "{}(V_2)[+nom]", "{}（名）", "{}[n]", "{}<n>", "{}/12", "{}/n/ci2", "{}(lái)"],
    ],
    ids=ascii,
)
def test_other_notations_are_refused(save, form):
    with pytest.raises(CrfsegError, match=r"line 1: .*word/tag"):
        read_training_corpus(save(written_as(form)))


@pytest.mark.parametrize(
    "text",
    ["李 B-nr\n明 E-nr\n  S-w\n来 S-v\n", "李/B-nr 明/E-nr 来/S-v\n", "李 B_nr\n明 I_nr\n来 B_v"],
)
def test_the_type_in_a_label_is_a_tag(save, text):
    assert read_tagged_corpus(save(text)) == [[("李明", "nr"), ("来", "v")]]


@pytest.mark.parametrize("other", ["他/r 来/v 了/u", "我-们|喜 欢", '["他", "来"]', f"1\t他{ROW}"])
@pytest.mark.parametrize("copies", [1, 500])
def test_no_number_of_lines_outvotes_the_first(save, other, copies):
    with pytest.raises(CrfsegError, match="line 2: markup in a file of plain words"):
        read_training_corpus(save("我们 来 了\n" + f"{other}\n" * copies))


def test_tags_of_conllu_jsonl_and_memory(save):
    rows = "1\t他\t_\tPRON\t{}\t_\t_\t_\t_\t_\n2\t来\t_\tVERB\t{}\t_\t_\t_\t_\t_\n"
    tagged = [[("他", "r"), ("来", "v")]]
    assert read_tagged_corpus(save(rows.format("r", "v"))) == tagged
    assert read_tagged_corpus(save(rows.format("_", "_"))) == [[("他", "PRON"), ("来", "VERB")]]
    assert read_tagged_corpus(save('{"words": ["他", "来"], "tags": ["r", "v"]}')) == tagged
    assert read_tagged_corpus(save(rows.format("r", "v")), format="conllu-upos")[0][0][1] == "PRON"
    assert read_tagged_corpus(tagged) == tagged
    with pytest.raises(CrfsegError, match="line 1: '来' has no tag"):
        read_tagged_corpus(save(rows.format("r", "_")))
    with pytest.raises(CrfsegError, match="line 2: '他' has no tag"):
        read_tagged_corpus(save("\n他 来 了\n"))


@pytest.mark.parametrize("line", ["可望而不可即的事", "中国人民政治协商会议全国委员会"])
def test_a_long_word_may_stand_alone(save, line):
    assert read_training_corpus(save("我们 喜欢 图书馆 。\n" * 3 + line))[-1] == [line]


def test_raw_text_is_found_after_a_segmented_start(save):
    path = save("他们 来 了\n" * 1200 + "我们今天下午在图书馆里学习。\n" * 1200)
    with pytest.raises(CrfsegError, match="most of the corpus is not segmented"):
        read_training_corpus(path)


@pytest.mark.corpus
def test_no_real_corpus_is_taken_for_unsegmented(data_dir):
    patterns = ["pku*/*.txt", "msr/*", "domains/*", "ud/*", "icwb2-data/gold/*gold.utf8"]
    paths = [path for pattern in patterns for path in data_dir.glob(pattern)]
    assert len(paths) > 20
    assert all(read_training_corpus(path) for path in paths)


def test_blank_lines_keep_their_place(save):
    assert list(read_corpus(save("\n他 来\n \n了\n"))) == [[], ["他", "来"], [], ["了"]]


def test_brackets_and_slashes_can_be_words(save):
    line = "[/w 注/n ]/w //w 1/2/m km/h/q [1]/m [[/w 甲/n ]/w]nz [[北京/ns 大学/n]nt 校友/n]nz"
    words = ["[", "注", "]", "/", "1/2", "km/h", "[1]", "[", "甲", "]", "北京", "大学", "校友"]
    assert list(read_corpus(save(line))) == [words]


@pytest.mark.parametrize(
    "line",
    [
        "TCP/IP",
        "速度 是 5 km/h",
        "价格 3 元/kg",
        "TCP/IP I/O 协议",
        "维生素 B",
        "# 话题 #",
        "每日 3 次/d",
        "元/公斤",
        "他 来 吗 ?",
        "拼（组）装 汽车",
        "甲-乙 双方",
        "<NUM> 年 <NUM>",
        "输入/输出 和/或 是/否",
        "见 图(a) 与 图(b) 。",
        "张三(男) 李四(女) 王五(男)",
    ],
)
def test_plain_words_that_look_like_markup_stay_words(save, line):
    assert list(read_corpus(save(line))) == [line.split()]


@pytest.mark.parametrize(
    "line",
    [
        *(
            " ".join(map(form.format, SENTENCES[0]))
            for form in ["{}[n]", "{}@n", "{}-n", "n/{}", "{}n", "【{}】", "{}_名", "{}名词"]
        ),
        "他 在 学|云计算|。",
        "(IP (NP (PN 他)) (VP (VV 来)))",
        *(
            f"他 在 {word} 读书"
            for word in ["北京[ns]", "大学/nis", "北京/B-LOC", "到(VCL)", "<LOC>北京</LOC>"]
        ),
        "他 在 {{location:北京}} 读书",
        "__label__sport 他 来 了",
    ],
    ids=ascii,
)
def test_one_line_of_markup_among_plain_words_is_refused(save, line):
    with pytest.raises(CrfsegError, match=r"line 301: markup in a file of plain words"):
        read_training_corpus(save("他 来 了\n" * 300 + line))


def test_a_table_of_tags_is_refused_despite_titles_and_a_damaged_row(save):
    rows = [f"{chr(0x4E00 + n)}们\tn" for n in range(100)]
    with pytest.raises(CrfsegError, match="tags stand among the words"):
        read_training_corpus(save("\n".join(["词性 表", "词语\t词性", *rows, "缺失"])))


def test_a_named_format_overrides_detection(save):
    assert list(read_corpus(save("元/kg"), format="words")) == [["元/kg"]]
    with pytest.raises(CrfsegError, match="unknown corpus format"):
        list(read_corpus(save("元/kg"), format="xml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "corpus is empty"),
        (" \n\n", "corpus is empty"),
        ("我们喜欢学习。\n今天天气很好。\n", "not segmented"),
        ("我们今天下午在图书馆里学习了 Python 和自然语言处理的基础知识。\n", "not segmented"),
        ("我们 / 喜欢 / 学习\n" * 9, "separated by '/'"),
        ("我们/ 喜欢/ 学习\n" * 20, "separated by '/'"),
        ("他/r 来/v 了/u\n他/r 走 了/u\n", "line 2: expected word/tag, found '走'"),
        ("他 来 了\n我们 今/Tg 晚 出发 。\n", "line 2: markup .* '今/Tg'"),
        ("他 来 了\n[中央 电台]nt 报道 了\n", "line 2: markup"),
        ("<S ID=1>\n他 来 了\n他 走 了\n", "line 1: markup"),
        ("<w>他</w> <w>来</w>\n", "line 1: markup"),
        (" ".join(f"{word}〔名〕" for word in "甲乙丙丁戊己庚辛"), "line 1: markup"),
        ("r/我们 v/喜欢 n/图书 v/学习 r/他 v/来 u/了 n/天气 d/很 a/好\n", "line 1: markup"),
        ("我们r 喜欢v 图书n 学习v 他r 来v 了u 天气n 很d 好a\n", "line 1: markup"),
        ("我们 r 喜欢 v 图书 n 学习 v 他 r 来 v 了 u 天气 n 很 d 好 a\n", "line 1: tags stand"),
        ("我们\t代词\n喜欢\t动词\n学习\t动词\n中文\t名词\n", "line 1: tags stand"),
        ("我-们|喜 欢\n", "line 1: .*partly labelled.*adagrad"),
        ("我 B\n们 E\n\n喜 ?\n欢 ?\n", "line 4: .*partly labelled.*adagrad"),
        ("我-们|喜-欢\n他|来-了\n他们 来\n", "line 3: expected -, . or a space"),
        ("id,words\n1,我们 喜欢\n2,他 来 了\n", "line 1: this is a table"),
        ("text\twords\n我们喜欢\t我们 喜欢\n", "line 1: this is a table"),
        ("他 S\n来 E\n", "line 2: the label E continues"),
        ("他 S\n来 S\n了\n", "line 3: expected a character and its label"),
        ("北 B-LOC\n京 I-LOC\n的 O\n", "line 3: expected the label"),
        ("我们\tr\n喜欢\tv\n学习\tv\n中文\tn\n", "line 1: tags stand"),
        ("B\t我\nE\t们\nS\t来\nS\t了\n", "line 1: tags stand"),
        ('"我" "B" 1\n"们" "E" 2\n"来" "S" 3\n"了" "S" 4\n', "line 1: tags stand"),
        ("1 他 _ _ _ _ _ _ _ _\n", "line 1: expected CoNLL-U"),
        ('[\n {\n  "words": [\n   "他"\n  ]\n }\n]', "line 1: expected JSON on one line"),
        (f"1\t他{ROW}\n2\t来{ROW}\n3\t了\n", "line 3: expected CoNLL-U"),
        ('{"words": ["他"]}\n{"words": "来了"}\n', "line 2: expected JSON"),
    ],
)
def test_bad_corpora_are_refused_by_name(save, text, message):
    with pytest.raises(CrfsegError, match=rf"corpus\.txt.*{message}"):
        read_training_corpus(save(text))


def test_a_missing_file_is_found_before_any_is_read(save, tmp_path):
    with pytest.raises(CrfsegError, match="missing: no such file"):
        read_training_corpus([save(""), tmp_path / "missing"])


def test_mutated_corpora_give_words_or_a_clear_error(save):
    generator = random.Random(0)
    pieces = [
        *'/[]{}_#-.,:"\t\n\r \0\ufeffBIES19中',
        "\\ud800",
        "9" * 5000,
        "[" * 5000,
        "/a]" * 2000,
    ]
    outcomes = set()
    for _ in range(600):
        text = list(generator.choice(list(SPELLINGS.values())))
        for _ in range(generator.randint(1, 5)):
            start = generator.randrange(len(text))
            text[start : start + generator.randint(0, 3)] = [generator.choice(pieces)]
        format = generator.choice([None, None, None, *FORMATS])
        try:
            sentences = list(read_corpus(save("".join(text)), format=format))
        except CrfsegError as error:
            outcomes.add("refused")
            message = str(error)
            assert ", line " in message
            assert "\n" not in message
        else:
            outcomes.add("read")
            assert all(word.split() == [word] for words in sentences for word in words)
    assert outcomes == {"read", "refused"}


@pytest.mark.corpus
def test_the_tagged_peoples_daily_reads_as_the_plain_one(data_dir):
    plain = {
        tuple(s) for name in ("train", "dev") for s in read_corpus(data_dir / f"pku/{name}.txt")
    }
    tagged = read_training_corpus(data_dir / "pku/tagged-sample.txt")
    assert len(tagged) == 200
    assert all(tuple(sentence) in plain for sentence in tagged)


def test_a_space_after_every_character_is_no_segmentation(tmp_path):
    (tmp_path / "corpus").write_text("我 们 喜 欢 Python 。\n" * 200, "utf-8")
    with pytest.raises(CrfsegError, match="every character is a word"):
        read_training_corpus(tmp_path / "corpus")


@pytest.mark.parametrize("line", ["我们 用 端对端（peertopeer）、 网络", "他 买 了 播放器(mp3) 。"])
def test_an_english_gloss_is_no_reading(line, tmp_path):
    (tmp_path / "corpus.txt").write_text(line, "utf-8")
    assert list(read_corpus(tmp_path / "corpus.txt")) == [line.split()]
