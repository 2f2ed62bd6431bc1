"""An analyser for Whoosh."""

from collections.abc import Iterable, Iterator
from typing import Any

from crfseg.models import ModelSource
from crfseg.segmenter import as_segmenter
from crfseg.support.extras import require
from crfseg.text.dictionary import plain_form, word_list
from crfseg.words.terms import is_content

analysis = require("whoosh.analysis", "whoosh")


class Analyzer(analysis.Tokenizer):  # type: ignore[misc,name-defined]
    """For `TEXT(analyzer=Analyzer())`. Whoosh's filters can follow it: `Analyzer() | StemFilter()`.

    A document is indexed by its words and their sub-words, and a query is cut into words. Terms
    are in narrow lower case. Whitespace, punctuation and stop words are dropped.
    """

    def __init__(self, segmenter: ModelSource = None, stop_words: Iterable[str] = ()) -> None:
        self.segmenter = as_segmenter(segmenter)
        self.stop_words = frozenset(map(plain_form, word_list(stop_words)))

    def __call__(
        self,
        value: str,
        *,
        keeporiginal: bool = False,
        start_pos: int = 0,
        start_char: int = 0,
        tokenize: bool = True,
        **settings: Any,
    ) -> Iterator[Any]:
        token = analysis.Token(**settings)
        if not tokenize:
            words = [(value, 0, len(value))]
        elif token.mode == "query":
            words = [*self.segmenter.tokenize(value)]
        else:
            words = [*self.segmenter.cut_for_search(value)]
        plain = plain_form(value)
        position, word_end = start_pos - 1, 0
        for word, start, end in words:
            if tokenize and not is_content(word):
                continue
            token.text = plain[start:end]
            token.stopped = token.text in self.stop_words
            if token.stopped and token.removestops:
                word_end = max(word_end, end)
                continue
            # Sub-words share their word's position, so that they do not break up a phrase.
            position += start >= word_end or position < start_pos
            word_end = max(word_end, end)
            token.boost, token.pos = 1.0, position
            token.startchar, token.endchar = start_char + start, start_char + end
            if keeporiginal:
                token.original = word
            yield token
