"""jieba's `TextRank`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from crfseg.jieba._cutting import Text
from crfseg.jieba.analyse.extractor import KeywordExtractor
from crfseg.keywords.single_words import textrank


class TextRank(KeywordExtractor):
    """A ranking by TextRank, which links the words that occur within `span` of each other."""

    span = 5

    def textrank(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: object = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: object = False,
    ) -> list[Any]:
        """The best words of `sentence`. The other arguments are those of `TFIDF.extract_tags`."""
        rank = partial(textrank, top=topK or None, window=self.span, stop_words=self._filter())
        return self._extract(rank, sentence, withWeight, allowPOS, withFlag)

    extract_tags = textrank
