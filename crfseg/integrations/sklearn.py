"""A tokenizer for scikit-learn's vectorisers."""

import re
from typing import Any

from crfseg.models import ModelSource
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.segmenting.terms import TermFilter


class Tokenizer:
    """A tokenizer for `CountVectorizer(tokenizer=Tokenizer(), token_pattern=None)` and its kin.

    It drops whitespace, punctuation and stop words, and pickles with a fitted pipeline.
    The vectorisers lower the text first, so patterns match in any case, as user words do.

    Args:
        segmenter: A segmenter, or the path of a model. None is the bundled model.
        stop_words: Words, or files of them. "default" is the list that ships.
    """

    def __init__(self, segmenter: ModelSource = None, stop_words: StopWords = ()) -> None:
        self.segmenter = _ignoring_case(as_segmenter(segmenter))
        self._filter = term_filter(stop_words)

    @property
    def stop_words(self) -> frozenset[str]:
        return frozenset(self._filter.stop_words)

    def __call__(self, text: str) -> list[str]:
        return self._filter.terms(self.segmenter.cut(text))

    def __getstate__(self) -> dict[str, Any]:
        exact = self._filter.exact
        return {"segmenter": self.segmenter, "stop_words": self.stop_words, "exact": exact}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.segmenter = state["segmenter"]
        self._filter = TermFilter(state["stop_words"], state.get("exact", True))

    def __sklearn_clone__(self) -> "Tokenizer":
        """A tokenizer learns nothing, so a grid search need not copy its model each time."""
        return self


def _ignoring_case(segmenter: Segmenter) -> Segmenter:
    patterns = segmenter.decider.settings.patterns
    if not patterns:
        return segmenter
    caseless = [[pattern.pattern, pattern.flags | re.IGNORECASE.value] for pattern in patterns]
    return Segmenter.from_state(segmenter.__getstate__() | {"patterns": caseless})
