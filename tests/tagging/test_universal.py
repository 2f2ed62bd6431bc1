import random

import pytest

from crfseg import Segmenter
from crfseg.tagging.universal import pair_ids, universal_class


@pytest.mark.parametrize(
    "case", ["是 v AUX", "了 u AUX", "了 y PART", "這些 r DET", "如果 c SCONJ", "会 n NOUN"]
)
def test_a_class_depends_on_the_word_and_its_tag(case):
    word, tag, name = case.split()
    assert universal_class(tag, word) == name


@pytest.mark.parametrize("seed", range(10))
def test_the_classes_of_a_text_are_those_of_its_words(seed):
    rng, segmenter = random.Random(seed), Segmenter()
    pieces = ["他是学生", "這些书", "如果可以", "买了", "等", "等等", "𠀀", " ", "\n"]
    text = "".join(rng.choices(pieces, k=seed * 5))
    cuts, tagger = segmenter.cuts(text), segmenter.tagger
    ids, pairs = pair_ids(text, cuts, tagger.tag_ids(text, cuts), tagger.names)
    expected = [(universal_class(tag, word), tag) for word, tag in segmenter.tag(text)]
    assert [pairs[number] for number in ids[:-1][cuts[:-1]]] == expected
