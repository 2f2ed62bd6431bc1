"""Tokens are made and freed by hand, and must behave as if Python had done it."""

import gc
import pickle
import sys
import weakref
from itertools import product

import numpy as np
import pytest

import crfseg.jieba
from crfseg import Segmenter, Token
from crfseg.text.gaps import CUT, cuts_between
from crfseg.text.slicing import words_at

TEXT = "我们在青禾农场游客中心集合，visit example.com。"


@pytest.fixture
def segmenter(tiny_model):
    return Segmenter(tiny_model, ["青禾农场", "农场"], forbidden=["我们"])


def test_a_token_is_an_ordinary_named_tuple(segmenter):
    for _ in range(2):  # the second round is made of the first one's memory
        for token in segmenter.cut_for_search(TEXT * 200):
            plain = (token.text, token.start, token.end)
            assert type(token) is Token
            assert (token, hash(token)) == (plain, hash(plain))
    assert pickle.loads(pickle.dumps(token._replace(start=0))) == (token.text, 0, token.end)


def test_a_word_is_the_string_that_python_would_make():
    """Strings of the same characters are unequal if one is stored wider than it need be."""
    letters = "aé中文𠀀"
    words = ["".join(it) for size in range(1, 6) for it in product(letters, repeat=size)]
    assert words_at("".join(words), cuts_between(words) * np.int8(CUT)) == words


def test_tokens_leave_nothing_behind(segmenter):
    def work():
        for call in segmenter.tokenize, segmenter.cut_for_search, segmenter.confidences:
            call(TEXT * 200)
        gc.collect()
        return sys.getrefcount(Token), sys.getallocatedblocks()

    work()
    (references, blocks), (later_references, later_blocks) = work(), work()
    assert later_references == references
    assert later_blocks - blocks < 50


def test_a_subclass_frees_its_items_and_attributes(segmenter):
    class Tagged(Token):
        pass

    class Item:
        pass

    token = Tagged(Item(), 0, 1)
    token.tag = Item()
    watched = [weakref.ref(token.text), weakref.ref(token.tag), weakref.ref(Tagged)]
    del token, Tagged
    assert {type(token) for token in segmenter.tokenize(TEXT)} == {Token}
    gc.collect()
    assert [each() for each in watched] == [None] * 3


@pytest.mark.parametrize("name", ["cut", "tokenize", "cut_for_search"])
@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_methods_pickle(segmenter, tiny_model, name, protocol):
    tokenizer = crfseg.jieba.Tokenizer(model=tiny_model)
    tokenizer.add_word("在青")
    for owner in segmenter, tokenizer:
        method = getattr(owner, name)
        assert list(pickle.loads(pickle.dumps(method, protocol))(TEXT)) == list(method(TEXT))


@pytest.mark.parametrize("name", ["cut", "tokenize", "cut_for_search", "confidences"])
def test_a_subclass_of_str_is_text(segmenter, name):
    method = getattr(segmenter, name)
    for text in TEXT, "青禾农场", "example":
        assert method(np.str_(text)) == method(text)
    with pytest.raises(TypeError, match="expected a str, not bytes"):
        method(TEXT.encode())
