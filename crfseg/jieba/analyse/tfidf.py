"""jieba's `TFIDF`."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crfseg.corpus.files import read_lines
from crfseg.errors import CrfsegError
from crfseg.jieba._cutting import Text
from crfseg.jieba.analyse.extractor import KeywordExtractor, cut_by, shaped
from crfseg.jieba.refusals import refuse
from crfseg.keywords.frequencies import Idf, shipped_idf
from crfseg.keywords.single_words import tfidf
from crfseg.support.paths import StrPath
from crfseg.text.dictionary import by_plain_form

_IDF_LINE = re.compile(r"(.*[^\s,])[\s,]+([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)")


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
        """The IDF of a word which the table lacks."""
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
        if not (allowed := frozenset(allowPOS or ())):
            return shaped(rank(cut_by(self.tokenizer, sentence)), withWeight)
        pairs = [each for each in cut_by(self.postokenizer, sentence) if each.flag in allowed]
        return shaped(rank([each.word for each in pairs]), withWeight, pairs if withFlag else ())


def __getattr__(name: str) -> str:
    """`DEFAULT_IDF` is the path of the bundled table as text, which is written only if wanted."""
    return (
        str(Path(_idf_folder().name, "idf.txt"))
        if name == "DEFAULT_IDF"
        else refuse(__name__, name)
    )


@cache
def _idf_folder() -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="crfseg-")
    lines = (f"{word} {idf:.4f}\n" for word, idf in shipped_idf().values.items() if " " not in word)
    Path(folder.name, "idf.txt").write_text("".join(lines), "utf-8")
    return folder


def _read_idf(path: StrPath) -> Idf:
    """A file's IDFs, as they are. A word that is in every document may have a negative one."""
    values = {}
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if entry := _IDF_LINE.fullmatch(line):
            values[entry[1]] = float(entry[2])
        elif line:
            raise CrfsegError(f"{path}, line {number}: expected a word and its IDF")
    if not values:
        raise CrfsegError(f"{path}: expected a word and its IDF on each line")
    return Idf(by_plain_form(values) | values, Idf.of(values).unknown)
