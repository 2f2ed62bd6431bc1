import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import CrfsegError, Segmenter
from crfseg.tagging.entities import entities_among


def names(line):
    found = entities_among([tuple(token.split("/")) for token in line.split()])
    return " ".join(f"{entity.text}:{entity.kind}" for entity in found)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("李/nr 明/nr 和/c 王小红/nr 张伟/nr", "李明:person 王小红:person 张伟:person"),
        ("浙江省/ns 杭州市/ns 西湖/ns 公园/n", "浙江省:place 杭州市:place 西湖公园:place"),
        ("中/j 法/j 关系/n 和/c 亚/j 太/j", "中:place 法:place 亚太:place"),
        ("在/p 南京/ns 师范/n 大学/n 读书/v", "南京师范大学:organisation"),
        ("臺灣/ns 大學/n", "臺灣大學:organisation"),
        ("青禾/nz 农业/n 有限公司/n 财务部/n", "青禾农业有限公司财务部:organisation"),
        ("国务院/nt 办公厅/n 主任/n", "国务院办公厅:organisation"),
        ("一家/m 德国/ns 公司/n", "德国:place"),
        ("北京/ns 的/u 大学/n", "北京:place"),
        ("市场/n 格局/n 与/c 银行/n", ""),
    ],
)
def test_names_are_runs_of_words(line, expected):
    assert names(line) == expected


@pytest.mark.parametrize("granularity", ["fine", "coarse"])
def test_a_sentence_of_news(granularity):
    found = Segmenter(granularity=granularity).entities("李明从清华大学毕业后， 在杭州加入了腾讯。")
    assert found == [
        ("李明", 0, 2, "person"),
        ("清华大学", 3, 7, "organisation"),
        ("杭州", 13, 15, "place"),
        ("腾讯", 18, 20, "organisation"),
    ]


@pytest.mark.parametrize("name", ["招商银行", "小米科技有限责任公司"])
def test_a_name_of_common_words_is_found(name):
    assert Segmenter().entities(f"他在{name}工作") == [(name, 2, 2 + len(name), "organisation")]


@given(st.lists(st.sampled_from(["北京", "大学", "公司", "李明", "全国", "第九届", *"美省的— \n"])))
def test_entities_are_whole_words_in_order(pieces):
    text, segmenter = "".join(pieces), Segmenter()
    cuts, last = segmenter.cuts(text), 0
    for name, start, end, _ in segmenter.entities(text):
        assert name == text[start:end]
        assert last <= start < end
        assert cuts[[start, end]].all()
        last = end


def test_another_tag_set_gets_one_line(own_tagger):
    with pytest.raises(CrfsegError, match="entities need a tagger with PKU's tags"):
        Segmenter(tagger=own_tagger).entities("北京")
