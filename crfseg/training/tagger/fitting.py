"""From a tagged corpus to a tagger's features and weights."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from crfseg.support.progress import progress
from crfseg.tagging.extractor import NO_TAG
from crfseg.tagging.kinds import KINDS
from crfseg.tagging.model import Features
from crfseg.tagging.templates import parse_templates
from crfseg.training.tagger._learning import AveragedWeights, Recorder, number_keys
from crfseg.training.tagger.corpus import TaggedSentence, TaggedText
from crfseg.training.tagger.lexicon import Counts, LexiconBuilder
from crfseg.training.tagger.weights import LearntWeights

FOLDS = 10
# `AveragedWeights.run_epoch` explains these. They were chosen on held-out news.
RATE = 0.3
DROPOUT = 0.1
COST = 2.5

_CONTEXT = [
    "word[-1]",
    "word[1]",
    "word[-2]",
    "word[2]",
    "guess[-2] guess[-1]",
    "guess[-1] seen[1]",
]
TEMPLATES = {
    "quick": ["guess[-1] word[0]", "word[0] guess[1]", "guess[-1] seen[0] guess[1]", "word[0]"],
    "close": [
        *_CONTEXT,
        *("word[-1] word[0]", "word[0] word[1]", "seen[0] seen[1]", "seen[-1] seen[0]"),
        *("guess[-1] guess[1] guess[2]", "word[1] guess[2]", "guess[-2] word[-1]"),
        *("last[-1]", "last[1]", "guess[0] cluster[1]", "cluster[-1] guess[0]"),
        "length[-1] length[0] length[1]",
    ],
    # Only a rare word needs a look at its characters.
    "rare": [
        *_CONTEXT,
        *("seen[0] listed[0]", "seen[0] guess[1]", "listed[0]", "lists[0] length[0]"),
        *("cluster[0]", "cluster[0] guess[-1]", "cluster[-1]", "cluster[1]"),
        *("first[0]", "first[0] length[0]", "first[0] second[0]", "second[0]"),
        *("last[0]", "last[0] length[0]", "penultimate[0]", "shape[0]"),
        *("front[0] head[0] length[0]", "head_word[0]", "head[0] guess[1]"),
    ],
}


@dataclass(frozen=True)
class Examples:
    """The words in doubt. `numbers` has the features of each, as places in `keys`."""

    keys: NDArray[np.uint64]
    numbers: NDArray[np.int32]
    labels: NDArray[np.uint16]  # its tag and its profile


def extract(
    corpus: Sequence[TaggedSentence],
    rules: Mapping[str, str],
    lexicon: LexiconBuilder,
    partly_tagged: Iterable[TaggedText],
) -> tuple[Features, Examples]:
    """The lexicon for the whole corpus, and the examples in it and in `partly_tagged`.

    The corpus is jackknifed: each tenth is seen through the lexicon of the other nine. Otherwise no
    word would be unknown and no seen tag wrong, and the tagger would trust the lexicon too far.
    """
    tags = lexicon.tags
    bounds = np.linspace(0, len(corpus), FOLDS + 1).astype(int)
    folds = [corpus[start:end] for start, end in pairwise(bounds) if start < end]
    counts = [lexicon.count(Counter(chain(*fold))) for fold in folds]
    total: Counts = sum(counts, Counter())
    entries = lexicon.entries(total)
    features = Features(
        tags,
        lexicon.folding,
        lexicon.pilots,
        entries,
        lexicon.profiles,
        np.array(
            [tags.index(rules[kind]) if kind in rules else NO_TAG for kind in KINDS], np.uint16
        ),
        parse_templates(TEMPLATES),
    )
    recorder = Recorder(features)
    recorded = [_record(recorder, text) for text in partly_tagged]
    for fold, own in zip(folds, counts, strict=True):
        entries = lexicon.entries(total - own)
        recorder = Recorder(replace(features, entries=entries, profiles=lexicon.profiles))
        recorded.append(_record(recorder, TaggedText.of(fold, tags)))
    keys, labels = map(np.concatenate, zip(*recorded, strict=True))
    return replace(features, profiles=lexicon.profiles), Examples(*number_keys(keys), labels)


def learn(
    examples: Examples, features: Features, tag_count: int, epochs: int, seed: int
) -> LearntWeights:
    """The weights that so many passes over the examples give."""
    weights = AveragedWeights(len(examples.keys), tag_count, features.profiles, seed)
    quick = len(TEMPLATES["quick"])
    random = np.random.default_rng(seed)
    for _ in progress(range(epochs), desc="training", total=epochs, unit=" passes"):
        order = random.permutation(len(examples.labels))
        weights.run_epoch(examples.numbers, examples.labels, order, RATE, DROPOUT, COST, quick)
    numbers, rows = weights.averaged()
    uses = np.bincount(examples.numbers.ravel())
    return LearntWeights(examples.keys[numbers], rows, uses[numbers])


def _record(recorder: Recorder, text: TaggedText) -> tuple[NDArray[np.uint64], NDArray[np.uint16]]:
    """The keys of each example in a text, and its labels."""
    keys, places = recorder.record(text.text, text.wanted, text.cuts)
    places[:, 0] = text.tags[places[:, 0]]
    return keys, places.astype(np.uint16)
