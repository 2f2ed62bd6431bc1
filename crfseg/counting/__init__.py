"""The words or entities of a collection, counted. See docs/guides/counting.md."""

import copy
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Any, Self

from crfseg.corpus.documents import document_files, files_or_texts, texts_of, unwrapped
from crfseg.corpus.files import EncodingErrors
from crfseg.corpus.reading import ReadOptions
from crfseg.counting._tally import Tally
from crfseg.errors import CrfsegError
from crfseg.models import ModelSource
from crfseg.reranking.documents import windows
from crfseg.segmenter import Segmenter
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.support.paths import Paths
from crfseg.text.variants import fold

__all__ = ["WordCounts", "count"]

# Matched on folded words. 十分 and 一时 are words, so few units may follow Chinese numerals.
_CHINESE = "〇○零一二两三四五六七八九十百千万亿几"
_NUMERAL = re.compile(
    r"[-+$¥￥第]?\d[\d.,:/~%‰十百千万亿多余-]*([年月日号时点分秒]|年[代度]|月份)?"
    r"|(?!(万一|千万|万万|一一|一五一十|十[一二三四五]五)$)"
    rf"(第|百分之)?[{_CHINESE}][{_CHINESE}点多余]*[年月日个]?|[年月日]"
)


class WordCounts(Counter[str]):
    """A `Counter` of each word's uses."""

    _documents: tuple[list[str], list[int]] = [], []

    @cached_property
    def documents(self) -> Counter[str]:
        """How many documents have each word, in the order of the counts."""
        return Counter(dict(zip(*self._documents, strict=True)))

    def __reduce__(self) -> tuple[Any, ...]:
        return WordCounts, (dict(self),), vars(self)

    def copy(self) -> Self:
        return copy.copy(self)


def count(
    texts: Paths | Iterable[str | None],
    segmenter: ModelSource = None,
    *,
    column: str | None = None,
    by_line: bool = False,
    entities: bool = False,
    tags: str | Collection[str] = (),
    stop_words: StopWords = None,
    min_length: int = 1,
    min_count: int = 1,
    numerals: bool = True,
    unwrap: bool = False,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
) -> WordCounts:
    """How often each word occurs, the commonest first, without punctuation and stop words.

    Forms that differ only in case, width or script count as one, under the commonest of them.

    Args:
        texts: A file or a folder, several of them, or "-" for standard input: each file is a
            document. Or texts in any iterable: each is a document, and missing ones are skipped.
        segmenter: A segmenter, which is used as it is; or a model's path, for coarse words.
        column: The texts are tables or a data frame, and each cell of this column is a document.
        by_line: Each line of a file is a document.
        entities: Count persons, places and organisations, or what the entity model finds.
        tags: Count only the uses with one of these parts of speech, or kinds of entity.
        stop_words: Words to drop, or files of them, in place of the list that ships.
        min_length: The fewest characters of a word.
        min_count: The fewest uses of a word.
        numerals: False drops numbers, dates and times.
        unwrap: First rejoin the lines that a PDF or a mail program broke.
        encoding: Of the files, if it is not to be detected.
        encoding_errors: "replace" reads past bytes that are not valid in it.
    """
    if not isinstance(segmenter, Segmenter):
        segmenter = Segmenter(segmenter, granularity="coarse")
    dropped = term_filter(stop_words).stop_words
    select = _selector(segmenter, entities, {tags} if isinstance(tags, str) else set(tags))
    paths, in_memory = files_or_texts(texts, column)
    reading, is_split = ReadOptions(encoding, encoding_errors), by_line or column is not None
    files = (
        texts_of(path, column, by_line, unwrap, reading) for path in document_files(paths, column)
    )
    tally, are_documents = Tally(min_length), is_split or not paths
    for each in files if paths else [unwrapped(in_memory) if unwrap else in_memory]:
        parts = windows(each) if segmenter.rerank and not are_documents else each
        if select is None:
            tally.add_texts(parts, segmenter.decider, are_documents)
        else:
            for text in parts:
                tally.add_words(select(text))
                tally.document += are_documents
        tally.document += 1
    tally.drop(dropped)
    if not numerals:
        tally.drop_if(lambda word: _NUMERAL.fullmatch(fold(word)))
    counts = WordCounts()
    counts._documents = tally.write(counts, min_count)
    return counts


def _selector(
    segmenter: Segmenter, entities: bool, tags: set[str]
) -> Callable[[str], list[str]] | None:
    """What gives a text's entities or its words with these tags; None if every word counts."""
    if not (entities or tags):
        return None
    known = segmenter.recogniser.model.kinds if entities else segmenter.tagger.names
    if unknown := tags.difference(known):
        raise CrfsegError(
            f"`tags` cannot have {min(unknown)!r}: choose from {', '.join(sorted(known))}"
        )
    if entities:
        return lambda text: [
            it.text for it in segmenter.entities(text) if not tags or it.kind in tags
        ]
    return lambda text: [word for word, tag in segmenter.tag(text) if tag in tags]
