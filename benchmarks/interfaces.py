"""Every way of segmenting within a process, beside the fastest peer that offers the same."""

import argparse
import inspect
import logging
import random
import re
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import jieba
import opencc
import rjieba
from processes import parser
from timing import Batch, Call, held_out_lines, race, shapes, thinned

import crfseg.jieba
from crfseg import Segmenter
from crfseg.corpus.wordlists import read_word_lists
from crfseg.jieba.posseg import POSTokenizer

HUGE_DICTIONARY = Path(jieba.__file__).with_name("dict.txt")
# Where the peer is written in Python, this share of the text is enough.
SLOW_SHARE = 0.1
# Threads need more text than one core does.
THREADED_COPIES = 8


class Contest(NamedTuple):
    name: str
    ours: Call | Batch
    peer_name: str
    peer: Call | Batch
    lines: list[str]


Contests = Callable[[str | None, list[str]], Iterator[Contest]]


def calls(model: str | None, lines: list[str]) -> Iterator[Contest]:
    segmenter = Segmenter(model)
    yield Contest("`cut`", segmenter.cut, "rjieba", rjieba.cut, lines)
    yield Contest("`tokenize`", segmenter.tokenize, "rjieba", rjieba.tokenize, lines)
    yield Contest(
        "`cut_for_search`",
        lambda text: segmenter.cut_for_search(text),
        "rjieba",
        lambda text: rjieba.tokenize(text, "search"),
        lines,
    )
    yield Contest(
        "`confidences`", segmenter.confidences, "none; rjieba's `tokenize`", rjieba.tokenize, lines
    )


def words(model: str | None, lines: list[str]) -> Iterator[Contest]:
    segmenter = Segmenter(model)
    coarse = Segmenter(model, granularity="coarse")
    yield Contest("Coarse `cut`", coarse.cut, "rjieba", rjieba.cut, lines)
    yield Contest("`terms`", segmenter.terms, "rjieba, filtered", _rjieba_terms, lines)
    yield Contest("`tag`", segmenter.tag, "rjieba", rjieba.tag, lines)
    yield Contest("`entities`", segmenter.entities, "none; rjieba's `tag`", rjieba.tag, lines)
    patterned = Segmenter(model, patterns=[r"《[^》]+》"])
    yield Contest("With a pattern", patterned.cut, "rjieba, without", rjieba.cut, lines)


def columns(model: str | None, lines: list[str]) -> Iterator[Contest]:
    import pandas as pd
    import pyarrow as pa

    from crfseg.integrations import arrow

    one, two = (partial(arrow.cut, segmenter=Segmenter(model), threads=n) for n in (1, 2))
    for name, prepare in [("An Arrow column", pa.array), ("A pandas column", pd.Series)]:
        yield Contest(name, Batch(one, prepare), "rjieba on each row", rjieba.cut, lines)
    ours, peer = Batch(two, pa.array), Batch(one, pa.array)
    yield Contest("Arrow, threads=2", ours, "one thread", peer, lines * THREADED_COPIES)


def batches(model: str | None, lines: list[str]) -> Iterator[Contest]:
    def peer(texts: list[str]) -> list[list[str]]:
        return list(map(rjieba.cut, texts))

    def threaded_peer(texts: list[str]) -> list[list[str]]:
        half = len(texts) // 2
        with ThreadPoolExecutor(2) as pool:
            return list(chain(*pool.map(peer, [texts[:half], texts[half:]])))

    cut_batch = Segmenter(model).cut_batch
    for threads, theirs in [(1, peer), (2, threaded_peer)]:
        ours = Batch(partial(cut_batch, threads=threads))
        yield Contest(f"`cut_batch`, threads={threads}", ours, "rjieba", Batch(theirs), lines)


def dictionaries(model: str | None, lines: list[str]) -> Iterator[Contest]:
    plain = Segmenter(model).cut
    few = read_word_lists(HUGE_DICTIONARY).words[::350]
    peer = rjieba.Jieba()
    for word in few:
        peer.add_word(word, None, None)
    for kind in ("user", "soft"):
        small = Segmenter(model, **{f"{kind}_words": few})
        yield Contest(f"{len(few):,} {kind} words", small.cut, "rjieba", peer.cut, lines)
        start = time.perf_counter()
        huge = Segmenter(model, **{f"{kind}_dict": HUGE_DICTIONARY})
        name = f"jieba's dictionary as {kind} words, loaded in {time.perf_counter() - start:.2f} s"
        yield Contest(name, huge.cut, "rjieba", rjieba.cut, lines)
        yield Contest("The same", huge.cut, "crfseg without them", plain, lines)


