"""jieba's tokenizer for Whoosh. It is a module of its own, since Whoosh is optional."""

from collections.abc import Iterable
from functools import lru_cache

from crfseg import jieba
from crfseg.editable import EditableSegmenter
from crfseg.integrations.whoosh import Analyzer
from crfseg.segmenter import Segmenter
from crfseg.segmenting.settings import Granularity
from crfseg.segmenting.stop_words import term_filter


class ChineseTokenizer(Analyzer):
    """An analyser that has the words of `jieba.add_word` also once it is stored with an index."""

    # An index that jieba made holds this class with no attributes.
    stop_words: frozenset[str] = frozenset()
    # One that 0.2.0 made lacks this alone.
    granularity: Granularity | None = None

    def __init__(self, stop_words: Iterable[str] = ()) -> None:
        self.stop_words = term_filter(frozenset(stop_words)).stop_words
        self.by_character = True
        self.granularity = jieba.dt.segmenter.granularity

    @property
    def segmenter(self) -> Segmenter:  # type: ignore[override]
        shared = jieba.dt.segmenter
        granularity = self.granularity or shared.granularity
        if self.by_character and not self.granularity and granularity == "jieba":
            granularity = "coarse"  # the default of 0.2.0
        return _at_granularity(shared, granularity, shared.decider)


@lru_cache(4)
def _at_granularity(
    shared: EditableSegmenter, granularity: Granularity, _decider: object
) -> Segmenter:
    """The segmenter at this granularity. An edit brings a new decider, and so a new result."""
    return shared.with_granularity(granularity)
