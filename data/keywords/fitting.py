"""Fitting the ranker to documents whose keywords are known."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.files import read_lines
from crfseg.keywords._candidates import FEATURES
from crfseg.keywords.ranker import CandidateFinder
from crfseg.mlp import Floats, Mlp
from crfseg.segmenter import Segmenter
from crfseg.support.paths import StrPath
from crfseg.training.mlp import MlpFitter, fit_classifier

HIDDEN = 32
EPOCHS = 12
FIRST_RATE = 0.006
DECAY = 2e-4
# A longer document is also learnt from its opening, which is as long as a news article.
OPENING = 1200


class Document(NamedTuple):
    """A title, a line end and a text, with the keywords in lower case."""

    text: str
    keywords: frozenset[str]


class LabelledCandidates(NamedTuple):
    """A document's candidates, and which of them are keywords."""

    features: Floats
    labels: NDArray[np.bool_]


def read_gold(path: StrPath) -> list[Document]:
    """The documents of JSON Lines with the keys title, text and keywords."""
    return [
        Document(f"{row['title']}\n{row['text']}", frozenset(map(str.lower, row["keywords"])))
        for row in map(json.loads, read_lines(path, "utf-8"))
    ]


def examples_of(documents: Iterable[Document], finder: CandidateFinder) -> list[LabelledCandidates]:
    """The documents' examples. A text is also learnt without its title, since many have none."""
    segmenter, examples = Segmenter(), []
    for number, (whole, keywords) in enumerate(documents):
        body = whole.partition("\n")[2]
        is_long = len(whole) > 2 * OPENING
        texts = [whole, *[whole[:OPENING], body[:OPENING], body] * is_long]
        for text in texts + [body] * (not is_long and number % 3 == 0):
            candidates = finder.find(text, segmenter)
            labels = np.array([each.lower() in keywords for each in candidates.strings()], bool)
            if labels.any():
                examples.append(LabelledCandidates(candidates.features, labels))
    return examples


def fit(examples: Sequence[LabelledCandidates], seed: int = 0) -> Mlp:
    """The ranker for these examples. The rate falls to 0, so that the seed matters little."""
    features, labels = (np.concatenate(column) for column in zip(*examples, strict=True))
    rng = np.random.default_rng(seed)
    fitter = MlpFitter(FEATURES, features, HIDDEN, rng, decay=DECAY)
    for epoch in range(EPOCHS):
        fitter.rate = FIRST_RATE * (1 - epoch / EPOCHS)
        fit_classifier(fitter, labels.astype(np.float32), rng.permutation(len(labels)))
    return fitter.fitted()
