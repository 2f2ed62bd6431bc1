import pytest

from crfseg import Segmenter, jieba

TEXT = "强降雨过后，李明说水位很高。"
COARSE = Segmenter(granularity="coarse")


def persons(tagged):
    return [word for word, tag in tagged if tag == "nr"]


@pytest.mark.parametrize(
    "tagged",
    [
        *("强降雨/n", "淋巴细胞/n", "前列腺增生/n", "国内生产总值/n", "手机壳/n", "核酸檢測/n"),
        *("中国科学院/nt", "招商银行/nt", "加沙地带/ns", "太大/a", "不能/v"),
        *("海关总署/nt", "字节跳动/nt", "皇家马德里/nt", "龙门石窟/ns", "塞班岛/ns", "湿地公园/n"),
        "三甲医院/n",
    ],
)
def test_a_compound_has_the_tag_of_what_it_is(tagged):
    word, tag = tagged.split("/")
    assert (word, tag) in COARSE.tag(f"“{word}”，他说。")


def test_only_a_whole_title_is_a_proper_noun():
    assert ("青禾往事", "nz") in COARSE.tag("他在读《青禾往事》")
    assert COARSE.tagger.tag(["《", "淋巴细胞"])[1] == ("淋巴细胞", "n")


def test_words_from_elsewhere_get_the_same_tags():
    tagged = COARSE.tag(TEXT)
    assert persons(tagged) == ["李明"]
    assert COARSE.tagger.tag(COARSE.cut(TEXT)) == tagged


def test_a_tagger_with_other_tags_keeps_to_its_own(own_tagger):
    segmenter = Segmenter(granularity="coarse", tagger=own_tagger)
    assert segmenter.tag(TEXT) == Segmenter(tagger=own_tagger).tagger.tag(segmenter.cut(TEXT))


def test_a_users_person_stays_one_and_a_change_of_granularity_is_seen():
    tokenizer = jieba.Tokenizer(granularity="fine")
    tokenizer.add_word("强降雨", tag="nr")
    assert persons(tokenizer.segmenter.tag(TEXT)) == ["强降雨", "李明"]
    tokenizer.configure(granularity="coarse")
    assert persons(tokenizer.segmenter.tag(TEXT)) == ["强降雨", "李明"]


def test_a_date_in_chinese_numerals_is_no_compound():
    numerals = ["一", "二", "三", "五", "八", "十", "十一", "十二"]
    for date in (f"{month}月{day}日" for month in numerals for day in numerals):
        assert {tag for word, tag in COARSE.tag(f"会议定于{date}举行") if word in date} <= {
            "t",
            "m",
        }


@pytest.mark.parametrize("title", ["我爱北京天安门", "我在北京等你", "谢谢你的爱"])
def test_a_title_that_is_also_a_sentence_is_a_word_only_in_its_marks(title):
    assert len(COARSE.cut(title)) > 2
    assert COARSE.cut(f"《{title}》") == ["《", title, "》"]
