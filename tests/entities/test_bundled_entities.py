import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import Segmenter, bundled
from crfseg.editable import EditableSegmenter
from crfseg.entities.recogniser import Recogniser

FINE, COARSE, JIEBA = (Segmenter(granularity=it) for it in ("fine", "coarse", "jieba"))
PIECES = ["北京", "大学", "公司", "李明", "Anna", "Lee", "银行", *"美省的—·《》，。 \n\r\0\ud800😀"]


def names(segmenter, text):
    return [f"{it.text}/{it.kind}" for it in segmenter.entities(text)]


def test_entities_have_offsets_and_kinds():
    assert FINE.entities("李明从清华大学毕业后， 在杭州开了一家店。") == [
        ("李明", 0, 2, "person"),
        ("清华大学", 3, 7, "organisation"),
        ("杭州", 13, 15, "place"),
    ]


def test_both_scripts_give_the_same_spans():
    texts = "陈国华从广州转到中山大学读书", "陳國華從廣州轉到中山大學讀書"
    simplified, traditional = ([it[1:] for it in FINE.entities(text)] for text in texts)
    assert simplified == traditional != []


def test_a_name_that_is_found_once_is_found_throughout_its_line():
    assert names(FINE, "这是高峰的时候") == []
    assert names(FINE, "记者高峰报道，这是高峰的时候") == ["高峰/person"] * 2


def test_a_space_parts_names_unless_it_only_pads_a_letter_or_digit():
    assert names(FINE, "北京 上海") == ["北京/place", "上海/place"]
    assert names(FINE, "导演 James Cameron 表示") == ["James Cameron/person"]
    assert names(FINE, "他加入了 Linux 基金会") == ["Linux 基金会/organisation"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_entities_are_runs_of_fine_words_at_every_granularity(text):
    cuts, last, found = FINE.cuts(text), 0, FINE.entities(text)
    assert COARSE.entities(text) == JIEBA.entities(text) == found
    for name, start, end, _ in found:
        assert name == text[start:end] == name.strip()
        assert "\n" not in name
        assert last <= start < end
        assert cuts[[start, end]].all()
        last = end


@pytest.mark.parametrize("joint", ["\n", "\r\n", "。"])
def test_a_long_text_loses_no_entity(joint):
    line = "记者王小红在上海采访了他们"
    assert names(FINE, joint.join([line] * 700)) == names(FINE, line) * 700 != []


@pytest.mark.parametrize(
    ("tag", "kind"), [("nr", "person"), ("ns", "place"), ("nt", "organisation")]
)
@pytest.mark.parametrize("word", ["慢慢来", "猫"])
def test_a_user_word_with_a_names_tag_is_found(word, tag, kind):
    segmenter = Segmenter(user_words={word: tag}, strict=True, granularity="coarse")
    assert names(segmenter, f"大家都喜欢{word}。") == [f"{word}/{kind}"]


def test_a_forbidden_word_inside_a_compound_gives_the_entities_of_fine_words():
    text, forbidden = "他毕业于南开大学，在中国银行上班", ["大学", "中国"]
    coarse = EditableSegmenter(granularity="coarse", forbidden=forbidden[:1])
    for count in (1, 2):
        coarse.forbid(forbidden[:count])
        assert coarse.entities(text) == Segmenter(forbidden=forbidden[:count]).entities(text)


def test_a_user_word_may_be_part_of_a_longer_name():
    segmenter = Segmenter(user_words={"苏州": "ns"})
    text = "他在苏州青禾科技有限公司上班"
    assert names(segmenter, text) == ["苏州青禾科技有限公司/organisation"]


def test_a_user_word_with_another_tag_is_no_name():
    assert names(Segmenter(user_words={"李明": "drug"}), "李明在杭州") == ["杭州/place"]


def test_a_tag_that_is_added_later_counts():
    segmenter, text = EditableSegmenter(strict=True), "大家都喜欢慢慢来。"
    assert names(segmenter, text) == []
    segmenter.add(["慢慢来"], tags={"慢慢来": "nt"})
    assert names(segmenter, text) == ["慢慢来/organisation"]
    segmenter.forbid(["慢慢来"])
    assert names(segmenter, text) == []


def test_the_model_fits_its_size_and_knows_the_taggers_tags():
    assert bundled.ENTITIES.stat().st_size <= 7e6
    assert Recogniser().model.features.tags == FINE.tagger.names
