import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crfseg
from crfseg import CrfsegError, Segmenter
from crfseg.corpus.formats import read_corpus
from crfseg.tagging.tagger import Tagger, open_tagger
from crfseg.tagging.universal import universal_class

TEXTS = st.text(
    st.sampled_from("我们在研究的发展北京了和 \n，。a1:@.👍\0\ud800𠀀") | st.characters()
)


@pytest.fixture(scope="module")
def sample_lines(sample_corpus):
    return list(map("".join, read_corpus(sample_corpus)))


def tags(words, tagger=None):
    return " ".join(tag for _, tag in open_tagger(tagger).tag(words.split("|")))


def test_the_context_decides():
    assert tags("我们|要|发展|经济|。") == "r v v n w"
    assert tags("促进|经济|的|发展|。") == "v n u vn w"


def test_traditional_text_is_tagged_like_simplified():
    assert tags("臺灣|的|學生|喜歡|讀書") == tags("台湾|的|学生|喜欢|读书") == "ns u n v v"


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        (
            "x",
            "https://a.cn/b hr@example.com www.a.de example.com:80 10.0.0.1 ::1 00:1A:2B:3C:4D:5E",
        ),
        ("x", "👍🏽 🇨🇳 1️⃣"),
        ("m", "2024 １２ 96.5% 1,284,500 -0.4 1/3 1.5e-3 010-12345678 3∶1 2020-2024"),
        ("t", "22:45 9:05:30 ２２：４５ 2024-01-15 2024/1/5 2024-01-15T10:30:00+08:00"),
        ("nx", "Python iPhone15 4K Node.js COVID-19 спасибо 안녕 3e2f"),
        ("w", "， … ※ ¿ [ ] > = + . ±"),
    ],
)
def test_rules_tag_what_is_not_chinese(tag, words):
    assert {word: tags(word) for word in words.split()} == dict.fromkeys(words.split(), tag)


def test_a_long_unknown_word_is_a_name_only_if_it_ends_like_one():
    assert tags("青禾农业科技有限公司|购买|盐酸左氧氟沙星") == "nt v n"


def test_famous_people_are_persons_and_roles_and_drugs_are_not():
    assert tags("拜登|说") == tags("特朗普|访问") == "nr v"
    assert tags("被盘问人|、|仲裁庭|、|黄绿色|、|舍曲林") == "n w n w n w n"


def test_a_user_words_tag_holds_in_any_case_and_width(tmp_path):
    (tmp_path / "words.txt").write_text("Python 3 lang\n研究 3 nz\n青禾农场\n", encoding="utf-8")
    segmenter = Segmenter(user_dict=tmp_path / "words.txt", strict=True)
    tagged = dict(segmenter.tag("我们研究ｐｙｔｈｏｎ，在青禾农场"))
    assert (tagged["研究"], tagged["ｐｙｔｈｏｎ"], tagged["青禾农场"][0]) == ("nz", "lang", "n")
    assert dict(crfseg.tag("我们研究Python"))["研究"] == "v"


@given(TEXTS)
def test_every_way_to_tag_agrees_on_any_text(text):
    segmenter = Segmenter()
    tagger, words, cuts = segmenter.tagger, segmenter.cut(text), segmenter.cuts(text)
    by_ids = [tagger.names[number] for number in tagger.tag_ids(text, cuts)[:-1][cuts[:-1]]]
    assert segmenter.tag(text) == tagger.tag(words) == list(zip(words, by_ids, strict=True))


def test_a_line_has_the_same_tags_alone_in_a_document_and_with_spaces(sample_lines):
    alone = [pair for line in sample_lines for pair in crfseg.tag(line)]
    assert [pair for pair in crfseg.tag("\n".join(sample_lines)) if pair[0] != "\n"] == alone
    words = crfseg.cut("".join(sample_lines[:40]))
    spaced = open_tagger().tag([token for word in words for token in (word, " ")])
    assert spaced[::2] == open_tagger().tag(words)
    assert {tag for _, tag in spaced[1::2]} == {"w"}


