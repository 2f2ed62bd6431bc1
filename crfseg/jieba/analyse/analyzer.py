"""jieba's analyser for Whoosh."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from crfseg.jieba.refusals import refuse
from crfseg.support.extras import require


def ChineseAnalyzer(
    stoplist: Iterable[str] | None = None,
    minsize: int = 1,
    stemfn: Callable[[str], str] | None = None,
    cachesize: int = 50000,
) -> Any:
    """An analyser with the words that `jieba.add_word` adds.

    Args:
        stoplist: Words to leave out. By default Whoosh's English ones, and 的, 了 and 和.
        minsize: The fewest characters that a term has.
        stemfn: Gives a word's stem. By default Porter's.
        cachesize: How many stems to remember.
    """
    analysis = require("whoosh.analysis", "whoosh")
    from crfseg.jieba.analyse._whoosh import ChineseTokenizer

    stems = analysis.StemFilter(**{"stemfn": stemfn} if stemfn else {}, cachesize=cachesize)
    sizes = analysis.StopFilter(stoplist=(), minsize=minsize, renumber=False)
    return ChineseTokenizer(_stop_words() if stoplist is None else stoplist) | sizes | stems


def _stop_words() -> frozenset[str]:
    return frozenset({*require("whoosh.analysis", "whoosh").STOP_WORDS, "的", "了", "和"})


def __getattr__(name: str) -> Any:
    """The two names that need Whoosh."""
    if name == "ChineseTokenizer":
        return import_module(f"{__package__}._whoosh").ChineseTokenizer
    return _stop_words() if name == "STOP_WORDS" else refuse(__name__, name)
