import gzip
import random

import pytest

from crfseg import CrfsegError
from crfseg.corpus.wordlists import WordList, layouts, parse_word_list, read_word_lists
from crfseg.scoring.sentences import read_words

A, B = WORDS = ["青禾农场", "云栖书屋"]
COUNTS, TAGS = {A: 5, B: 12}, {A: "ns", B: "nt"}

# In each list, A and B stand for the words.
WORDS_ALONE = [
    "A\nB",
    "# 地名\n\n  A \u3000\nB # 商店",
    '"A"\n"B"',
    '"A",\n"B",',
    '"word"\n"A"\n"B"',
    "A,,\n,,\nB,,",
    ",A\n,B",
    ",word\n0,A\n1,B",
    ",0\n0,A\n1,B",
    "0,A\n1,B",
    "行,店名\n1,A\n2,B",
    "词语,类别\nA,地点\nB,商店",
    "类别;名称\n地点;A\n商店;B",
    "A,a farm\nB,a bookshop",
    "A\tqing1 he2 nong2 chang3\t\t\nB\tyun2 qi1 shu1 wu1\t\t",
    "A qing he nong chang\nB yun qi shu wu",
    "A qīnghénóngchǎng\nB yúnqīshūwū",
    "'qing'he'nong'chang A\n'yun'qi'shu'wu B",
    "qing'he'nong'chang\tA\nyun'qi'shu'wu\tB",
    "A\n\tB\nA\t",
    "2024-01-01,A\n2024-02-01,B",
    "W001,A\nW002,B",
    "A,-0.5\nB,-2",
    "领域,专业术语\n农业,A\n零售,B",
    "600519.SH,A\n000001.SZ,B",
    "gtpf\tA\nfsnn\tB",
    "qhnc,1=A\nyqsw,2=B",
    "词语,,\nA,,\nB,,",
    "关键词\n序号,词语\n1,A\n2,B\n合计,",
    "公司名称,关键词\n青禾,A\n云栖,B",
    "SKU,品名\nSKU-X01,A\nSKU-X02,B",
    "编码,店铺\nX01.001x001,A\nX02.001x001,B",
    "posts.txt:1\tA\nposts.txt:2\tB",
    "5,A\n12,B",
]
WITH_COUNTS = [
    *(f"A{mark}5\nB{mark}12" for mark in [" ", "\t", " \t ", ",", ", ", ";"]),
    "A 5.0\nB 1.2e1",
    "导出日期,2024-01-01\n词语,词频\nA,5\nB,12",
    "A\t5\nB 12",
    "A\t5?\nB\t12",
    "#词语 词频\nA 5\nB 12",
    "A qing|he|nong|chang| 5\nB yun|qi|shu|wu| 12",
    "{5} qing'he'nong'chang A\n{12} yun'qi'shu'wu B",
    "0,A,5\n1,B,12",
    "\tword\tcount\n7\tA\t5\n3\tB\t12",
    ",0,1\n0,A,5\n1,B,12",
    '"","x","n"\n"1","A",5\n"2","B",12',
    "店名,销量\nA,5\nB,12",
    "word,count\nA,5\nword,count\nB,12",
    "词语 词频\nA 5\nB 12",
    "sep=;\n2024 年词表;;;\n;;;\n;序号;词语;词频\n;1;A;5\n;2;B;12\n;;;",
    "本季新店\n店名,销量\nA,5\nB,12",
    '词语,词频,备注\nA,5,"两行\n备注, # 带逗号"\nB,12,',
    "A qing'he'nong'chang 5\nB yun qi shu wu 12",
]
WITH_TAGS = ["A ns\nB nt", "A,ns\nB,nt", "A;;ns\nB;;nt"]
WITH_BOTH = [
    "A 5 ns\nB  12\u3000nt # 商店",
    "A\t5 ns\nB\t12 nt",
    "A ns 5\nB nt 12 n 1",
    "A\tns\t5\nB\tnt\t12",
    "A 5 ns\nB nt 12",
    "A,5,ns,\nB,12,nt,",
    '"A"\t"5"\t"ns"\n"B"\t"12"\t"nt"',
    "word,count,tag,note\nA,5,ns,新增\nB,12,nt,",
    "词性,词频,词语\nns,5,A\nnt,12,B",
]
LISTS = [
    *((text, {}, {}) for text in WORDS_ALONE),
    *((text, COUNTS, {}) for text in WITH_COUNTS),
    *((text, {}, TAGS) for text in WITH_TAGS),
    *((text, COUNTS, TAGS) for text in WITH_BOTH),
]

