"""Each call that `interfaces.py` times, with its peer. A new call is one more row of CONTESTS.

Run as a script, this is the process that times one row. Any release of crfseg may run it, so a
call is only made, and its modules imported, once its row is asked for.
"""

import argparse
import inspect
import pickle
import random
import re
import sys
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import rjieba
from timing import Batch, Call, speed

import crfseg
from crfseg import Segmenter

JIEBA_DICTIONARY = Path(find_spec("jieba").origin).with_name("dict.txt")
# For a call or a peer that is written in Python, this share of the text is enough.
SLOW = 0.1
EMOJI = [*map(chr, range(0x1F600, 0x1F640)), "👍🏽", "🇨🇳", "👨‍👩‍👧", "❤️"]


class Contest(NamedTuple):
    ours: Callable[[str | None], Call | Batch]  # makes the call for a model
    peer: str = "`cut`"  # a key of PEERS
    share: float = 1
    rewritten: Callable[[list[str]], Iterable[str]] = list  # the lines as this row wants them


def iterated(call: Callable[[str], Any]) -> Call:
    return lambda text: deque(call(text), 0)


def jieba_words(step: int) -> list[str]:
    return [line.split()[0] for line in JIEBA_DICTIONARY.read_text("utf-8").splitlines()[::step]]


def corrections() -> list[str]:
    return [f"{word[:2]} {word[2:]}" for word in jieba_words(90) if len(word) == 4]


def compatible(model: str | None) -> Any:
    return import_module("crfseg.jieba").Tokenizer(model=model)


def full_mode(model: str | None) -> Call:
    lcut = compatible(model).lcut
    return lambda text: lcut(text, True)


def posseg(model: str | None) -> Any:
    return import_module("crfseg.jieba.posseg").POSTokenizer(compatible(model))


def analyzer(model: str | None) -> Any:
    return import_module("crfseg.search").Analyzer(Segmenter(model))


def integration(name: str) -> Any:
    return import_module(f"crfseg.integrations.{name}")


def batch(model: str | None, threads: int) -> Batch:
    call = partial(Segmenter(model).cut_batch, threads=threads)
    return Batch(call, list, time.process_time if threads == 1 else time.perf_counter)


def column(model: str | None, prepare: Call, threads: int = 1) -> Batch:
    call = partial(integration("arrow").cut, segmenter=Segmenter(model), threads=threads)
    return Batch(call, prepare, time.process_time if threads == 1 else time.perf_counter)


def quiet_jieba() -> Any:
    with warnings.catch_warnings(action="ignore"):
        import jieba.analyse
    jieba.setLogLevel("ERROR")
    return jieba


def spacy_with_jieba() -> Call:
    quiet_jieba()
    config = {"nlp": {"tokenizer": {"segmenter": "jieba"}}}
    return import_module("spacy").blank("zh", config=config).tokenizer


def recipe_over_rjieba() -> Call:
    """The analyser's terms as one would write them in Python."""
    from crfseg.text.folding import variant_folding

    folds, runs = dict(variant_folding().pairs.tolist()), re.compile(r"[^\W_]+").findall
    units_of = re.compile(r"[a-z]+|\d+|.").findall

    def terms(text: str) -> list[str]:
        text = text.translate(folds)
        found = list(filter(str.isalnum, rjieba.cut(text)))
        for units in map(units_of, runs(text)):
            found += units
            found += map(str.__add__, units, units[1:])
        return found

    return terms


def mostly(filler: Callable[[], str], lines: list[str]) -> Iterable[str]:
    for line in lines:
        yield "".join(f"{line[at : at + 4]}{filler()}，" for at in range(0, len(line), 32))


def mostly_latin(lines: list[str]) -> Iterable[str]:
    prose = re.findall(r"[A-Za-z]+[,.]?", inspect.getsource(argparse))
    return mostly(lambda: " ".join(random.choices(prose, k=5)), lines)


def mostly_digits(lines: list[str]) -> Iterable[str]:
    return mostly(lambda: " ".join(f"{random.uniform(0, 1e4):.{n}f}" for n in range(5)), lines)


def mostly_emoji(lines: list[str]) -> Iterable[str]:
    return mostly(lambda: "".join(random.choices(EMOJI, k=25)), lines)


def traditional(lines: list[str]) -> Iterable[str]:
    return map(import_module("opencc").OpenCC("s2t").convert, lines)


# rjieba's, unless they say otherwise.
PEERS: dict[str, Callable[[], Call | Batch]] = {
    "`cut`": lambda: rjieba.cut,
    "`cut`, kept": lambda: Batch(lambda texts: list(map(rjieba.cut, texts))),
    "`cut`, filtered": lambda: lambda text: list(filter(str.isalnum, rjieba.cut(text))),
    "`cut`, counted": lambda: Batch(lambda it: Counter(chain.from_iterable(map(rjieba.cut, it)))),
    "`cut`, with n-grams in Python": recipe_over_rjieba,
    "`cut_all`": lambda: lambda text: rjieba.cut_all(text),
    "`cut_for_search`": lambda: rjieba.cut_for_search,
    "`tokenize`": lambda: rjieba.tokenize,
    "`tokenize` for search": lambda: lambda text: rjieba.tokenize(text, "search"),
    "`tag`": lambda: rjieba.tag,
    "jieba's `extract_tags`": lambda: quiet_jieba().analyse.extract_tags,
    "jieba's analyser": lambda: iterated(quiet_jieba().analyse.ChineseAnalyzer()),
    "spaCy's with jieba": spacy_with_jieba,
}

