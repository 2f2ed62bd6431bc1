"""How well BM25 ranks with each kind of terms.

The judged sets are looked for in $CRFSEG_DATA/retrieval. docs/guides/search.md has the method.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import bm25s
import jieba
import numpy as np
import opencc
from processes import DATA, parser

from crfseg import Segmenter
from crfseg.corpus.files import read_lines
from crfseg.search import Analyzer
from crfseg.search.analysis import analyse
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


def ngrams(text: str) -> list[str]:
    """Characters and bigrams, for which no model is needed."""
    return analyse(text, None, True, str)


def ngram_query(text: str) -> list[str]:
    """The best weights for n-grams: characters count twice."""
    return ngrams(text) + analyse(text, None, False, str)


def print_rankings(segmenter: Segmenter, part: str) -> None:
    analyzer, small = Analyzer(segmenter), Analyzer(segmenter, bigrams=False)
    systems = {
        "`analyzer` and `analyzer.query`": (analyzer, analyzer.query),
        "`analyzer` on both sides": (analyzer, None),
        "The same with `bigrams=False`": (small, None),
        "Characters and bigrams alone; a query's characters count twice": (ngrams, ngram_query),
        "jieba's search mode": (folded(jieba.cut_for_search), None),
    }
    print(f"| nDCG@10 | {' | '.join(SETS)} | Mean |\n|---|{'--:|' * (len(SETS) + 1)}")
    for label, (terms, query_terms) in systems.items():
        row = [ndcg(name, terms, query_terms, part) for name in SETS.values()]
        print(f"| {label} | {' | '.join(f'{it:.1f}' for it in row)} | {np.mean(row):.2f} |")
    simplified = opencc.OpenCC("tw2s").convert
    crossed = ndcg(SETS["Wiki"], analyzer, lambda text: analyzer.query(simplified(text)), part)
    print(f"\nWiki's traditional documents, with the queries simplified: {crossed:.1f}\n")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--queries", choices=QUERIES, default="all")
    args = options.parse_args()
    jieba.setLogLevel(logging.ERROR)
    segmenter = Segmenter(args.model)
    print_rankings(segmenter, args.queries)


if __name__ == "__main__":
    main()