def forbidden(model: str | None, lines: list[str]) -> Iterator[Contest]:
    counts = Counter(word for word in rjieba.cut("\n".join(lines)) if len(word) > 1)
    ranked = [word for word, _ in counts.most_common()]
    for name, words in [("the 10 commonest", ranked[:10]), ("100 rare", ranked[-100:])]:
        peer = jieba.Tokenizer()
        for word in words:
            peer.del_word(word)
        ours = Segmenter(model, forbidden=words).cut
        yield Contest(f"Forbidding {name} words", ours, "jieba", peer.lcut, _few(lines))


def scripts(model: str | None, lines: list[str]) -> Iterator[Contest]:
    rng = random.Random(0)
    prose = re.findall(r"[A-Za-z]+[,.]?", inspect.getsource(argparse))
    emoji = [*map(chr, range(0x1F600, 0x1F640)), "👍🏽", "🇨🇳", "👨‍👩‍👧", "❤️"]
    fillers = {
        "Latin": lambda: " ".join(rng.choices(prose, k=5)),
        "digits": lambda: " ".join(f"{rng.uniform(0, 1e4):.{places}f}" for places in range(5)),
        "emoji": lambda: "".join(rng.choices(emoji, k=25)),
    }
    cut = Segmenter(model).cut
    for name, filler in fillers.items():
        mixed = [
            "".join(f"{line[at : at + 4]}{filler()}，" for at in range(0, len(line), 32))
            for line in lines
        ]
        yield Contest(f"Mostly {name}", cut, "rjieba", rjieba.cut, mixed)
    traditional = list(map(opencc.OpenCC("s2t").convert, lines))
    yield Contest("Traditional", cut, "rjieba", rjieba.cut, traditional)


def jieba_calls(model: str | None, lines: list[str]) -> Iterator[Contest]:
    ours = crfseg.jieba.Tokenizer(model=model)
    rivals: dict[str, tuple[Call, Call]] = {
        "lcut": (ours.lcut, rjieba.cut),
        "cut": (ours.cut, rjieba.cut),
        "lcut(cut_all=True)": (
            lambda text: ours.lcut(text, True),
            lambda text: rjieba.cut_all(text),
        ),
        "lcut_for_search": (ours.lcut_for_search, rjieba.cut_for_search),
        "cut_for_search": (ours.cut_for_search, rjieba.cut_for_search),
        "tokenize": (ours.tokenize, rjieba.tokenize),
        "posseg.lcut": (POSTokenizer(ours).lcut, rjieba.tag),
    }
    for name, (call, peer) in rivals.items():
        if "lcut" not in name:
            call, peer = _iterated(call), _iterated(peer)
        yield Contest(f"`jieba.{name}`", call, "rjieba", peer, lines)


def integrations(model: str | None, lines: list[str]) -> Iterator[Contest]:
    import spacy
    from jieba.analyse import ChineseAnalyzer

    from crfseg.integrations import sklearn, whoosh
    from crfseg.integrations.spacy import blank

    segmenter = Segmenter(model)
    tokenizer = sklearn.Tokenizer(segmenter)
    yield Contest("scikit-learn's tokenizer", tokenizer, "rjieba, filtered", _rjieba_terms, lines)
    analyzers = _iterated(whoosh.Analyzer(segmenter)), _iterated(ChineseAnalyzer())
    yield Contest("Whoosh's analyser", analyzers[0], "jieba's", analyzers[1], _few(lines))
    theirs = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "jieba"}}}).tokenizer
    ours = blank(segmenter).tokenizer
    yield Contest("spaCy's tokenizer", ours, "spaCy's with jieba", theirs, _few(lines))


GROUPS: dict[str, Contests] = {
    group.__name__: group
    for group in (
        calls,
        words,
        columns,
        batches,
        dictionaries,
        forbidden,
        scripts,
        jieba_calls,
        integrations,
    )
}


def _rjieba_terms(text: str) -> list[str]:
    return list(filter(str.isalnum, rjieba.cut(text)))


def _few(lines: list[str]) -> list[str]:
    return thinned(lines, SLOW_SHARE * sum(map(len, lines)))


def _iterated(call: Callable[[str], Any]) -> Call:
    return lambda text: deque(call(text), 0)


def _cell(contest: Contest, texts: list[str], repeats: int) -> str:
    ours, peer = race([contest.ours, contest.peer], texts, repeats)
    return f"{peer / ours:.2f} ({sum(map(len, texts)) / ours / 1e6:.1f})"


def main() -> None:
    options = parser(__doc__, repeats=3)
    options.add_argument("--characters", type=float, default=5e5, help="about so many")
    options.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    args = options.parse_args()
    jieba.setLogLevel(logging.ERROR)
    lines = thinned(held_out_lines(args.text), args.characters)
    print("Times the peer's speed, and in brackets, million characters a second.\n")
    print(f"| Call | Peer | {' | '.join(shapes(lines))} |")
    print("|---|---|--:|--:|--:|")
    for group in args.only:
        for contest in GROUPS[group](args.model, lines):
            cells = (_cell(contest, each, args.repeats) for each in shapes(contest.lines).values())
            print(f"| {contest.name} | {contest.peer_name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
