"""jieba's `TFIDF`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from crfseg.corpus.wordlists import read_word_lists
from crfseg.errors import CrfsegError
from crfseg.jieba._cutting import Text
from crfseg.jieba.analyse.extractor import KeywordExtractor
from crfseg.keywords.frequencies import Idf, shipped_idf
from crfseg.keywords.single_words import tfidf
from crfseg.support.paths import StrPath
from crfseg.text.dictionary import by_plain_form


class TFIDF(KeywordExtractor):
    """A ranking by TF-IDF. `idf_path` is a table in place of the bundled one."""

    def __init__(self, idf_path: StrPath | None = None) -> None:
        super().__init__()
        self._idf: Idf | None = None
        if idf_path:
            self.set_idf_path(idf_path)

    @property
    def idf_freq(self) -> dict[str, float]:
        """Each word's inverse document frequency."""
        return (self._idf or shipped_idf()).values

    @property
    def median_idf(self) -> float:
        """That of a word which the table lacks."""
        return (self._idf or shipped_idf()).unknown

    def set_idf_path(self, idf_path: StrPath) -> None:
        """Use the file at `idf_path`, which has a word and its IDF on each line."""
        entries = read_word_lists(idf_path)
        if not entries.counts:
            raise CrfsegError(f"{idf_path}: expected a word and its IDF on each line")
        self._idf = Idf.of(by_plain_form(dict.fromkeys(entries.forbidden, 0.0) | entries.counts))

    def extract_tags(
        self,
        sentence: Text,
        topK: int | None = 20,
        withWeight: object = False,
        allowPOS: Iterable[str] = (),
        withFlag: object = False,
    ) -> list[Any]:
        """The `topK` best words of `sentence`, or all for None.

        `withWeight` gives each with its weight. `allowPOS` keeps the words of these tags alone, and
        with it `withFlag` gives each as a `pair`.
        """
        rank = partial(tfidf, top=topK or None, idf=self._idf, stop_words=self._filter())
        return self._extract(rank, sentence, withWeight, allowPOS, withFlag)
