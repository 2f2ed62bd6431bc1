"""jieba's tokenizer for Whoosh. It is a module of its own, since Whoosh is optional."""

from collections.abc import Iterable

from crfseg import jieba
from crfseg.integrations.whoosh import Analyzer
from crfseg.segmenter import Segmenter
from crfseg.segmenting.stop_words import term_filter


class ChineseTokenizer(Analyzer):
    """An analyser that has the words of `jieba.add_word` also once it is stored with an index."""

    # An index that jieba made holds this class with no attributes.
    stop_words: frozenset[str] = frozenset()

    def __init__(self, stop_words: Iterable[str] = ()) -> None:
        self.stop_words = term_filter(frozenset(stop_words)).stop_words
        self.by_character = True

    @property
    def segmenter(self) -> Segmenter:  # type: ignore[override]
        return jieba.dt.segmenter
