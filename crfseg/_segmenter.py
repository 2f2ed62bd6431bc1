"""The calls that are made once for each text. On a clause, a Python frame around them shows."""

from typing import Any

import cython
from cython.cimports.crfseg.segmenting.decider import Decider
from cython.cimports.crfseg.text.offsets import add_offsets

from crfseg.support.forks import NO_FORK
from crfseg.text.tokens import Token

# Under its own name, Cython would refuse subclasses such as numpy's.
Text = str

TOKEN = cython.declare(type, Token)


@cython.auto_pickle(False)
@cython.cclass
class BaseSegmenter:
    """The compiled half of `Segmenter`.

    A subclass has `_make_decider` and `_make_tagger`. Each is called on first use, and again once
    its result has been set to None.
    """

    _decider = cython.declare(Decider, visibility="public")
    _tagger = cython.declare(object, visibility="public")

    @property
    def decider(self) -> Decider:
        """The segmenter as it is now, in the form that other kernels call."""
        return self._current()

    @property
    def tagger(self) -> Any:
        """The part-of-speech tagger, which knows the tags of the user words."""
        return self._current_tagger()

    def cut(self, text: Text) -> list[str]:
        """The words, which join to the text. A run of whitespace is a word."""
        return self._current().words(text)

    def tokenize(self, text: Text) -> list[Token]:
        """The words with their offsets."""
        return add_offsets(self._current().words(text), TOKEN)

    def tag(self, text: Text) -> list[tuple[str, str]]:
        """Each word with its part of speech. The words join to the text."""
        decider: Decider = self._current()
        if decider.is_compiled:
            return self._current_tagger().cut_and_tag(text, decider.marker_chain)
        return self._current_tagger().tag(decider.words(text))

    def confidences(self, text: Text) -> list[tuple[Token, float]]:
        """Each word with the probability that it is right. One that a rule decided has 1."""
        return self._current().confidences(text)

    def cut_for_search(self, text: Text) -> list[Token]:
        """The terms for a search index: each word, then the others that start within it.

        Those are its sub-words, the model's rival words, and compounds. Starts never go backwards.
        """
        return self._current().search_terms(text, TOKEN)

    def search_terms(self, text: Text, offsets: bool = False) -> list:  # type: ignore[type-arg]
        """`cut_for_search` as strings, or with `offsets`, as plain tuples."""
        return self._current().search_terms(text, tuple if offsets else str)

    @cython.cfunc
    @cython.final
    @cython.inline
    def _current(self) -> Decider:
        if self._decider is not None:
            return self._decider
        with NO_FORK:
            self._decider = self._decider or self._make_decider()
            return self._decider

    @cython.cfunc
    @cython.final
    def _current_tagger(self) -> object:
        if self._tagger is not None:
            return self._tagger
        with NO_FORK:
            self._tagger = self._tagger or self._make_tagger()
            return self._tagger
