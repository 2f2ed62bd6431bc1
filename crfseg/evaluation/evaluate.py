"""Scores a segmenter on a gold standard."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, tee
from operator import eq

from crfseg.corpus.formats import Record
from crfseg.corpus.wordlists import WordLists
from crfseg.models import ModelSource
from crfseg.scoring.scores import Score, score
from crfseg.scoring.sentences import Pair, Sentence, Sentences, records
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.progress import progress

BATCH_SENTENCES = 2000

Tag = Callable[[list[str]], list[tuple[str, str]]]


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
    `encoding`, `corpus_format` and `on_pair` are as for `score`. If the gold has tags of the
    tagger's set, or UD's classes, the tags are scored too.
    """
    segmenter = as_segmenter(segmenter)
    read = records(gold, "the gold standard", encoding, corpus_format)
    head = list(islice(read, BATCH_SENTENCES))
    answers, questions = tee(progress(chain(head, read), desc="evaluating", unit=" lines"))
    found = resegment((each.words for each in questions), segmenter)
    tag = _tagging_like(head, segmenter)
    if tag is None:
        plain = (each.words for each in answers)
        return score(plain, found, words, encoding=encoding, on_pair=on_pair)

    right = 0

    def with_tags(answer: Record) -> Sentence:
        nonlocal right
        if answer.tags is None:
            return answer.words
        pairs = list(zip(answer.words, answer.tags, strict=True))
        right += sum(map(eq, pairs, tag(answer.words)))
        return pairs

    tagged = map(with_tags, answers)
    result = score(tagged, map(tag, found), words, encoding=encoding, on_pair=on_pair)
    return result if result.tags_correct is None else replace(result, gold_tags_correct=right)


def _tagging_like(gold: list[Record], segmenter: Segmenter) -> Tag | None:
    """A way to tag words in the tag set of most of the gold's words: the tagger's own, or UD's."""
    tags = [tag for each in gold for tag in each.tags or ()]
    if not tags:
        return None
    tagger = segmenter.tagger
    classes = dict(zip(tagger.names, tagger.universal, strict=True))
    ways: list[tuple[Container[str], Tag]] = [
        (classes, tagger.tag),
        (set(classes.values()), lambda words: [(w, classes[tag]) for w, tag in tagger.tag(words)]),
    ]
    return next(
        (way for own, way in ways if 2 * sum(map(own.__contains__, tags)) > len(tags)), None
    )


def resegment(
    gold: Iterable[list[str]], segmenter: Segmenter, threads: int | None = None
) -> Iterator[list[str]]:
    """The segmenter's words for the text of each gold sentence."""
    texts = map("".join, gold)
    while batch := list(islice(texts, BATCH_SENTENCES)):
        yield from segmenter.cut_batch(batch, threads)
