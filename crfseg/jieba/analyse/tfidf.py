"""jieba's `TFIDF`."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from crfseg.corpus.wordlists import read_word_lists
from crfseg.errors import CrfsegError
from crfseg.jieba._cutting import Text
from crfseg.jieba.analyse.extractor import KeywordExtractor
from crfseg.keywords.frequencies import Idf, shipped_idf
from crfseg.keywords.single_words import tfidf
from crfseg.support.paths import StrPath
from crfseg.text.dictionary import by_plain_form

# The bundled table is not a text file.
DEFAULT_IDF = None


class IDFLoader:
    """A table of inverse document frequencies: the file at `idf_path`, or the bundled one."""

    def __init__(self, idf_path: StrPath | None = None) -> None:
        self.set_new_path(idf_path)

    def set_new_path(self, new_idf_path: StrPath | None) -> None:
        """Use the file at `new_idf_path`, which has a word and its IDF on each line."""
        self._idf = _read_idf(new_idf_path) if new_idf_path else None
        self.path = new_idf_path

    def get_idf(self) -> tuple[dict[str, float], float]:
        """A copy of each word's IDF, and the median, which other words take."""
        idf = self._idf or shipped_idf()
        return dict(idf.values), idf.unknown


class TFIDF(KeywordExtractor):
    """A ranking by TF-IDF. `idf_path` is a table in place of the bundled one."""

    def __init__(self, idf_path: StrPath | None = None) -> None:
        super().__init__()
        self.idf_loader = IDFLoader(idf_path)

    @cached_property
    def idf_freq(self) -> dict[str, float]:
        """Each word's inverse document frequency. It may be changed."""
        return self.idf_loader.get_idf()[0]

    @cached_property
    def median_idf(self) -> float:
        """That of a word which the table lacks."""
        return self.idf_loader.get_idf()[1]

    def set_idf_path(self, idf_path: StrPath) -> None:
        """Use the file at `idf_path`, which has a word and its IDF on each line."""
        self.idf_loader.set_new_path(idf_path)
        self.idf_freq, self.median_idf = self.idf_loader.get_idf()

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
        idf = Idf(self.idf_freq, self.median_idf)
        rank = partial(tfidf, top=topK or None, idf=idf, stop_words=self._filter())
        return self._extract(rank, sentence, withWeight, allowPOS, withFlag)


def _read_idf(path: StrPath) -> Idf:
    entries = read_word_lists(path)
    if not entries.counts:
        raise CrfsegError(f"{path}: expected a word and its IDF on each line")
    return Idf.of(by_plain_form(dict.fromkeys(entries.forbidden, 0.0) | entries.counts))
