import pytest

from crfseg import Segmenter, jieba

TEXT = "强降雨过后，广大群众说李明的水平很高。"


def persons(tagged):
    return [word for word, tag in tagged if tag == "nr"]


def test_a_compound_of_common_words_is_no_person():
    segmenter = Segmenter(granularity="coarse")
    tagged = segmenter.tag(TEXT)
    assert {("广大群众", "n"), ("很高", "a")} <= set(tagged)
    assert persons(tagged) == [entity.text for entity in segmenter.entities(TEXT)] == ["李明"]
    assert segmenter.tagger.tag(segmenter.cut(TEXT)) == tagged


def test_a_users_person_stays_one_and_a_change_of_granularity_is_seen():
    tokenizer = jieba.Tokenizer(granularity="fine")
    tokenizer.add_word("强降雨", tag="nr")
    assert persons(tokenizer.segmenter.tag(TEXT)) == ["强降雨", "李明"]
    tokenizer.configure(granularity="coarse")
    assert persons(tokenizer.segmenter.tag(TEXT)) == ["强降雨", "李明"]


@pytest.mark.parametrize("title", ["我爱北京天安门", "我在北京等你", "谢谢你的爱"])
def test_a_title_that_is_also_a_sentence_is_a_word_only_in_its_marks(title):
    segmenter = Segmenter(granularity="coarse")
    assert len(segmenter.cut(title)) > 2
    assert segmenter.cut(f"《{title}》") == ["《", title, "》"]
