"""Fitting the ranker to documents whose keywords are known."""

import json
import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.corpus.files import read_lines
from crfseg.keywords.ranker import CandidateFinder, Floats, Network
from crfseg.segmenter import Segmenter
from crfseg.segmenting.stop_words import term_filter
from crfseg.support.extras import require
from crfseg.support.paths import StrPath

HIDDEN = 24
EPOCHS = 12
# A longer document is also learnt from its opening, which is as long as a news article.
OPENING = 1200


class Document(NamedTuple):
    """A title, a line end and a text, with the keywords in lower case."""

    text: str
    keywords: frozenset[str]


class Example(NamedTuple):
    """A document's candidates, and which of them are keywords."""

    features: Floats
    labels: NDArray[np.bool_]


def read_gold(path: StrPath) -> list[Document]:
    """From JSON Lines with the keys title, text and keywords."""
    return [
        Document(f"{row['title']}\n{row['text']}", frozenset(map(str.lower, row["keywords"])))
        for row in map(json.loads, read_lines(path, "utf-8"))
    ]


def examples_of(documents: Iterable[Document], finder: CandidateFinder) -> list[Example]:
    """A text is also learnt without its title, since many have none."""
    segmenter, examples = Segmenter(), []
    for number, (whole, keywords) in enumerate(documents):
        body = whole.partition("\n")[2]
        is_long = len(whole) > 2 * OPENING
        texts = [whole, *[whole[:OPENING], body[:OPENING], body] * is_long]
        for text in texts + [body] * (not is_long and number % 3 == 0):
            candidates = finder.find(text, segmenter, term_filter())
            labels = np.array([each.lower() in keywords for each in candidates.strings()], bool)
            if labels.any():
                examples.append(Example(candidates.features, labels))
    return examples


def fit(examples: Sequence[Example], seed: int = 0) -> Network:
    networks = require("sklearn.neural_network", "learn")
    features, labels = (np.concatenate(column) for column in zip(*examples, strict=True))
    mean, deviation = features.mean(axis=0), np.maximum(features.std(axis=0), 0.25)
    fitted = networks.MLPClassifier(
        [HIDDEN],
        alpha=0.03,
        batch_size=512,
        learning_rate_init=0.003,
        max_iter=EPOCHS,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore"):  # that it stopped early, as it was told to
        fitted.fit((features - mean) / deviation, labels)
    (hidden, output), (hidden_biases, output_bias) = fitted.coefs_, fitted.intercepts_
    hidden = hidden / deviation[:, None]
    arrays = hidden, hidden_biases - mean @ hidden, output[:, 0], output_bias
    return Network(*(np.ascontiguousarray(array, np.float32) for array in arrays))
