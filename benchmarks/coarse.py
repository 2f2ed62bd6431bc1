"""How well coarse words keep names and terms whole, beside jieba.

    python benchmarks/coarse.py

docs/guides/counting.md defines the measures.
"""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

import jieba
from accuracy import second_half
from processes import DATA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from crfseg import Segmenter
from crfseg.text.gaps import cuts_between

COUNTED = re.compile("[一-鿿]{2,8}")

Cut = Callable[[str], list[str]]
# A text, and the spans that are marked in it.
Marked = tuple[str, list[tuple[int, int]]]


def rows_of(name: str) -> Iterator[dict]:
    return map(json.loads, (DATA / f"{name}.jsonl").read_bytes().splitlines())


def entities(name: str, *kinds: str) -> list[Marked]:
    return [
        (row["text"], [(it["start"], it["end"]) for it in row["entities"] if it["type"] in kinds])
        for row in rows_of(f"entities/{name}")
    ]


def occurrences(text: str, strings: Iterable[str]) -> Marked:
    return text, [it.span() for each in set(strings) for it in re.finditer(re.escape(each), text)]


def keywords(name: str) -> list[Marked]:
    rows = rows_of(f"keywords/{name}")
    return [occurrences(f"{row['title']}\n{row['text']}", row["keywords"]) for row in rows]


def queries(name: str) -> list[Marked]:
    return [occurrences(row["text"], row["queries"]) for row in rows_of(f"search/{name}")]


def whole(cut: Cut, marked: list[Marked]) -> float:
    results = []
    for text, spans in marked:
        cuts = cuts_between(cut(text))
        results += [
            cuts[start] and cuts[end] and not cuts[start + 1 : end].any()
            for start, end in spans
            if COUNTED.fullmatch(text, start, end)
        ]
    return 100 * sum(results) / len(results)


def tagged(marked: list[Marked], tag: str) -> float:
    """The share of the spans that come out as one coarse word with this tag."""
    segmenter, results = Segmenter(granularity="coarse"), []
    for text, spans in marked:
        pairs = segmenter.tag(text)
        found = dict(zip(accumulate(len(word) for word, _ in pairs), pairs, strict=True))
        results += [found.get(end) == (text[start:end], tag) for start, end in spans]
    return 100 * sum(results) / len(results)


def sentiment(cut: Cut) -> float:
    with (DATA / "reviews/takeaway.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    reviews = [[word for word in cut(row["review"]) if len(word) > 1] for row in rows]
    model = make_pipeline(TfidfVectorizer(analyzer=list, sublinear_tf=True), LinearSVC(C=0.5))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return 100 * cross_val_score(model, reviews, [row["label"] for row in rows], cv=folds).mean()


def coarse_rows(model: str | None) -> Iterator[tuple[str, float, float]]:
    """Each measure, with crfseg's figure and jieba's."""
    cuts = Segmenter(model, granularity="coarse").cut, jieba.lcut
    sets = {
        "CLUENER places and organisations": entities("cluener-dev", "LOC", "ORG"),
        "MSRA organisations": entities("msra-test", "ORG"),
        "headline keywords": keywords("tnews-test"),
        "abstract keywords": keywords("csl-dev"),
        "product queries": queries("products"),
        "headline queries": queries("headlines"),
    }
    for name, marked in sets.items():
        marked = second_half(marked)  # the list's rules were chosen on the first halves
        yield f"Whole when coarse, {name}, %", *(whole(cut, marked) for cut in cuts)
    yield "Sentiment when coarse, %", *map(sentiment, cuts)


if __name__ == "__main__":
    for measure, ours, theirs in coarse_rows(None):
        print(f"| {measure} | {ours:.1f} | {theirs:.1f} |")
    for kind, tag in ("LOC", "ns"), ("ORG", "nt"):
        share = tagged(entities("cluener-dev", kind), tag)
        print(f"| CLUENER's {kind} tagged {tag}, % | {share:.1f} | |")
