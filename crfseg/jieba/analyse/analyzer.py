"""jieba's analyser for Whoosh."""

from collections.abc import Callable, Iterable
from typing import Any

from crfseg import jieba
from crfseg.support.extras import require

_CHINESE_STOP_WORDS = ("的", "了", "和")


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
    from crfseg.integrations.whoosh import Analyzer

    stop_words = [*analysis.STOP_WORDS, *_CHINESE_STOP_WORDS] if stoplist is None else stoplist
    stems = analysis.StemFilter(**{"stemfn": stemfn} if stemfn else {}, cachesize=cachesize)
    sizes = analysis.StopFilter(stoplist=(), minsize=minsize, renumber=False)
    return Analyzer(jieba.dt.segmenter, frozenset(stop_words)) | sizes | stems