def test_threads_and_taggers_do_not_mix_their_results(sample_lines, own_tagger):
    segmenters, text = [Segmenter(), Segmenter(tagger=own_tagger)], "".join(sample_lines)
    expected = [each.tagger.tag(each.cut(text)) for each in segmenters]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda each: each.tag(text), segmenters * 4)) == expected * 4


def test_wrong_values_are_refused():
    tagger = open_tagger()
    for words, error in [("我们", TypeError), (["我", 1], TypeError), (["我", ""], ValueError)]:
        with pytest.raises(error):
            tagger.tag(words)
    with pytest.raises(ValueError, match="one gap more"):
        tagger.tag_ids("我们", np.ones(2, bool))
    assert crfseg.tag(np.str_("我们")) == [("我们", "r")]


def test_a_pickle_holds_an_own_tagger_and_only_names_the_bundled_one(own_tagger):
    tagger = open_tagger(own_tagger).with_user_tags({"语言": "X"})
    assert tags("我们|研究|语言", pickle.loads(pickle.dumps(tagger))) == "PN VV X"
    assert len(pickle.dumps(open_tagger())) < 200


def test_a_model_of_the_other_kind_gets_one_line(cli, own_tagger, tiny_model):
    with pytest.raises(CrfsegError, match="a segmentation model, where a tagger is needed"):
        Segmenter(tagger=tiny_model)
    with pytest.raises(CrfsegError, match="'tagger', where a segmentation model is needed"):
        Segmenter(own_tagger)
    assert "AS CD DEG M NN PN PU VE VV" in cli("info", own_tagger).stdout


def test_a_damaged_tagger_is_refused_or_harmless(own_tagger):
    file, rng, refused = open_tagger(own_tagger).file, random.Random(0), 0
    words = ["我们", "研究", " ", "赵钱者", "3", "。", "a.com", "👍"]
    for _ in range(400):
        name = rng.choice([name for name in file.arrays if name != "folding"])
        array = file.arrays[name].copy()
        if rng.random() < 0.2:
            array = array[: rng.randrange(len(array) + 1)]
        elif array.size:
            for _ in range(rng.choice([1, 30])):
                array.view(np.uint8).flat[rng.randrange(array.nbytes)] = rng.choice([1, 9, 255])
        try:
            tagger = Tagger(replace(file, arrays=file.arrays | {name: array}))
        except CrfsegError:
            refused += 1
        else:
            assert [word for word, _ in tagger.tag(words)] == words
    assert 0 < refused < 400


@pytest.mark.parametrize("template", ["word[3]", "shape[0]", "colour[0]", "word[0] " * 4])
def test_a_template_that_reads_outside_a_word_is_refused(own_tagger, template):
    file = open_tagger(own_tagger).file
    templates = file.header["templates"] | {"quick": [template]}
    with pytest.raises(CrfsegError, match="damaged"):
        Tagger(replace(file, header=file.header | {"templates": templates}))


def test_tags_have_their_universal_classes():
    assert [tag for tag in open_tagger().names if universal_class(tag) == "X"] == ["nx"]
    classes = list(map(universal_class, ["Ng", "nr", "VA", "AUX", "语言"]))
    assert classes == ["NOUN", "PROPN", "ADJ", "AUX", "X"]


@pytest.mark.corpus
def test_the_bundled_tagger_keeps_its_accuracy(data_dir):
    result = crfseg.evaluate(data_dir / "pku-tagged/dev.txt")
    assert result.joint_f1 > 0.95
    assert result.gold_word_accuracy > 0.969


def test_a_tagger_that_lists_a_tag_twice_is_refused(own_tagger):
    file = open_tagger(own_tagger).file
    header = file.header | {"tags": ["n"] * len(file.header["tags"])}
    with pytest.raises(CrfsegError, match="cannot be read"):
        Tagger(replace(file, header=header))
