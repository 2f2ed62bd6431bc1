"""The terms, queries and highlights of a search engine. See docs/guides/search.md."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from crfseg.models import ModelSource
from crfseg.search.analysis import analyse
from crfseg.search.syntax import Engine, any_term, phrase_query, tsvector
from crfseg.segmenter import as_segmenter
from crfseg.segmenting.stop_words import term_filter
from crfseg.text.folding import variant_folding
from crfseg.text.tokens import Token

__all__ = ["Analyzer"]

Span = tuple[int, int]


class Analyzer:
    """A maker of the terms that BM25 ranks best by: characters, bigrams and words.

    Terms are folded in case, width and script, and none is punctuation or holds a space. A run of
    letters or of digits counts as one character. It is safe to share between threads, and pickles.

    Args:
        segmenter: A segmenter with its dictionaries, or a model's path.
        bigrams: False leaves out the pairs of adjacent characters, for a smaller index.
    """

    def __init__(self, segmenter: ModelSource = None, bigrams: bool = True) -> None:
        self.segmenter = as_segmenter(segmenter)
        self.bigrams = bigrams

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.segmenter, self.bigrams)

    def __call__(self, text: str) -> list[str]:
        """A document's terms, or a query's where an engine takes one function for both."""
        return analyse(text, self.segmenter.decider, self.bigrams, str)

    def tokens(self, text: str) -> list[Token]:
        """The terms with their offsets in the original text. Starts never go backwards."""
        return analyse(text, self.segmenter.decider, self.bigrams, Token)

    def query(self, text: str) -> list[str]:
        """A query's terms, each repeated as often as it should count."""
        terms = self(text)
        units = analyse(" ".join(self._content_words(text)), None, False, str)
        # A Latin word is one unit, where a Chinese word is several.
        return terms + units + [unit for unit in units if unit.isascii()]

    def match(self, text: str, engine: Engine, phrase: bool = False) -> str:
        """A query for any of the text's terms, or for the whole `phrase`, in an engine's syntax.

        The engines are "sqlite", "tantivy" and "postgresql". No part of the text acts as syntax.
        """
        return phrase_query(text, engine) if phrase else any_term(self.query(text), engine)

    def tsvector(self, text: str) -> str:
        """A document's terms with their positions, as PostgreSQL reads a `tsvector`."""
        return tsvector(self.tokens(text))

    def highlight(self, text: str, query: str) -> list[Span]:
        """Where the query matches the text, as spans that are in order and do not touch.

        Stop words and stray characters are marked only if nothing more of the query is found.
        """
        decider = self.segmenter.decider
        wanted = set(analyse(query, decider, True, str))
        words = self._content_words(query)
        inside = analyse(" ".join(words), None, True, str)
        telling = {*words, *(term for term in inside if len(term) > 1)}
        found = [token for token in analyse(text, decider, True, Token) if token.text in wanted]
        starts = {token.start for token in found if token.text in telling}
        spans = _merged(token for token in found if token.text in telling or len(token.text) > 1)
        return [span for span in spans if not starts.isdisjoint(range(*span))] or _merged(found)

    def _content_words(self, text: str) -> list[str]:
        """The folded words, without stop words."""
        folded = variant_folding().fold(text)
        words = (folded[start:end] for _, start, end in self.segmenter.tokenize(text))
        return [word for word in words if word not in _stop_words()]


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(map(variant_folding().fold, term_filter().stop_words))


def _merged(tokens: Iterable[Token]) -> list[Span]:
    spans: list[Span] = []
    for _, start, end in tokens:
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