JIEBA_ROWS = {
    "云计算 0.25": ["云计算"],
    "C++ 5 nz": ["C++"],
    "C# 5 nz": ["C#"],
    "#话题#": ["#话题#"],
    "Visual Studio": ["Visual Studio"],
    "Visual Studio 10 nz": ["Visual Studio"],
    "Edu Trust认证 2000": ["Edu Trust认证"],
    "machine learning": ["machine learning"],
    "iPhone 15 Pro": ["iPhone 15 Pro"],
    "华为 Mate": ["华为 Mate"],
    "青禾、5G、C++": ["青禾、5G、C++", "青禾", "5G", "C++"],
    "加密/解密": ["加密/解密", "加密", "解密"],
    "青禾农场，云栖书屋": ["青禾农场，云栖书屋", "青禾农场", "云栖书屋"],
    "青禾、云栖、蓝湾": ["青禾、云栖、蓝湾", "青禾", "云栖", "蓝湾"],
    "青禾，": ["青禾，", "青禾"],
    "的，了": ["的，了", "的", "了"],
    "一不做，二不休 5": ["一不做，二不休"],
    '"360 安全卫士"': ["360 安全卫士"],
    "360 安全卫士 5 nz": ["360 安全卫士"],
    "5G 网络": ["5G 网络"],
    "小米 mini": ["小米", "小米 mini"],
    "vitamin c 5": ["vitamin", "vitamin c"],
    "工程师 nnt 2": ["工程师"],
    "47,XXY综合征": ["47,XXY综合征"],
    "小米 14\t5": ["小米 14"],
    "小米 14 1": ["小米 14", "小米 14 1"],
    "小米 14 5 nz": ["小米 14"],
    "1,2-二氯乙烷": ["1,2-二氯乙烷"],
    "2,4,6-三硝基甲苯": ["2,4,6-三硝基甲苯"],
    "N,N-二甲基苯胺": ["N,N-二甲基苯胺"],
    "1,000元": ["1,000元"],
    "一不做,二不休": ["一不做,二不休", "一不做", "二不休"],
    "一不做,二不休 5 i": ["一不做,二不休"],
    "2024": ["2024"],
    "n": ["n"],
    ",": [","],
    '"': ['"'],
    "iPhone 15": ["iPhone", "iPhone 15"],
    "vitamin c": ["vitamin", "vitamin c"],
    "维生素C drug": ["维生素C", "维生素C drug"],
    " ": [],
}


def parse(text):
    return parse_word_list(text.replace("A", A).replace("B", B).split("\n"), "words.txt")


@pytest.mark.parametrize(("text", "counts", "tags"), LISTS, ids=ascii)
def test_every_layout_gives_the_same_entries(tmp_path, text, counts, tags):
    entries = parse(text)
    assert (set(entries.words), entries.counts, entries.tags) == ({A, B}, counts, tags)
    (tmp_path / "words.txt").write_text(text.replace("A", A).replace("B", B), "utf-8")
    assert read_words(tmp_path / "words.txt") == dict.fromkeys(WORDS, 0) | counts


@pytest.mark.parametrize(("line", "words"), JIEBA_ROWS.items(), ids=ascii)
@pytest.mark.parametrize("others", [[], ["大数据"], ["大数据 5 n", "区块链 3"]])
def test_a_row_reads_alike_among_any_others(line, words, others):
    before = [row.split()[0] for row in others]
    assert sorted(parse_word_list([*others, line], "words.txt").words) == sorted(before + words)


@pytest.mark.parametrize(
    "words",
    [
        [A, B, "云计算", "2,4-D", "47,XXY综合征"],
        ["名称", "关键词", A, "name", "word"],
        [*",;\"#'[]", "》），", "，也", "e.g.,", "&nbsp;", '",', "according to", "的"],
        [",", "0", ",0", "的", "了", "0,1"],
        ["---", "--", "...", "的"],
    ],
    ids=ascii,
)
def test_a_stray_row_makes_no_table_or_title_of_bare_words(words):
    assert parse_word_list(words, "words.txt").words == words


def test_without_parts_each_row_is_one_entry():
    rows = ["东、西", "上海 浦东", "青禾 生态 农场"]
    assert parse_word_list(rows, "words.txt", parts=False).words == rows


def test_a_table_may_give_both_scripts():
    assert parse("农场\t農場\n中文\t中文").words == ["农场", "中文"]


