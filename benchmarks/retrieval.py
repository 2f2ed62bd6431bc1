"""How well BM25 ranks with each kind of terms: nDCG@10 on the sets in $CRFSEG_DATA/retrieval."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import bm25s
import numpy as np
from processes import DATA

from crfseg.corpus.files import read_lines
from crfseg.text.folding import variant_folding

SETS = {"Web": "web", "Captions": "captions", "Wiki": "wiki-trad", "Medical": "medical"}
# Settings are chosen on the odd-numbered queries.
QUERIES = {"all": (0, 1), "odd": (1,), "even": (0,)}
TOP = 10
DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)

Terms = Callable[[str], list[str]]


class JudgedSet(NamedTuple):
    documents: dict[int, str]
    queries: dict[int, str]
    grades: dict[int, dict[int, int]]  # by query, then by document


@cache
def read_set(name: str) -> JudgedSet:
    documents, queries, judgements = (
        map(json.loads, read_lines(DATA / "retrieval" / f"{name}.{part}.jsonl.xz"))
        for part in ("corpus", "queries", "qrels")
    )
    grades = defaultdict(dict)
    for row in judgements:
        grades[row["query"]][row["doc"]] = row["grade"]
    texts = ({row["id"]: row["text"] for row in rows} for rows in (documents, queries))
    return JudgedSet(*texts, grades)


def ndcg(name: str, terms: Terms, query_terms: Terms | None = None, part: str = "all") -> float:
    """nDCG@10 on one set, in per cent. By default queries get their terms as documents do."""
    documents, queries, grades = read_set(name)
    index = bm25s.BM25(k1=1.2, b=0.75)
    index.index(list(map(terms, documents.values())), show_progress=False)
    ids, results = np.array(list(documents)), []
    for number, query in queries.items():
        if number % 2 not in QUERIES[part]:
            continue
        scores = index.get_scores_from_ids(index.get_tokens_ids((query_terms or terms)(query)))
        places = np.flatnonzero((scores > 0) & (scores >= np.partition(scores, -TOP)[-TOP]))
        ranked = ids[places[np.argsort(-scores[places], kind="stable")[:TOP]]]
        found = [grades[number].get(each, 0) for each in ranked]
        ideal = sorted(grades[number].values(), reverse=True)[:TOP]
        results.append(DISCOUNTS[: len(found)] @ found / (DISCOUNTS[: len(ideal)] @ ideal))
    return 100 * float(np.mean(results))


def mean_ndcg(terms: Terms, query_terms: Terms | None = None, part: str = "all") -> float:
    return float(np.mean([ndcg(name, terms, query_terms, part) for name in SETS.values()]))


def folded(cut: Terms) -> Terms:
    """A peer's terms of the text with its case, width and script folded, without punctuation."""
    fold = variant_folding().fold
    return lambda text: [term for term in cut(fold(text)) if any(map(str.isalnum, term))]
