"""An analyser for Whoosh.

Whoosh finds a phrase by consecutive positions, and knows no term that spans several. So a position
is a Chinese character or a run of letters or digits, a term is indexed at every position that it
covers, and a query repeats each word as often. Words then follow on however the text was cut.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from crfseg.models import ModelSource
from crfseg.segmenter import as_segmenter
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.segmenting.terms import is_content
from crfseg.support.extras import require
from crfseg.text.dictionary import plain_form

analysis = require("whoosh.analysis", "whoosh")

# The Latin, Greek and Cyrillic letters, in lower case.
_UNIT = re.compile(r"[a-zß-öø-ԯ]+|\d+|\S")

Term = tuple[str, int, int]


class Analyzer(analysis.Tokenizer):  # type: ignore[misc,name-defined]
    """An analyser for `TEXT(analyzer=...)`. Filters can follow: `Analyzer() | StemFilter()`.

    A document is indexed by `cut_for_search`, and a query is cut into words. Terms are in narrow
    lower case. Whitespace, punctuation and stop words are dropped.

    Args:
        segmenter: A segmenter, or a model's path.
        stop_words: The words, or a file of them. "default" is the bundled list.
    """

    # An index of the first release has a position for each word, and its analyser lacks this.
    by_character = False

    def __init__(self, segmenter: ModelSource = None, stop_words: StopWords = ()) -> None:
        self.segmenter = as_segmenter(segmenter)
        self.stop_words = term_filter(stop_words).stop_words
        self.by_character = True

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
        token, plain = analysis.Token(**settings), plain_form(value)
        terms: Sequence[Term]
        if not tokenize:
            terms, repeats = [(value, 0, len(value))], False
        elif token.mode == "query":
            terms = self.segmenter.tokenize(value)
            # The query parser gives one of these, and drops the repeats unless it makes a phrase.
            repeats = len(terms) > 1 and (token.chars or "removestops" in settings)
        else:
            terms = self.segmenter.cut_for_search(value)
            repeats = token.positions and token.removestops  # which a highlighter turns off
        before = self._positions_before(plain, terms) if repeats or token.positions else None
        reached: dict[str, int] = {}  # a term's positions must rise, even where it overlaps itself
        for word, start, end in terms:
            text = plain[start:end]
            stopped = text in self.stop_words
            if (tokenize and not is_content(word)) or (stopped and token.removestops):
                continue
            first, count = 0, 1
            if before and not self.by_character:
                first = before[start + 1] - 1
            elif before:
                first = before[start]
                if repeats:
                    first = max(first, reached.get(text, 0))
                    count = max(before[end] - first, 1)
                    reached[text] = first + count
            for position in range(first, first + count):
                # Filters may have changed any of these.
                token.text, token.stopped, token.boost = text, stopped, 1 / count
                token.pos = start_pos + max(position, 0)
                token.startchar, token.endchar = start_char + start, start_char + end
                if keeporiginal:
                    token.original = word
                yield token

    def _positions_before(self, plain: str, terms: Sequence[Term]) -> list[int]:
        """For each gap of the text, how many positions start before it. Stop words take none."""
        starts = bytearray(len(plain))
        if self.by_character:
            for unit in _UNIT.finditer(plain):
                starts[unit.start()] = is_content(unit[0])
        reach = 0
        for word, start, end in terms:
            if start >= reach:  # one of the text's words, and no term within one
                reach = end
                if plain[start:end] in self.stop_words:
                    starts[start:end] = bytes(end - start)
                elif not self.by_character:
                    starts[start] = is_content(word)
        return [0, *accumulate(starts)]
