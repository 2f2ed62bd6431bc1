"""jieba's `TextRank`."""

from collections.abc import Iterable
from itertools import compress
from typing import Any

from crfseg.jieba._cutting import Text
from crfseg.jieba._pairs import pair
from crfseg.jieba.analyse.extractor import KeywordExtractor, cut_by, shaped
from crfseg.keywords.single_words import rank_linked, textrank


class TextRank(KeywordExtractor):
    """A ranking by TextRank, which links the words that occur within `span` of each other."""

    span = 5
    pos_filt = frozenset(("ns", "n", "vn", "v"))

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer

    def pairfilter(self, wp: pair) -> bool:
        """Whether a word is ranked. A subclass may decide otherwise."""
        return wp.flag in self.pos_filt and len(wp.word) > 1 and self._filter().keeps(wp.word)

    def textrank(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: object = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: object = False,
    ) -> list[Any]:
        """The best words of `sentence`. The other arguments are those of `TFIDF.extract_tags`."""
        pairs, allowed = cut_by(self.tokenizer, sentence), frozenset(allowPOS or ())
        # A word that is left out is blank, and keeps its place in the window.
        if getattr(self.pairfilter, "__func__", None) is _PAIR_FILTER:
            words = [each.word if not allowed or each.flag in allowed else "" for each in pairs]
            ranking = textrank(words, topK or None, self.span, self._filter())
        else:
            self.pos_filt = allowed
            words = [each.word if self.pairfilter(each) else "" for each in pairs]
            ranking = rank_linked(
                words, dict.fromkeys(filter(None, words)), topK or None, self.span
            )
        return shaped(
            ranking, withWeight, [*compress(pairs, words)] if allowed and withFlag else ()
        )

    extract_tags = textrank


# `textrank` applies this one to all the words at once.
_PAIR_FILTER = TextRank.pairfilter
