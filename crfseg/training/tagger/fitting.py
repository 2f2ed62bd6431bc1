"""From a tagged corpus to a tagger's features and weights."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from crfseg.tagging.kinds import KINDS
from crfseg.tagging.model import NO_TAG, Features
from crfseg.tagging.templates import parse_templates
from crfseg.training.tagger._learning import Learner, Recorder, number_keys
from crfseg.training.tagger.compounds import with_compounds
from crfseg.training.tagger.corpus import TaggedSentence, TaggedText
from crfseg.training.tagger.lexicon import Lexicon

FOLDS = 10
LARGEST_STEP = 0.01
DROPOUT = 0.1

# A frequent word needs no look at its characters, and is most of the work.
FOR_FREQUENT = [
    "word[0]",
    "seen[0]",
    "word[-1]",
    "word[1]",
    "word[-2]",
    "word[2]",
    "word[-1] word[0]",
    "word[0] word[1]",
    "tag[-1] word[0]",
    "word[0] guess[1]",
    "tag[-2] tag[-1]",
    "tag[-1] seen[1]",
    "seen[0] seen[1]",
    "guess[1] guess[2]",
    "word[1] guess[2]",
    "tag[-2] word[-1]",
    "last[1]",
    "last[-1]",
]
FOR_RARE = [
    *(text for text in FOR_FREQUENT if "word[0]" not in text),
    "first[0]",
    "last[0]",
    "first[0] length[0]",
    "last[0] length[0]",
    "first[0] second[0]",
    "penultimate[0] last[0]",
    "second[0]",
    "penultimate[0]",
    "shape[0]",
    "listed[0]",
    "lists[0] length[0]",
    "listed[0] seen[0]",
    "cluster[0]",
    "front[0] head[0] length[0]",
    "head_word[0]",
    "head[0] tag[-1]",
    "head[0] guess[1]",
]


@dataclass(frozen=True)
class Examples:
    """The words in doubt. `numbers` has the features of each, as places in `keys`."""

    keys: NDArray[np.uint64]
    numbers: NDArray[np.int32]
    labels: NDArray[np.uint16]  # its tag and its profile


def extract(
    corpus: Sequence[TaggedSentence],
    tags: Sequence[str],
    rules: Mapping[str, str],
    lexicon: Lexicon,
    compounds: Mapping[str, str],
) -> tuple[Features, Examples]:
    """Each tenth of the corpus is seen through the lexicon of the other nine.

    Otherwise no word would be unknown and no seen tag wrong, and the tagger would not learn to
    doubt the lexicon. `compounds` are listed words with their tags, to be learnt as coarse words.
    """
    numbers = {tag: number for number, tag in enumerate(tags)}
    bounds = np.linspace(0, len(corpus), FOLDS + 1).astype(int)
    folds = [corpus[start:end] for start, end in pairwise(bounds) if start < end]
    counts = [
        lexicon.count({(word, numbers[tag]): n for (word, tag), n in Counter(chain(*fold)).items()})
        for fold in folds
    ]
    total: Counter[tuple[int, int]] = sum(counts, Counter())
    entries = lexicon.entries(total)
    features = Features(
        tuple(tags),
        lexicon.folding,
        lexicon.pilots,
        entries,
        lexicon.profiles,
        np.array([numbers[rules[kind]] if kind in rules else NO_TAG for kind in KINDS], np.uint16),
        parse_templates(FOR_FREQUENT, for_rare_words=False),
        parse_templates(FOR_RARE, for_rare_words=True),
    )
    recorded = []
    for fold, own in zip(folds, counts, strict=True):
        entries = lexicon.entries(total - own)
        recorder = Recorder(replace(features, entries=entries, profiles=lexicon.profiles))
        for text in _texts(fold, tags, compounds):
            recorded.append(recorder.record(text.text, text.cuts, text.tags, text.wanted))
    keys, labels = map(np.concatenate, zip(*recorded, strict=True))
    return replace(features, profiles=lexicon.profiles), Examples(*number_keys(keys), labels)


def learn(examples: Examples, learner: Learner, epochs: int, seed: int) -> Iterator[int]:
    """Yields the number of each epoch as it ends."""
    random = np.random.default_rng(seed)
    for epoch in range(1, epochs + 1):
        order = random.permutation(len(examples.labels))
        learner.run_epoch(examples.numbers, examples.labels, order, LARGEST_STEP, DROPOUT)
        yield epoch


def _texts(
    fold: Sequence[TaggedSentence], tags: Sequence[str], compounds: Mapping[str, str]
) -> Iterator[TaggedText]:
    yield TaggedText.of(fold, tags)
    if compounds:
        found: set[str] = set()
        yield TaggedText.of(list(with_compounds(fold, compounds, found)), tags, only=found)