def test_a_csv_file_of_one_column(tmp_path):
    (tmp_path / "words.csv").write_text('词语\n360 安全卫士\n"一不做,二不休"\n小米 14\n', "utf-8")
    words = read_word_lists(tmp_path / "words.csv").words
    assert words == ["360 安全卫士", "一不做,二不休", "小米 14"]


def test_quotation_marks_are_words_in_a_list_of_counts():
    assert parse('"\t8\nA\t2\n"\t1').words == ['"', A, '"']


def test_cedict_gives_both_scripts():
    assert parse("農場 农场 [nong2 chang3] /farm, 5, ranch/").words == ["农场", "農場"]
    text = (
        "# CC-CEDICT\n#\n#! version=1\n農場 农场 [nong2 chang3] /farm/\n中文 中文 [zhong1 wen2] /x/"
    )
    assert parse(text).words == ["农场", "農場", "中文"]


def test_cells_as_spreadsheets_write_them():
    entries = parse('"1,2-二氯乙烷","1,234"\n卡拉OK,\n小米 14,12%\n云计算,n\n" ",7\n大数据,NaN')
    assert entries.words == ["1,2-二氯乙烷", "卡拉OK", "小米 14", "云计算", "大数据"]
    assert entries.counts == {"1,2-二氯乙烷": 1234, "小米 14": 12}
    assert parse("所属行业,关键词\n信息技术,芯片\n信息技术,算法").words == ["芯片", "算法"]
    assert parse("A,#DIV/0!\nB,5").words == WORDS
    assert parse("A;1.200\nB;0,5").counts == {A: 1200, B: 0.5}
    assert parse("词语,词性\n,ns\n,nt").words == []
    assert parse("iPhone 15,5\nMate 60,3").counts == {"iPhone 15": 5, "Mate 60": 3}
    assert parse("360,5\nA,3").counts == {"360": 5, A: 3}
    assert parse('"\t9\nA\t5\nB').words == ['"', A, B]


