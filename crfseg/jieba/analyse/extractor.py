"""What jieba's two rankings share: their words, their stop words and the shapes that they give."""

from collections.abc import Callable, Iterable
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
        self.tokenizer, self.postokenizer = jieba.dt, posseg.dt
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

    def _extract(
        self,
        rank: Callable[[list[str]], Ranking],
        sentence: Text,
        with_weight: object,
        tags: Iterable[str],
        with_flag: object,
    ) -> list[Any]:
        ranking: list[tuple[Any, float]]
        if allowed := frozenset(tags or ()):
            pairs = self.postokenizer.lcut(sentence)
            # A word of another tag is blank, and keeps its place in TextRank's window.
            ranking = rank([each.word if each.flag in allowed else "" for each in pairs])
            if with_flag:
                first = {each.word: each for each in reversed(pairs) if each.flag in allowed}
                ranking = [(first[word], weight) for word, weight in ranking]
        else:
            ranking = rank(self.tokenizer.lcut(sentence))
        return ranking if with_weight else [word for word, _ in ranking]
