"""A tokenizer for scikit-learn's vectorisers."""

from collections.abc import Iterable

from crfseg.models import ModelSource
from crfseg.segmenter import as_segmenter
from crfseg.text.dictionary import word_list
from crfseg.words.terms import terms


class Tokenizer:
    """For `CountVectorizer(tokenizer=Tokenizer(), token_pattern=None)` and its kin.

    Drops whitespace, punctuation and stop words, and pickles with a fitted pipeline.
    """

    def __init__(self, segmenter: ModelSource = None, stop_words: Iterable[str] = ()) -> None:
        self.segmenter = as_segmenter(segmenter)
        words = word_list(stop_words)
        # A vectoriser has already put the text in lower case, unless told not to.
        self.stop_words = frozenset([*words, *map(str.lower, words)])

    def __call__(self, text: str) -> list[str]:
        return terms(self.segmenter.cut(text), self.stop_words)

    def __sklearn_clone__(self) -> "Tokenizer":
        """It learns nothing, so a grid search need not copy its model for every fit."""
        return self
