"""Making a model's rows know some words.

Only the rows of the words themselves learn, so only text that holds their characters can change.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.examples import Example
from crfseg.crf.model import CrfModel
from crfseg.text.folding import Folding
from crfseg.text.gaps import words_between
from crfseg.text.grams import MAX_SIZE, Grams, keys_of
from crfseg.training.adaptation.passage import passages
from crfseg.training.adaptation.placement import Occurrence, Placer
from crfseg.training.base_model import BaseModel
from crfseg.training.float_model import FloatModel
from crfseg.training.online import OnlineTrainer

_EXAMPLES_PER_WORD = 20
_CONTEXT = 8  # characters on each side of an example's word
# Every word is also learnt in these, so that it needs no text, and holds in text to come. The
# last ones have neighbours that would gladly take a character from it.
_FRAMES = ("{}", "这 是 {} 的", "关于 {} 和 其他", "， {} 说", "有 {} 来", "找 {} 去", "为 {} 做")
# In nats. Frames are easy, so a word must win in them by more.
_FRAME_MARGIN, _MARGIN = 5.0, 2.0
_MAX_STEP = 1.0
_EPOCHS = 15


def add_words(base: BaseModel, words: Sequence[str], text: str) -> FloatModel:
    """The base's rows after learning the words, from their places in `text` if they have any."""
    float_model = FloatModel.of(base.model)
    if not words:
        return float_model
    own = _own_grams(words, float_model.folding)
    for grams in own:
        float_model = float_model.including(grams)
    trainer = OnlineTrainer(float_model)
    damping = [np.full(len(table.rows), np.inf) for table in float_model.tables]
    for table, figures in zip(float_model.tables, damping, strict=True):
        for grams in own:
            if table.holds_ngrams_of(grams.shape[1]):
                figures[np.isin(table.keys, keys_of(grams))] = 1
    trainer.set_damping(damping)

    framed = [Example.of(frame.format(word).split()) for word in words for frame in _FRAMES]
    examples = (framed, _FRAME_MARGIN), (list(_examples(words, text, base.model)), _MARGIN)
    batches = [(trainer.batch(each), margin) for each, margin in examples if each]
    rng = np.random.default_rng(0)
    for _ in range(_EPOCHS):
        for batch, margin in batches:
            trainer.pa_epoch(batch, margin, _MAX_STEP, base.limit, rng)
    return trainer.float_model


def _own_grams(words: Sequence[str], folding: Folding) -> list[Grams]:
    """The words' n-grams, by length. A word too long for a row gives its longest pieces."""
    by_size = defaultdict[int, list[str]](list)
    for word in words:
        size = min(len(word), MAX_SIZE)
        by_size[size] += [word[start : start + size] for start in range(len(word) - size + 1)]
    return [folding.codes("".join(by_size[size])).reshape(-1, size) for size in sorted(by_size)]


def _examples(words: Sequence[str], text: str, model: CrfModel) -> Iterator[Example]:
    """A fair sample of each word's occurrences: also those where its characters meet by chance."""
    placer, random = Placer(words, model), Random(0)
    samples, seen = defaultdict[str, list[Example]](list), defaultdict[str, int](int)
    for passage in passages(text, "collecting examples"):
        cuts = placer.cuts(passage)
        for each in sorted({*placer.between(passage, cuts), *placer.matches(passage)}):
            seen[each.word] += 1
            sample = samples[each.word]
            if len(sample) < _EXAMPLES_PER_WORD:
                sample.append(_excerpt(passage, cuts, each))
            elif (slot := random.randrange(seen[each.word])) < len(sample):
                sample[slot] = _excerpt(passage, cuts, each)
    return (example for sample in samples.values() for example in sample)


def _excerpt(text: str, cuts: NDArray[np.bool_], occurrence: Occurrence) -> Example:
    """The words around an occurrence, as far as whitespace."""
    start, end = occurrence.start, occurrence.end
    before = text[max(start - _CONTEXT, 0) : start + 1].split()[-1]
    after = text[end - 1 : end + _CONTEXT].split()[0]
    start, end = start + 1 - len(before), end - 1 + len(after)
    inside = cuts[start : end + 1].copy()
    inside[[0, -1]] = True
    return Example.of(words_between(text[start:end], inside))
