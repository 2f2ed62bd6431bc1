"""Scores a segmenter on a gold standard."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee

from crfseg.corpus.files import StrPath
from crfseg.evaluation.scores import Score, score
from crfseg.evaluation.sentences import Sentences, Words, numbered, vocabulary
from crfseg.progress import progress
from crfseg.segmenter import Segmenter

BATCH_SENTENCES = 2000


def evaluate(
    gold: Sentences,
    segmenter: Segmenter | StrPath | None = None,
    words: Words | None = None,
    *,
    encoding: str | None = None,
) -> Score:
    """Segment the gold standard's text and score the result.

    `segmenter` may also be a model's path, or None for the default model.
    """
    if not isinstance(segmenter, Segmenter):
        segmenter = Segmenter(segmenter)
    sentences = (sentence for _, sentence in numbered(gold, "the gold standard", encoding))
    answers, questions = tee(progress(sentences, desc="evaluating", unit=" lines"))
    return score(answers, resegment(questions, segmenter), vocabulary(words, encoding))


def resegment(
    gold: Iterable[list[str]], segmenter: Segmenter, threads: int | None = None
) -> Iterator[list[str]]:
    """The segmenter's words for the text of each gold sentence."""
    texts = map("".join, gold)
    while batch := list(islice(texts, BATCH_SENTENCES)):
        yield from segmenter.cut_batch(batch, threads)
