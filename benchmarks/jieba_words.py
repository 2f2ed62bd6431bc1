"""How a program fares that moves from jieba, at each granularity.

    python benchmarks/jieba_words.py

docs/guides/jieba.md defines the measures.
"""

from collections.abc import Iterator

import jieba
from accuracy import f_score, queries_missed
from coarse import COUNTED, Cut, sentiment
from jobs import crossings, news, search_set, spans
from retrieval import folded, mean_ndcg

from crfseg.jieba import Tokenizer

Cutter = Tokenizer | jieba.Tokenizer


def agreement(cut: Cut) -> float:
    """Word F against jieba's words of the news."""
    return f_score((spans(jieba.lcut(text)), spans(cut(text))) for text in map("".join, news()))


def unlisted_terms(search: Cut) -> int:
    """The Chinese terms of the news that jieba's dictionary lacks."""
    terms = (term for gold in news() for term in search("".join(gold)))
    return sum(not jieba.get_FREQ(term) for term in terms if COUNTED.fullmatch(term))


def figures(tokenizer: Cutter) -> Iterator[tuple[str, float]]:
    cut, search = tokenizer.lcut, tokenizer.lcut_for_search
    queried = search_set("products") + search_set("headlines")
    yield "Agreement with jieba", agreement(cut)
    yield "Crossings", crossings(cut)
    yield "Missed, the query by `cut`, %", queries_missed(queried, cut, search)
    yield "Missed, the query by `cut_for_search`, %", queries_missed(queried, search, search)
    yield "Terms outside jieba's dictionary", unlisted_terms(search)
    yield "Sentiment, %", sentiment(cut)
    yield "nDCG@10, `cut`", mean_ndcg(folded(cut))
    yield "nDCG@10, `cut_for_search`", mean_ndcg(folded(search))


if __name__ == "__main__":
    print("| | jieba | `jieba` | `coarse` |")
    tokenizers = jieba.dt, Tokenizer(granularity="jieba"), Tokenizer(granularity="coarse")
    for row in zip(*map(figures, tokenizers), strict=True):
        print(f"| {row[0][0]} |", *(f"{figure:.2f} |" for _, figure in row), flush=True)
