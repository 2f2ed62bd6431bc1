"""The calls that are made once for each text. On a clause, Python's frames around them show."""

from collections.abc import Iterator

import cython
from cython.cimports.crfseg.segmenting.decider import Decider
from cython.cimports.crfseg.text.offsets import add_offsets

from crfseg.errors import CrfsegError
from crfseg.jieba._pairs import jieba_pairs, pair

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
        """The words of `sentence`; or with `cut_all`, every known word, overlapping or not."""
        return self._words(sentence, cut_all)

    def cut(
        self,
        sentence: Text,
        cut_all: object = False,
        HMM: object = True,
        use_paddle: object = False,
    ) -> Iterator[str]:
        """`lcut`, as an iterator."""
        return iter(self._words(sentence, cut_all))

    def lcut_for_search(self, sentence: Text, HMM: object = True) -> list[str]:
        """The terms of `sentence` for a search index."""
        return self._search(sentence, str)

    def cut_for_search(self, sentence: Text, HMM: object = True) -> Iterator[str]:
        """`lcut_for_search`, as an iterator."""
        return iter(self._search(sentence, str))

    def tokenize(
        self, unicode_sentence: Text, mode: object = "default", HMM: object = True
    ) -> Iterator[Triple]:
        """Each word with its start and end; or in the `mode` "search", each search term."""
        if not isinstance(unicode_sentence, str):
            raise ValueError("tokenize takes a str, since its offsets count characters")
        if mode == "default":
            return iter(add_offsets(self._words(unicode_sentence, False), tuple))
        return iter(self._search(unicode_sentence, tuple))

    @cython.cfunc
    @cython.final
    def _words(self, sentence: Text, overlapping: cython.bint) -> list[str]:
        text = decoded(sentence)
        return self._decider().all_words(text) if overlapping else self._decider().words(text)

    @cython.cfunc
    @cython.final
    def _search(self, sentence: Text, token_type: type) -> list:  # type: ignore[type-arg]
        return self._decider().search_terms(decoded(sentence), token_type)

    @cython.cfunc
    @cython.final
    def _decider(self) -> Decider:
        return self._loaded().decider

    @cython.cfunc
    @cython.final
    def _loaded(self) -> object:
        return self._segmenter if self._segmenter is not None else self._load()


def tagged_pairs(tokenizer: Cutting, sentence: Text) -> list[pair]:
    """Each word of `sentence` with jieba's name for its tag."""
    segmenter = tokenizer._loaded()
    return jieba_pairs(segmenter.tag(decoded(sentence)), segmenter.user_tags)


@cython.ccall
def decoded(text: Text) -> Str:
    """`text` as a str. Bytes must be UTF-8."""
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
