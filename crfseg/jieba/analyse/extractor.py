"""What jieba's two rankings share: their words, their stop words and the shapes that they give."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any, ClassVar

from crfseg import jieba
from crfseg.jieba import posseg
from crfseg.jieba._cutting import Text
from crfseg.keywords.single_words import Ranking
from crfseg.segmenting.stop_words import term_filter
from crfseg.segmenting.terms import TermFilter
from crfseg.support.paths import StrPath


class KeywordExtractor:
    """The base of `TFIDF` and `TextRank`. It cuts with the words that `jieba.add_word` adds."""

    # What `stop_words` starts as.
    STOP_WORDS: ClassVar[set[str]] = set(term_filter().stop_words)

    def __init__(self) -> None:
        self.tokenizer: Any = jieba.dt
        self.postokenizer: Any = posseg.dt
        self._filtered: tuple[set[str], TermFilter] | None = None
        if term_filter().stop_words != self.STOP_WORDS:
            self.stop_words = set(self.STOP_WORDS)

    @cached_property
    def stop_words(self) -> set[str]:
        """The words that are left out, at first those of the bundled list. It may be changed."""
        return set(term_filter().stop_words)

    def set_stop_words(self, stop_words_path: StrPath) -> None:
        """Add the words of the file at `stop_words_path`."""
        self.stop_words.update(term_filter(stop_words_path).stop_words)

    def _filter(self) -> TermFilter:
        if "stop_words" not in vars(self):  # comparing the words would slow a short text down
            return term_filter()
        if not self._filtered or self._filtered[0] != self.stop_words:
            self._filtered = copy(self.stop_words), TermFilter(self.stop_words)
        return self._filtered[1]


def cut_by(tokenizer: Any, sentence: Text) -> list[Any]:
    """The words or pairs of a tokenizer, which as in jieba needs nothing but a `cut`."""
    if isinstance(tokenizer, jieba.Tokenizer | posseg.POSTokenizer):
        return tokenizer.lcut(sentence)
    return list(tokenizer.cut(sentence))


def shaped(ranking: Ranking, with_weight: object, pairs: Sequence[Any] = ()) -> list[Any]:
    """A ranking in jieba's shapes. With `pairs`, a word is given as the first that holds it."""
    first = {each.word: each for each in reversed(pairs)}
    items = [(first.get(word, word), weight) for word, weight in ranking]
    return items if with_weight else [item for item, _ in items]