def test_a_count_of_zero_deletes_in_jiebas_layout_alone():
    entries = parse("中将 0\n中出 0 n\n卡拉OK 0\niPhone 0\n阿司匹林 0 drug\n台南 10 ns")
    assert entries.words == ["台南"]
    assert entries.forbidden == ["中将", "中出", "卡拉OK", "iPhone", "阿司匹林"]
    for text in ["A 0.0\nB 3", "A\t0\nB\t3", "A,0\nB,3", "A ns 0\nB nt 3"]:
        entries = parse(text)
        assert (entries.words, entries.counts, entries.forbidden) == (WORDS, {A: 0, B: 3}, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("词语,词频\nA,5\n云计算,很多", "line 3: '很多' is no count"),
        ("A,5\nB,3\n云计算,很多", "line 3: cannot tell which cell.*such as 'word,note'"),
        ("A,about 5,ns\nB,12,nt", "line 1: 'about 5' is no count"),
        ("A\t5\nB\t3\n云计算,4", "line 3: cannot tell which part"),
        ("A," + "5," * 256, "line 1: more than the limit of 256 columns"),
        ("A,术语\nB,商店", "line 1: cannot tell which cell"),
        ("A,分词\nB,分词", "line 1: cannot tell which cell"),
        ("国药准字Z90001,A\n国药准字Z90002,B", "line 1: cannot tell which cell"),
        ("产品名称,公司名称\nA,青禾", "line 2: cannot tell which cell"),
        ("A\nB\n云计算\t术语", "line 3: cannot tell which cell"),
        ("的,了,是", "line 1: cannot tell which cell"),
        ("A\tB\t云计算", "line 1: cannot tell which cell"),
        ("A\t1.0\t1.0\tn\nB\t1.0\t1.0\t!", "line 2: to delete a word"),
        ('A,5\n"B,3\n云计算,4', "line 2: a quoted cell is not closed"),
        ('A,5\n"青禾\n农场",3', "line 2: the cell .* has several lines"),
        ("\n我们 喜欢 学习\n今天 天气 很 好", "line 2: .* may be several words"),
        ("A\n上海 浦东", "line 2: .* may be several words"),
        ("1,2-二氯乙烷\n你好,李焕英", "line 2: cannot tell which cell"),
        ('["A", "B"]', "line 1: this is JSON"),
        ('{\n  "A": 5\n}', "line 1: this is JSON"),
        ("青禾\n" + "长" * 1001, "line 2: longer than the limit of 1,000"),
        ("青禾,5\n农场,5," + "长" * 10_000, "line 2: longer than the limit of 10,000"),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_row_that_does_not_fit_is_named(text, message):
    with pytest.raises(CrfsegError, match=rf"words\.txt, {message}"):
        parse(text)


UNCLEAR_ROWS = """360 安全卫士|      5 A|ISO9001 认证|L40.001 A|0 A 5|1. A|1、A|- A|'A',|n A
; 自定义词|A(5)|A - 5|A 5次|A：5|A，5|A/ns|A 5 地点|A 5 0.3|A 1.0 1.0 n|A 1.0 1.0 !
A 5 ns 新增|A 4 n #新词"""


@pytest.mark.parametrize("row", UNCLEAR_ROWS.replace("\n", "|").split("|"), ids=ascii)
@pytest.mark.parametrize("others", ["\n\n", "云计算\n大数据\n", "云计算 5 n\n大数据 3 n\n"])
def test_an_unclear_row_is_refused_among_any_others_until_it_is_quoted(row, others):
    with pytest.raises(CrfsegError, match=r"line 3: cannot tell which part.*double quotes"):
        parse(others + row)
    assert parse(f'{others}"{row}"').words[-1] == row.strip().replace("A", A)


def test_the_later_of_an_entry_and_its_deletion_wins(tmp_path):
    for name, text in {"add.txt": f"{A} 5 ns\n{B}", "delete.txt": f"{A} 0"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    paths = [tmp_path / "add.txt", tmp_path / "delete.txt"]
    for entries in (parse("A 5 ns\nB\nA 0"), read_word_lists(paths)):
        assert entries == WordList([B], forbidden=[A])
    for entries in (parse("A 0\nA 5 ns\nB"), read_word_lists(paths[::-1])):
        assert entries == WordList([A, B], {A: 5}, {A: "ns"})


@pytest.mark.parametrize("form", ["{}\t", '"{}"'])
@pytest.mark.parametrize("words", [["上海 浦东", "北京 海淀"], ["一不做,二不休", "山不转,水在转"]])
def test_a_tab_or_quotes_settle_an_ambiguous_list(form, words):
    assert parse_word_list(map(form.format, words), "words.txt").words == words


def test_an_endless_list_is_refused(monkeypatch):
    monkeypatch.setattr(layouts, "MAX_ROWS", 50)
    with pytest.raises(CrfsegError, match="at most 50 lines"):
        parse_word_list(iter(lambda: A, None), "words.txt")


@pytest.mark.parametrize(
    "text",
    [
        "我们 喜欢 学习\n我们 来 了 。",
        "我们\t喜欢\t学习\n我们\t来\t了\t。",
        "我们/r 喜欢/v\n我们/r 来/v",
    ],
)
def test_a_vocabulary_may_be_a_corpus(tmp_path, text):
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    words = read_words(tmp_path / "corpus.txt")
    assert (words["我们"], words["喜欢"]) == (2, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_reads_alike(tmp_path, encoding, line_end):
    lines = ["自然語言處理 5 n", "", "台北車站", "Visual Studio 3 nz", "人工智慧 nz"]
    path = tmp_path / "words.txt.gz"
    path.write_bytes(gzip.compress(line_end.join(lines).encode(encoding)))
    assert read_word_lists(path).words == ["自然語言處理", "台北車站", "Visual Studio", "人工智慧"]


def test_joined_files_keep_no_byte_order_mark():
    assert parse_word_list(["青禾", "\ufeff农场 3 n"], "words.txt").words == ["青禾", "农场"]


def test_any_list_gives_words_that_it_contains_or_names_a_line():
    rng = random.Random(0)
    pieces = [*'中文aZ05.,;"-#/  \t\n\n\x00\u3000\ud800\ufeff²٣', "nz", "10", "word"]
    outcomes = set()
    for _ in range(4000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 16)))
        try:
            entries = parse_word_list(text.split("\n"), "words.txt")
        except CrfsegError as error:
            outcomes.add(str(error)[:16])
            continue
        for word in entries.words + entries.forbidden:
            assert word == word.strip() != ""
            assert word.replace('"', "") in text.replace('"', "")
    assert outcomes == {"words.txt, line "}


@pytest.mark.corpus
def test_real_lists_give_their_first_column(data_dir):
    from crfseg.corpus.files import read_lines

    for path in [*data_dir.glob("words/*"), *data_dir.glob("icwb2-data/gold/*words.utf8")]:
        expected = {line.split("\t")[0].strip() for line in read_lines(path)} - {""}
        assert set(read_word_lists(path, parts=False).words) == set(read_words(path)) == expected, (
            path
        )
