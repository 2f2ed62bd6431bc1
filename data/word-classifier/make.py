"""Fit the weights by which `crfseg adapt` judges a candidate word.

    python -m data.word-classifier.make MODEL CORPUS...

MODEL is a CRF that has not seen the segmented corpora, so that its mistakes on them are those that
it would make on a user's text. docs/guides/adaptation.md names the shipped weights' corpora.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, cycle

import click
import numpy as np
from sklearn.neural_network import MLPClassifier

from crfseg.corpus.formats import read_training_corpus
from crfseg.crf.model import CrfModel
from crfseg.text.gaps import cuts_between
from crfseg.training.adaptation.candidates import find_candidates, folded_words
from crfseg.training.adaptation.classifier import WEIGHTS, WordClassifier
from crfseg.training.adaptation.passage import Passage
from crfseg.training.base_model import BaseModel

Sentences = Sequence[Sequence[str]]

PASSAGE_SIZES = (12_000, 25_000, 50_000)
DRAWS = 1_500_000


def stretches(corpus: Sentences) -> Iterator[Sentences]:
    ends = np.cumsum([sum(map(len, words)) for words in corpus])
    sizes, start = cycle(PASSAGE_SIZES), 0
    while start < len(corpus):
        end = int(ends.searchsorted(ends[start] + next(sizes))) + 1
        yield corpus[start:end]
        start = end


def examples(model: CrfModel, corpus: Sentences) -> Iterator[dict[str, np.ndarray]]:
    """The features of candidates, with how far each is a word and how much rests on it."""
    known = folded_words(model)
    for sentences in stretches(corpus):
        passage = Passage.read(model, "".join("".join(words) + "\n" for words in sentences))
        gold = cuts_between(word for words in sentences for word in (*words, "\n"))
        gold_total, model_total = gold.cumsum(), (passage.odds > 0).cumsum()
        for found in find_candidates(passage, model, known):
            starts, ends = found.starts, found.starts + len(found.words[0])
            gold_splits = gold_total[ends - 1] > gold_total[starts]
            gold_whole = gold[starts] & gold[ends] & ~gold_splits
            # An occurrence that the model splits is at stake; one that it keeps whole, hardly.
            stakes = np.where(model_total[ends - 1] > model_total[starts], 1, 0.02)
            stakes = stakes * (gold_whole | gold_splits)
            stake = np.bincount(found.owners, stakes)
            share = np.bincount(found.owners, stakes * gold_whole) / stake.clip(1e-9)
            # An unknown string that the labels often keep whole is a word that they often miss.
            target = np.where(found.features["known"], share, (2.5 * share).clip(max=1))
            yield {**found.features, "target": target, "stake": stake}


def fit(parts: Sequence[dict[str, np.ndarray]]) -> WordClassifier:
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    target, weight = columns.pop("target"), columns.pop("stake") ** 1.2
    inputs = np.stack(list(columns.values()), axis=1, dtype=np.float32)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0).clip(1e-6)
    rng = np.random.default_rng(0)
    drawn = np.arange(len(weight)).repeat(rng.multinomial(DRAWS, weight / weight.sum()))
    network = MLPClassifier(
        [16], "tanh", alpha=0.25, batch_size=1000, learning_rate_init=0.004, random_state=0
    )
    labels = rng.random(len(drawn)) < target[drawn]
    network.partial_fit((inputs[drawn] - mean) / spread, labels, classes=[False, True])
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    hidden = hidden / spread[:, None]
    return WordClassifier(
        list(columns), hidden, hidden_bias - mean @ hidden, output[:, 0], output_bias
    )


@click.command(help=__doc__)
@click.argument("model")
@click.argument("corpora", nargs=-1, required=True)
def main(model: str, corpora: tuple[str, ...]) -> None:
    crf = BaseModel.open(model).model
    parts = chain.from_iterable(examples(crf, read_training_corpus(path)) for path in corpora)
    np.savez(WEIGHTS, **vars(fit(list(parts))))


if __name__ == "__main__":
    main()
