"""Search, user words and coarse words beside jieba: how well they do their jobs.

docs/guides/search.md, dictionaries.md and counting.md define the measures.
"""

import json
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import jieba
from accuracy import bounds, count_crossing, queries_missed
from coarse import coarse_rows
from processes import DATA, parser

from crfseg import Segmenter
from crfseg.corpus.formats import read_corpus
from crfseg.corpus.wordlists import WordList, read_word_lists

JIEBA_DICTIONARY = Path(jieba.__file__).with_name("dict.txt")
COMMON_COUNT = 200
NOVELS = ("zhuxian", "douluo")

Cut = Callable[[str], list[str]]
Search = Callable[[str], Iterable[tuple[str, int, int]]]
# A measure, with crfseg's figure and jieba's.
Row = tuple[str, float, float]


def spans(words: Sequence[str]) -> list[tuple[int, int]]:
    return list(pairwise(bounds(words)))


def crossings(cut: Cut) -> float:
    """For each 1,000 words of the news."""
    total = sum(count_crossing(spans(cut("".join(gold))), gold) for gold in news())
    return 1000 * total / sum(map(len, news()))


def missed(cut: Cut, search: Search, name: str) -> float:
    return queries_missed(search_set(name), cut, lambda text: (it for it, _, _ in search(text)))


def false_terms(search: Search) -> float:
    total = 0
    for gold in news():
        found = [(start, end) for term, start, end in search("".join(gold)) if term in common()]
        total += count_crossing(found, gold)
    return 1000 * total / sum(map(len, news()))


def index_size(search: Search, texts: Sequence[str]) -> float:
    return sum(len(list(search(text))) for text in texts) / sum(map(len, texts))


def kept(cut: Cut, novel: Sequence[Sequence[str]], own: set[str]) -> float:
    results = []
    for gold in novel:
        found = set(spans(cut("".join(gold))))
        results += [span in found for w, span in zip(gold, spans(gold), strict=True) if w in own]
    return 100 * sum(results) / len(results)


def search_rows(model: str | None) -> Iterator[Row]:
    fine, coarse = Segmenter(model), Segmenter(model, granularity="coarse")
    searches: list[Search] = [fine.cut_for_search, lambda text: jieba.tokenize(text, "search")]
    texts = {"news": ["".join(gold) for gold in news()]}
    for name in ("products", "headlines"):
        theirs = missed(jieba.lcut, searches[1], name)
        yield f"Missed in search, {name}, %", missed(fine.cut, searches[0], name), theirs
        yield "The same when coarse", missed(coarse.cut, coarse.cut_for_search, name), theirs
        texts[name] = [row["text"] for row in search_set(name)]
    yield "False terms in 1,000 words of news", *map(false_terms, searches)
    for name, sample in texts.items():
        yield f"Terms a character, {name}", *(index_size(each, sample) for each in searches)


def user_word_rows(model: str | None) -> Iterator[Row]:
    known = {word for gold in read_corpus(DATA / "pku-whole-names/train.txt") for word in gold}
    for name in NOVELS:
        novel = list(read_corpus(DATA / f"domains/novel-{name}-test.txt"))
        own = {word for gold in novel for word in gold} - known
        peer = jieba.Tokenizer()
        for word in sorted(own):
            peer.add_word(word)
        cuts = Segmenter(model, own).cut, peer.lcut
        yield f"Own words kept, {name}, %", *(kept(cut, novel, own) for cut in cuts)
    theirs = crossings(jieba.lcut)
    for name, strict in [("Crossings with common user words", False), ("The same if strict", True)]:
        yield name, crossings(Segmenter(model, common(), strict=strict).cut), theirs


def crossing_rows(model: str | None) -> Iterator[Row]:
    theirs = crossings(jieba.lcut)
    for granularity in ("fine", "coarse"):
        ours = crossings(Segmenter(model, granularity=granularity).cut)
        yield f"Crossings when {granularity}", ours, theirs


def print_accuracy(model: str | None) -> None:
    print("| Measure | crfseg | jieba |\n|---|--:|--:|")
    for rows in (search_rows, user_word_rows, coarse_rows, crossing_rows):
        for name, ours, theirs in rows(model):
            print(f"| {name} | {ours:.2f} | {theirs:.2f} |", flush=True)


@cache
def news() -> list[list[str]]:
    return list(read_corpus(DATA / "pku-whole-names/test.txt"))


@cache
def search_set(name: str) -> list[dict]:
    return list(map(json.loads, (DATA / f"search/{name}.jsonl").read_bytes().splitlines()))


@cache
def dictionary() -> WordList:
    return read_word_lists(JIEBA_DICTIONARY)


@cache
def common() -> set[str]:
    return {word for word, count in dictionary().counts.items() if count > COMMON_COUNT}


def main() -> None:
    args = parser(__doc__).parse_args()
    if not DATA.is_dir():
        sys.exit("no corpora: set CRFSEG_DATA")
    jieba.setLogLevel(logging.ERROR)
    print_accuracy(args.model)


if __name__ == "__main__":
    main()
