"""jieba's `posseg`: words with their parts of speech."""

from collections.abc import Iterator, Mapping
from typing import Any

from crfseg import jieba
from crfseg.jieba._cutting import Text, decoded, tagged_pairs
from crfseg.jieba._pairs import jieba_pairs, pair
from crfseg.jieba.tokenizer import follow_generators

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]

_PADDLE_TAGS = {"nr": "PER", "ns": "LOC", "nt": "ORG", "t": "TIME"}


class POSTokenizer:
    """A tagger over the words of `tokenizer`, which is a new `Tokenizer` if none is given."""

    def __init__(self, tokenizer: jieba.Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or jieba.Tokenizer()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        follow_generators(cls, POSTokenizer, "cut")

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        """The tokenizer's other methods, such as `add_word`."""
        if name.startswith("_") or name == "tokenizer":  # unpickling asks before there is one
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    @property
    def word_tag_tab(self) -> Mapping[str, str]:
        """The tag that each word of `FREQ` has on its own."""
        return _WordTags(self.tokenizer)

    def lcut(self, sentence: Text, HMM: object = True) -> list[pair]:
        """Each word of `sentence` with its tag. `HMM` is ignored."""
        return tagged_pairs(self.tokenizer, sentence)

    def cut(self, sentence: Text, HMM: object = True) -> Iterator[pair]:
        """The pairs of `lcut`, one by one."""
        yield from tagged_pairs(self.tokenizer, sentence)


class _WordTags(Mapping[str, str]):
    """A view of the tag that each counted word gets on its own."""

    def __init__(self, tokenizer: jieba.Tokenizer) -> None:
        self._counts, self._segmenter = tokenizer.FREQ, tokenizer.segmenter

    def __getitem__(self, word: str) -> str:
        if word not in self._counts:
            raise KeyError(word)
        tagged = self._segmenter.tagger.tag([word])
        return str(jieba_pairs(tagged, self._segmenter.user_tags)[0].flag)

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)


dt = POSTokenizer(jieba.dt)
initialize = dt.initialize


def lcut(sentence: Text, HMM: object = True, use_paddle: object = False) -> list[pair]:
    """Each word of `sentence` with its tag. `HMM` is ignored.

    After `jieba.enable_paddle()`, `use_paddle` gives PKU's tags, with PER, LOC, ORG and TIME.
    """
    if use_paddle and jieba.paddle_tags:
        tagged = dt.segmenter.tag(decoded(sentence))
        return [pair(word, _PADDLE_TAGS.get(tag, tag)) for word, tag in tagged]
    return tagged_pairs(dt.tokenizer, sentence)


def cut(sentence: Text, HMM: object = True, use_paddle: object = False) -> Iterator[pair]:
    """The pairs of `lcut`, one by one."""
    yield from lcut(sentence, HMM, use_paddle)