CONTESTS: dict[str, Contest] = {
    "`cut`": Contest(lambda m: Segmenter(m).cut),
    "`cut`, reranked": Contest(lambda m: Segmenter(m, rerank=True).cut),
    "`cut`, coarse": Contest(lambda m: Segmenter(m, granularity="coarse").cut),
    "`tokenize`": Contest(lambda m: Segmenter(m).tokenize, "`tokenize`"),
    "`confidences`": Contest(lambda m: Segmenter(m).confidences, "`tokenize`"),
    "`terms`": Contest(lambda m: Segmenter(m).terms, "`cut`, filtered"),
    "`count`": Contest(lambda m: Batch(partial(crfseg.count, segmenter=m)), "`cut`, counted"),
    "`search_terms`": Contest(lambda m: Segmenter(m).search_terms, "`cut_for_search`"),
    "`cut_for_search`": Contest(lambda m: Segmenter(m).cut_for_search, "`tokenize` for search"),
    "`tag`": Contest(lambda m: Segmenter(m).tag, "`tag`"),
    "`tag`, coarse": Contest(lambda m: Segmenter(m, granularity="coarse").tag, "`tag`"),
    "`entities`": Contest(lambda m: Segmenter(m).entities, "`tag`"),
    "`extract_keywords`": Contest(
        lambda m: partial(crfseg.extract_keywords, segmenter=Segmenter(m)),
        "jieba's `extract_tags`",
        SLOW,
    ),
    "`Analyzer`": Contest(analyzer, "`cut_for_search`"),
    "`Analyzer`, beside its recipe": Contest(analyzer, "`cut`, with n-grams in Python", SLOW),
    "`Analyzer.tokens`": Contest(lambda m: analyzer(m).tokens, "`tokenize` for search"),
    "1,000 user words": Contest(lambda m: Segmenter(m, jieba_words(350)).cut),
    "jieba's dictionary as user words": Contest(lambda m: Segmenter(m, (), JIEBA_DICTIONARY).cut),
    "jieba's dictionary as soft words": Contest(
        lambda m: Segmenter(m, soft_dict=JIEBA_DICTIONARY).cut
    ),
    "1,000 corrections": Contest(lambda m: Segmenter(m, corrections=corrections()).cut),
    "100 forbidden words": Contest(lambda m: Segmenter(m, forbidden=jieba_words(3500)).cut),
    "A pattern": Contest(lambda m: Segmenter(m, patterns=[r"《[^》]+》"]).cut),
    "Traditional text": Contest(lambda m: Segmenter(m).cut, rewritten=traditional),
    "Mostly Latin": Contest(lambda m: Segmenter(m).cut, rewritten=mostly_latin),
    "Mostly digits": Contest(lambda m: Segmenter(m).cut, rewritten=mostly_digits),
    "Mostly emoji": Contest(lambda m: Segmenter(m).cut, rewritten=mostly_emoji),
    "`cut_batch`": Contest(lambda m: batch(m, 1), "`cut`, kept"),
    "`cut_batch`, two threads": Contest(lambda m: batch(m, 2), "`cut`, kept"),
    "An Arrow column": Contest(lambda m: column(m, import_module("pyarrow").array)),
    "An Arrow column, two threads": Contest(lambda m: column(m, import_module("pyarrow").array, 2)),
    "A pandas column": Contest(lambda m: column(m, import_module("pandas").Series), "`cut`, kept"),
    "`jieba.lcut`": Contest(lambda m: compatible(m).lcut),
    "`jieba.lcut`, full mode": Contest(full_mode, "`cut_all`"),
    "`jieba.lcut_for_search`": Contest(lambda m: compatible(m).lcut_for_search, "`cut_for_search`"),
    "`jieba.tokenize`": Contest(lambda m: iterated(compatible(m).tokenize), "`tokenize`"),
    "`jieba.posseg.lcut`": Contest(lambda m: posseg(m).lcut, "`tag`"),
    "`jieba.analyse.extract_tags`": Contest(
        lambda _: import_module("crfseg.jieba.analyse").extract_tags, "jieba's `extract_tags`", SLOW
    ),
    "scikit-learn's tokenizer": Contest(
        lambda m: integration("sklearn").Tokenizer(Segmenter(m)), "`cut`, filtered"
    ),
    "Whoosh's analyser": Contest(
        lambda m: iterated(integration("whoosh").Analyzer(Segmenter(m))), "jieba's analyser", SLOW
    ),
    "spaCy's tokenizer": Contest(
        lambda m: integration("spacy").blank(Segmenter(m)).tokenizer, "spaCy's with jieba", SLOW
    ),
}


def serve(name: str, model: str | None = None) -> None:
    """Answer each request on standard input with the speed of crfseg's call, or of the peer's."""
    calls = {"ours": CONTESTS[name].ours(model)}
    while sys.stdin.buffer.peek():
        side, texts = pickle.load(sys.stdin.buffer)
        if side not in calls:
            calls[side] = PEERS[CONTESTS[name].peer]()
        print(speed(calls[side], texts), flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
