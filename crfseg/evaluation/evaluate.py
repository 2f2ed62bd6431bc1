"""Scores a segmenter on a gold standard."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, tee

from crfseg.corpus.wordlists import WordLists
from crfseg.models import ModelSource
from crfseg.scoring.scores import Score, score
from crfseg.scoring.sentences import Pair, Sentences, numbered
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.progress import progress

BATCH_SENTENCES = 2000


def evaluate(
    gold: Sentences,
    segmenter: ModelSource = None,
    words: WordLists | None = None,
    *,
    encoding: str | None = None,
    corpus_format: str | None = None,
    on_pair: Callable[[Pair], object] | None = None,
) -> Score:
    """Segment the gold standard's text and score the result.

    `segmenter` may also be a model's path, or None for the default model. `gold`, `words`,
    `encoding`, `corpus_format` and `on_pair` are as for `score`.
    """
    segmenter = as_segmenter(segmenter)
    sentences = (each for _, each in numbered(gold, "the gold standard", encoding, corpus_format))
    answers, questions = tee(progress(sentences, desc="evaluating", unit=" lines"))
    system = resegment(questions, segmenter)
    return score(answers, system, words, encoding=encoding, on_pair=on_pair)


def resegment(
    gold: Iterable[list[str]], segmenter: Segmenter, threads: int | None = None
) -> Iterator[list[str]]:
    """The segmenter's words for the text of each gold sentence."""
    texts = map("".join, gold)
    while batch := list(islice(texts, BATCH_SENTENCES)):
        yield from segmenter.cut_batch(batch, threads)
