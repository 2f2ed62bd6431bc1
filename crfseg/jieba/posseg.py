"""jieba's `posseg`: words with their parts of speech."""

from collections.abc import Iterator
from typing import Any

from crfseg import jieba
from crfseg.jieba._cutting import Text, decoded
from crfseg.jieba._pairs import jieba_pairs, pair

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]

_PADDLE_TAGS = {"nr": "PER", "ns": "LOC", "nt": "ORG", "t": "TIME"}


class POSTokenizer:
    """A tagger over the words of `tokenizer`, which is a new `Tokenizer` if none is given."""

    def __init__(self, tokenizer: jieba.Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or jieba.Tokenizer()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        """The tokenizer's other methods, such as `add_word`."""
        if name.startswith("_") or name == "tokenizer":  # unpickling asks before there is one
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    def lcut(self, sentence: Text, HMM: object = True) -> list[pair]:
        """Each word of `sentence` with its tag. `HMM` is ignored."""
        segmenter = self.tokenizer.segmenter
        return jieba_pairs(segmenter.tag(decoded(sentence)), segmenter.user_tags)

    def cut(self, sentence: Text, HMM: object = True) -> Iterator[pair]:
        """`lcut`, as an iterator."""
        return iter(self.lcut(sentence))


dt = POSTokenizer(jieba.dt)
initialize = dt.initialize


def lcut(sentence: Text, HMM: object = True, use_paddle: object = False) -> list[pair]:
    """Each word of `sentence` with its tag. `HMM` is ignored.

    After `jieba.enable_paddle()`, `use_paddle` gives PKU's tags, with PER, LOC, ORG and TIME.
    """
    if use_paddle and jieba.paddle_tags:
        tagged = dt.segmenter.tag(decoded(sentence))
        return [pair(word, _PADDLE_TAGS.get(tag, tag)) for word, tag in tagged]
    return dt.lcut(sentence)


def cut(sentence: Text, HMM: object = True, use_paddle: object = False) -> Iterator[pair]:
    """`lcut`, as an iterator."""
    return iter(lcut(sentence, HMM, use_paddle))
