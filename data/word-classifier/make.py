"""Fit the network by which `crfseg adapt` judges a candidate word.

    python -m data.word-classifier.make

It learns from the mistakes that a plain CRF makes on segmented text that the CRF has not seen: the
news dev set, and unlabelled text of other domains as the default model cuts it.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import crfseg
from crfseg import bundled
from crfseg.corpus.files import read_lines
from crfseg.corpus.formats import read_training_corpus
from crfseg.crf.model import CrfModel
from crfseg.mlp import Mlp
from crfseg.modelfile import write_model
from crfseg.modelfile.provenance import provenance
from crfseg.support.batches import batches
from crfseg.text.gaps import cuts_between
from crfseg.training.adaptation.candidates import find_candidates, fold_each
from crfseg.training.adaptation.passage import Passage
from crfseg.training.base_model import BaseModel
from crfseg.training.mlp import MlpFitter, fit_classifier
from data.sources import DATA, JIEBA

Sentences = Sequence[Sequence[str]]

TRAIN, DEV = DATA / "pku-whole-names/train.txt", DATA / "pku-whole-names/dev.txt"
DOMAINS = ("literature_modern", "novels_classic", "dermatology", "patent")
CHARACTERS_PER_DOMAIN = 700_000
PASSAGE_SIZES = (12_000, 25_000, 50_000)
UNITS, DRAWS = 16, 1_500_000


def labelled(domain: str) -> Sentences:
    lines = next(batches(read_lines(DATA / f"raw/{domain}.txt.xz"), CHARACTERS_PER_DOMAIN))
    return list(filter(None, crfseg.Segmenter().cut_batch("".join(it.split()) for it in lines)))


def stretches(corpus: Sentences) -> Iterator[Sentences]:
    ends = np.cumsum([sum(map(len, words)) for words in corpus])
    sizes, start = cycle(PASSAGE_SIZES), 0
    while start < len(corpus):
        end = int(ends.searchsorted(ends[start] + next(sizes))) + 1
        yield corpus[start:end]
        start = end


def examples(model: CrfModel, corpus: Sentences) -> Iterator[dict[str, np.ndarray]]:
    """The features of candidates, with how far each is a word and how much rests on it."""
    known = set(fold_each(model.folding, model.words))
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


def fit(parts: Sequence[dict[str, np.ndarray]]) -> Mlp:
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    target, weight = columns.pop("target"), columns.pop("stake") ** 1.2
    inputs = np.stack(list(columns.values()), axis=1, dtype=np.float32)
    rng = np.random.default_rng(0)
    fitter = MlpFitter(list(columns), inputs, UNITS, rng, decay=2.5e-4)
    return fit_classifier(fitter, target, rng.choice(len(weight), DRAWS, p=weight / weight.sum()))


def main() -> None:
    with TemporaryDirectory() as folder:
        crfseg.train(TRAIN, Path(folder, "plain.model"), lexicon=JIEBA)
        plain = BaseModel.open(Path(folder, "plain.model"))
    corpora = chain([read_training_corpus(DEV)], map(labelled, DOMAINS))
    network = fit([part for corpus in corpora for part in examples(plain.model, corpus)])
    header, arrays = network.stored_as("features")
    header["provenance"] = provenance(
        "data/word-classifier/make.py",
        gold=DEV.name,
        texts=DOMAINS,
        teacher=crfseg.Segmenter().stored_model.file,
        student=plain.file,
    )
    write_model(bundled.WORD_CLASSIFIER, "word-classifier", header, arrays)


if __name__ == "__main__":
    main()
