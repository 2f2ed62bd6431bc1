"""Scores a segmenter on a gold standard."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, tee
from operator import eq
from typing import cast

from crfseg.corpus.entities import is_entity_file, read_marked_texts
from crfseg.corpus.files import Texts, read_texts
from crfseg.corpus.parsers import Record
from crfseg.corpus.wordlists import WordLists
from crfseg.evaluation.entities import evaluate_entities
from crfseg.models import ModelSource
from crfseg.reranking.documents import cut_as_document
from crfseg.scoring.scores import Score, score
from crfseg.scoring.sentences import Pair, Sentence, Sentences, records
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.progress import progress
from crfseg.tagging.universal import universal_class

BATCH_SENTENCES = 2000

Tag = Callable[[list[str]], list[tuple[str, str]]]


def evaluate(
    gold: Sentences,
    segmenter: ModelSource = None,
    words: WordLists | None = None,
    *,
    encoding: str | None = None,
    corpus_format: str | None = None,
    entities: bool = False,
    on_pair: Callable[[Pair], object] | None = None,
) -> Score:
    """Segment the gold standard's text and score the result.

    `segmenter` may also be a model's path, or None for the default model. `gold`, `words`,
    `encoding`, `corpus_format` and `on_pair` are as for `score`. If the gold has tags of the
    tagger's set, or UD's classes, the tags are scored too. With `entities`, or if the gold
    is a file that can only be of entities, those are scored instead, in an `EntityScore`.
    """
    segmenter = as_segmenter(segmenter)
    if entities or (corpus_format is None and is_entity_file(gold, encoding)):
        texts = read_texts(cast(Texts, gold), encoding)
        return evaluate_entities(chain(*map(read_marked_texts, texts)), segmenter)
    read = records(gold, "the gold standard", encoding, corpus_format)
    head = list(islice(read, BATCH_SENTENCES))
    answers, questions = tee(progress(chain(head, read), desc="evaluating", unit=" lines"))
    found = resegment((each.words for each in questions), segmenter)
    tag_set = {tag for each in head for tag in each.tags or ()} - {""}
    tag, warning = _tagging_like(tag_set, segmenter) if tag_set else (None, None)
    if tag is None:
        plain = (each.words for each in answers)
        result = score(plain, found, words, encoding=encoding, on_pair=on_pair)
        return replace(result, tag_warning=warning)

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
    if result.tags_correct is None:
        return result
    return replace(result, gold_tags_correct=right, tag_warning=warning)


def _tagging_like(tag_set: set[str], segmenter: Segmenter) -> tuple[Tag | None, str | None]:
    """A way to tag words in the gold's tag set, if there is one, and a warning of any gap."""
    tagger = segmenter.tagger
    foreign = sorted(tag_set.difference(tagger.names))
    if not foreign:
        return tagger.tag, None
    if all(universal_class(tag) == tag for tag in tag_set):
        return lambda words: [(it, universal_class(tag, it)) for it, tag in tagger.tag(words)], None
    lacking = f"the tagger lacks {len(foreign)} of the gold's {len(tag_set)} tags"
    lacking += f", such as {' '.join(foreign[:5])}"
    if len(foreign) == len(tag_set):
        return None, f"the tags are not scored, since {lacking}"
    return tagger.tag, f"{lacking}, which count as errors"


def resegment(
    gold: Iterable[list[str]], segmenter: Segmenter, threads: int | None = None
) -> Iterator[list[str]]:
    """The segmenter's words for each gold sentence. To a reranker they are one."""
    texts = map("".join, gold)
    if segmenter.rerank:
        yield from cut_as_document(segmenter.cut, texts)
    while batch := list(islice(texts, BATCH_SENTENCES)):
        yield from segmenter.cut_batch(batch, threads)
