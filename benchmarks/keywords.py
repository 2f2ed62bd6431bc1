"""Keyword F at 5, beside jieba's `extract_tags` and `textrank`.

    python benchmarks/keywords.py

The gold sets are looked for in $CRFSEG_DATA. The shipped ranker was fitted to the dev files, so
the abstracts, which have no test file, are scored by rankers that are fitted without each fold.
"""

import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import jieba
import jieba.analyse
import numpy as np
from processes import DATA

from crfseg import Segmenter
from crfseg.jieba import analyse
from crfseg.keywords import collection_keywords, extract_keywords
from crfseg.keywords.ranker import shipped_ranker
from crfseg.recipes.tables import markdown_table

sys.path.append(str(Path(__file__).parents[1]))  # data/ is not installed
from data.keywords.fitting import Document, examples_of, fit, read_gold

GOLD = DATA / "keywords"
TOP = 5
FOLDS = 5

Extract = Callable[[str], list[tuple[str, float]]]


def f_scores(extract: Extract, documents: Sequence[Document]) -> list[float]:
    return [
        200 * len({found.lower() for found, _ in extract(text)} & gold) / (TOP + len(gold))
        for text, gold in documents
    ]


def cross_validated(abstracts: list[Document]) -> float:
    finder, segmenter = shipped_ranker()[0], Segmenter()
    others = read_gold(GOLD / "fudan-art-dev.jsonl") + read_gold(GOLD / "tnews-dev.jsonl")
    always = examples_of(others, finder)
    folds = [abstracts[fold::FOLDS] for fold in range(FOLDS)]
    examples = [examples_of(fold, finder) for fold in folds]
    scores = []
    for fold, own in zip(folds, examples, strict=True):
        network = fit([each for other in examples if other is not own for each in other] + always)

        def extract(text: str, network=network) -> list[tuple[str, float]]:
            candidates = finder.find(text, segmenter)
            return candidates.best(network.score(candidates.features), TOP)

        scores += f_scores(extract, fold)
    return float(np.mean(scores))


def main() -> None:
    jieba.setLogLevel(logging.WARNING)
    systems: dict[str, Extract] = {
        "jieba's extract_tags": lambda text: jieba.analyse.extract_tags(text, TOP, withWeight=True),
        "jieba's textrank": lambda text: jieba.analyse.textrank(text, TOP, withWeight=True),
        "crfseg's extract_tags": lambda text: analyse.extract_tags(text, TOP, withWeight=True),
        "crfseg's textrank": lambda text: analyse.textrank(text, TOP, withWeight=True),
        "extract_keywords": lambda text: extract_keywords(text, TOP),
    }
    sets = [
        read_gold(GOLD / f"{name}.jsonl") for name in ("csl-dev", "fudan-art-test", "tnews-test")
    ]
    scores = [[np.mean(f_scores(each, gold)) for gold in sets] for each in systems.values()]
    scores[-1][0] = cross_validated(sets[0])
    rows = [
        [name, *(f"{score:.1f}" for score in row)]
        for name, row in zip(systems, scores, strict=True)
    ]
    print(markdown_table(["", "Abstracts", "Articles", "Headlines"], rows))
    texts = [text for text, _ in sets[0]]
    together = dict(zip(texts, collection_keywords(texts, TOP), strict=True))
    for name, extract in [
        ("alone", systems["extract_keywords"]),
        ("as a collection", together.get),
    ]:
        print(f"Abstracts, shipped ranker, {name}: {np.mean(f_scores(extract, sets[0])):.2f}")


if __name__ == "__main__":
    main()
