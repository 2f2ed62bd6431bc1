"""The calls that are made once for each text. On a clause, Python's frames around them show."""

import cython
from cython.cimports.crfseg.segmenting.decider import Decider

from crfseg.errors import CrfsegError
from crfseg.jieba._pairs import jieba_pairs, pair

Text = str | bytes
# Under its own name, Cython would refuse subclasses such as numpy's.
Str = str


@cython.auto_pickle(False)
@cython.cclass
class BaseTokenizer:
    """The compiled half of `Tokenizer`.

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
        text = decoded(sentence)
        return self._decider().all_words(text) if cut_all else self._decider().words(text)

    def lcut_for_search(self, sentence: Text, HMM: object = True) -> list[str]:
        """The terms of `sentence` for a search index."""
        return self._decider().search_terms(decoded(sentence), str)

    @cython.cfunc
    @cython.final
    def _decider(self) -> Decider:
        return self._loaded().decider

    @cython.cfunc
    @cython.final
    def _loaded(self) -> object:
        return self._segmenter if self._segmenter is not None else self._load()


Cutting = BaseTokenizer  # the name that the first two releases' pickles hold


def tagged_pairs(tokenizer: BaseTokenizer, sentence: Text) -> list[pair]:
    """Each word of `sentence` with jieba's name for its tag."""
    segmenter = tokenizer._loaded()
    text = decoded(sentence)
    tagged = segmenter.tag_after_edit(text) if segmenter._tagger is None else segmenter.tag(text)
    return jieba_pairs(tagged, segmenter.user_tags)


@cython.ccall
def decoded(text: Text) -> Str:
    """The text as a str. Bytes must be UTF-8."""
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
