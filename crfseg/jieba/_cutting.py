"""The calls that are made once for each text. On a clause, Python's frames around them show."""

from collections.abc import Iterator

import cython
from cython.cimports.crfseg.text.offsets import add_offsets

from crfseg.errors import CrfsegError

Text = str | bytes
# Under its own name, Cython would refuse subclasses such as numpy's.
Str = str
Triple = tuple[str, int, int]


@cython.auto_pickle(False)
@cython.cclass
class Cutting:
    """The compiled half of `Tokenizer`, under the name that stored pickles hold.

    A subclass has `_load`, which sets `_segmenter` and returns it.
    """

    _segmenter = cython.declare(object, visibility="public")

    def lcut(
        self,
        sentence: Text,
        cut_all: object = False,
        HMM: object = True,
        use_paddle: object = False,
    ) -> list[str]:
        return self._words(sentence, cut_all)

    def cut(
        self,
        sentence: Text,
        cut_all: object = False,
        HMM: object = True,
        use_paddle: object = False,
    ) -> Iterator[str]:
        return iter(self._words(sentence, cut_all))

    def lcut_for_search(self, sentence: Text, HMM: object = True) -> list[str]:
        return self._search(sentence, False)

    def cut_for_search(self, sentence: Text, HMM: object = True) -> Iterator[str]:
        return iter(self._search(sentence, False))

    def tokenize(
        self, unicode_sentence: Text, mode: object = "default", HMM: object = True
    ) -> Iterator[Triple]:
        if not isinstance(unicode_sentence, str):
            raise ValueError("tokenize takes a str, since its offsets count characters")
        if mode == "default":
            return iter(add_offsets(self._words(unicode_sentence, False), tuple))
        return iter(self._search(unicode_sentence, True))

    @cython.cfunc
    @cython.final
    def _words(self, sentence: Text, overlapping: cython.bint) -> list[str]:
        segmenter = self._segmenter or self._load()
        text = decoded(sentence)
        return segmenter.all_words(text) if overlapping else segmenter.cut(text)

    @cython.cfunc
    @cython.final
    def _search(self, sentence: Text, offsets: object) -> list:  # type: ignore[type-arg]
        segmenter = self._segmenter or self._load()
        return segmenter.search_terms(decoded(sentence), offsets)


@cython.ccall
def decoded(text: Text) -> Str:
    if isinstance(text, str):
        return text
    if not isinstance(text, bytes):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    try:
        return bytes.decode(text)
    except UnicodeDecodeError as error:
        raise CrfsegError(
            f"{text[:20]!r} is not UTF-8: decode it first, or give a file by its path"
        ) from error
