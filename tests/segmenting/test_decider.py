"""Every kind of model and every way in go through the same stages."""

import pickle
from itertools import accumulate
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crfseg import CrfsegError, Segmenter
from crfseg.models import StoredModel, open_model

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODEL = FIXTURES / "crf-format-1.model"

pieces = st.sampled_from(
    ["我们", "喜欢", "学", "习", "招商", "银行", "𠀀", "，", " ", "\n", "a", "1"]
)
texts = st.lists(pieces, max_size=25).map("".join)
words = st.lists(st.lists(pieces, min_size=1, max_size=3).map("".join), max_size=6)
settings = st.fixed_dictionaries(
    {
        "user_words": words,
        "soft_words": words,
        "forbidden": st.sampled_from([[], ["学习", "招商银行"]]),
        "patterns": st.sampled_from([[], ["欢.", "^a ?1"]]),
        "strict": st.booleans(),
        "rules": st.booleans(),
        "granularity": st.sampled_from(["fine", "coarse"]),
    }
)


@pytest.fixture(scope="module")
def lattices_only():
    """The same CRF, seen as a network is."""
    stored = open_model(MODEL)
    model = SimpleNamespace(words=stored.model.words, lattices=stored.model.lattices)
    return SimpleNamespace(stored_model=StoredModel(stored.file, model))


def check_ways_in(segmenter, text):
    words = segmenter.cut(text)
    assert "".join(words) == text
    assert segmenter.cut_batch([text, text]) == [words, words]
    assert [token for token, _ in segmenter.confidences(text)] == segmenter.tokenize(text)
    assert np.flatnonzero(segmenter.cuts(text)).tolist() == [0, *accumulate(map(len, words))]
    assert set(segmenter.cut_for_search(text)) >= set(segmenter.tokenize(text))


@given(text=texts, options=settings, times=st.sampled_from([1, 1, 1, 90]))
def test_the_compiled_and_the_general_path_agree(lattices_only, text, options, times):
    compiled, general = Segmenter(MODEL, **options), Segmenter(lattices_only, **options)
    text *= times
    check_ways_in(compiled, text)
    check_ways_in(general, text)
    assert general.cut(text) == compiled.cut(text)
    assert pickle.loads(pickle.dumps(compiled)).cut(text) == compiled.cut(text)
    if not options["forbidden"]:
        assert general.cut_for_search(text) == compiled.cut_for_search(text)


def test_a_network_takes_every_setting():
    pytest.importorskip("torch")
    model, text = FIXTURES / "densenet-format-1.model", "我们在青禾农场旁的招商银行说#你 好#"
    segmenter = Segmenter(model, ["青禾农场旁"], patterns=["#.+#"], granularity="coarse")
    check_ways_in(segmenter, text)
    assert {"青禾农场旁", "#你 好#"} <= set(segmenter.cut(text))


@pytest.mark.parametrize("options", [{"user_words": ["银行"]}, {"patterns": ["招."]}])
def test_a_compound_swallows_no_user_word_or_match(options):
    assert "招商银行" in Segmenter(granularity="coarse").cut("他在招商银行工作")
    words = Segmenter(granularity="coarse", **options).cut("他在招商银行工作")
    assert {"招商", "银行"} <= set(words)


def test_an_unknown_granularity_is_refused():
    with pytest.raises(CrfsegError, match="fine, coarse or jieba, not 'rough'"):
        Segmenter(granularity="rough")
