"""The calls that are made once for each text. On a clause, a Python frame around them shows."""

import cython
from cython.cimports.crfseg.text.cutter import Cutter
from cython.cimports.crfseg.text.offsets import add_offsets

from crfseg.text.tokens import Token

# Under its own name, Cython would refuse subclasses such as numpy's.
Text = str


@cython.auto_pickle(False)
@cython.cclass
class BaseSegmenter:
    """The compiled half of `Segmenter`.

    A subclass sets `_cutter` if its model is a marker, and has a general path for the rest.
    """

    _cutter = cython.declare(Cutter, visibility="public")
    _forbidden = cython.declare(set, visibility="public")

    def cut(self, text: Text) -> list[str]:
        """The words, which join to the text. A run of whitespace is a word."""
        return self._words(text)

    def tokenize(self, text: Text) -> list[Token]:
        """The words with their offsets."""
        return add_offsets(self._words(text), Token)

    def cut_for_search(self, text: Text) -> list[Token]:
        """Each word, then the words inside it, with starts that never go backwards."""
        return self._subwords.expand(self._words(text), Token)

    @cython.cfunc
    @cython.final
    def _words(self, text: Text) -> list[str]:
        cutter: Cutter = self._cutter  # kept alive, should another thread replace it
        if cutter is not None:
            words: list[str] = cutter.cut(text)
            if not self._forbidden or self._forbidden.isdisjoint(words):
                return words
        return self._cut_by_lattice([text])[0]
