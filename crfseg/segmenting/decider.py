"""From a text to its words, for any kind of model.

A CRF is a marker, so all its stages run inside the kernels. A network scores the text first, and
the same stages then run on its lattices. So they do where a forbidden word must be split.
"""

from collections.abc import Set
from typing import Any

import cython
import numpy as np
from cython.cimports.crfseg.segmenting.search import Search
from cython.cimports.crfseg.segmenting.stages import DecidedText, Stages, undecided
from cython.cimports.crfseg.segmenting.subwords import Subwords
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.marker_chain import GIL_FREE_LENGTH, MarkerChain, check
from cython.cimports.crfseg.text.offsets import add_confidences
from cython.cimports.crfseg.text.slicing import words_of
from cython.cimports.crfseg.text.trie import Trie
from cython.cimports.libc.string import memcpy
from numpy.typing import NDArray

from crfseg.crf.model import CrfModel
from crfseg.lattice import decoding
from crfseg.segmenting.context import WordsInContext
from crfseg.segmenting.corrections import Corrections, LatticeOutsideCorrections, OutsideCorrections
from crfseg.segmenting.settings import SegmenterSettings
from crfseg.support.forks import NO_FORK
from crfseg.text.dictionary import word_set
from crfseg.text.gaps import CUT, Gaps, cuts_between
from crfseg.text.marker import Marker
from crfseg.text.patterns import Patterns
from crfseg.text.rules import Rules, Whitespace
from crfseg.text.word_markers import HardWords, SoftWords


@cython.final
@cython.cclass
class Decider:
    """A segmenter's settings in compiled form, which decide the gaps of a text.

    `marker_chain` runs all the `stages`, and is None for a model that is no marker. Where
    `is_compiled`, its gaps are final, since no word is forbidden.
    """

    def __init__(
        self,
        settings: SegmenterSettings,
        user_words: Trie | None,
        soft_words: Trie | None,
        corrected: Trie | None,
        forbidden: Set[str],
    ) -> None:
        """The sets hold the settings' words. They outlive an edit, which makes a new decider."""
        self.settings, self.stored, self.forbidden = settings, settings.stored, forbidden
        self.dictionaries = tuple(filter(None, [user_words, soft_words]))
        # Without the rules, whitespace is still a boundary.
        constraints = [Rules() if settings.rules else Whitespace()]
        patterns = corrections = in_context = None
        if settings.patterns:
            constraints.append(patterns := Patterns(settings.patterns))
        if corrected:
            guards = [Rules(), patterns] if patterns else [Rules()]
            corrections = Corrections(corrected, settings.corrections, self.stored.model, guards)
            constraints.append(corrections)
        if soft_words:
            constraints.append(SoftWords(soft_words))
        if user_words:
            guard = None if settings.rules else Rules()  # they respect its spans all the same
            hard = HardWords(user_words, guard, settings.strict)
            in_context = None if settings.strict else WordsInContext(user_words, guard)
            if corrections:
                hard = OutsideCorrections(hard, corrections)
                in_context = in_context and LatticeOutsideCorrections(in_context, corrections)
            constraints.append(hard)
        model = self.stored.model.decoder if isinstance(self.stored.model, CrfModel) else None
        if settings.rerank:
            model = self.stored.reranking_marker
        compounds = None if settings.granularity == "fine" else _compounds(settings, forbidden)
        self.stages = Stages(
            constraints, model, in_context, compounds, user_words, patterns, corrections
        )
        self.marker_chain = MarkerChain([self.stages]) if model else None
        self.made_search = self.known_words = None
        self.is_compiled = bool(model) and not self.forbidden

    def words(self, text: object) -> list:  # type: ignore[type-arg]
        if self.marker_chain is not None:
            words: list[str] = self.marker_chain.cut(text)
            if self.is_compiled or self.forbidden.isdisjoint(words):
                return words
        return self.decide(text, False, False).words()

    def words_of_many(self, texts: list[object]) -> list[list[str]]:
        if self.marker_chain is None:
            return self._words_by_lattice(texts)
        results: list[list[str]] = self.marker_chain.cut_many(texts)
        for place, words in enumerate(results if self.forbidden else ()):
            if not self.forbidden.isdisjoint(words):
                results[place] = self.decide(texts[place], False, False).words()
        return results

    def gaps(self, text: object) -> Gaps:
        if self.marker_chain is not None and not self.forbidden:
            return self.marker_chain.gaps(text)
        decided: DecidedText = self.decide(text, False, False)
        return _gaps_of(decided, decided.gaps)

    def reranked_gaps(self, text: object) -> Gaps:
        """The reranker's fine words, before any forbidden one is split."""
        decided: DecidedText = undecided(text, False, False)
        check(_run(self.stages, decided))
        return _gaps_of(decided, decided.fine)

    def gaps_and_factors(self, text: object) -> tuple[Gaps, NDArray[np.float32]]:
        """`gaps`, and for each character a factor. Their product over a word is its confidence."""
        decided: DecidedText = self.decide(text, False, True)
        return _gaps_of(decided, decided.gaps), _factors_of(decided)

    def confidences(self, text: object) -> list:  # type: ignore[type-arg]
        decided: DecidedText = self.decide(text, False, True)
        return add_confidences(decided.words(), decided.factors)

    def search_terms(self, text: object, token_type: type) -> list:  # type: ignore[type-arg]
        """The terms for a search index, as `Search.terms` gives them."""
        search: Search = self.search()
        with_odds: cython.bint = search.reranks or search.compounds is not None
        decided: DecidedText = self.decide(text, with_odds, False)
        queries = None
        if self.marker_chain is None:
            words = {*decided.words(), *words_of(text, decided.chars, decided.length, decided.fine)}
            queries = {
                "".join(pieces): (cuts_between(pieces) * np.int8(CUT)).tobytes()
                for pieces in self._words_by_lattice([word for word in words if len(word) > 1])
            }
        return search.terms(decided, token_type, queries)

    def all_words(self, text: object) -> list[str]:
        """Every known word, as `Subwords.overlapping` gives them."""
        spans: DecidedText = undecided(text, False, False)
        length: Size = spans.length
        self.stages.constrainer.mark(spans.chars, cython.address(length), 1, length, spans.gaps)
        if self.known_words is None:
            with NO_FORK:
                self.known_words = Subwords([self.stored.vocabulary, *self.dictionaries])
        return self.known_words.overlapping(spans, self.forbidden)

    def search(self):  # type: ignore[no-untyped-def]
        if self.made_search is None:
            with NO_FORK:
                if self.settings.granularity == "jieba":  # real words only
                    listed, compounds = _jieba_lists()[1].marker(), None
                    subwords = Subwords([word_set([]), *self.dictionaries], listed)
                else:
                    subwords = Subwords([self.stored.vocabulary, *self.dictionaries])
                    compounds = _compounds(self.settings, self.forbidden)
                self.made_search = Search(
                    subwords, compounds, self.forbidden, self.marker_chain, self.settings.rerank
                )
        return self.made_search

    def decide(self, text, with_odds, with_factors):  # type: ignore[no-untyped-def]
        decided: DecidedText = undecided(text, with_odds, with_factors)
        if self.marker_chain is not None:
            failed: cython.int
            if decided.length < GIL_FREE_LENGTH:
                failed = _run(self.stages, decided)
            else:
                with cython.nogil:
                    failed = _run(self.stages, decided)
            check(failed)
            if self.is_compiled or self.forbidden.isdisjoint(decided.words()):
                return decided
        self.finish(decided, decoding.read(self.stored.model, [text], self.stages.constrainer)[0])
        return decided

    def finish(self, decided, scored):  # type: ignore[no-untyped-def]
        """The stages from the model on, for a text that it has scored."""
        if decided.odds:
            _copy(decided.odds, scored.odds())
        if self.stages.in_context is not None:
            scored.apply(self.stages.in_context)
        if self.settings.rerank:
            reranked = _gaps_of(decided, decided.fine)
            scored.follow(reranked)
        gaps = scored.decide(self.forbidden)
        if decided.factors:
            factors = scored.word_factors(gaps)
            if self.settings.rerank:
                factors = np.where(
                    decoding.in_new_words(gaps, reranked), factors, _factors_of(decided)
                )
            _copy(decided.factors, factors)
        _copy(decided.fine, gaps)
        return check(_coarsen(self.stages, decided))

    def _words_by_lattice(self, texts: list[Any]) -> list[list[str]]:
        results = []
        for scored in decoding.read(self.stored.model, texts, self.stages.constrainer):
            decided: DecidedText = undecided(scored.text, False, False)
            self.finish(decided, scored)
            results.append(decided.words())
        return results


def _compounds(settings: SegmenterSettings, forbidden: Set[str]) -> Marker:
    from crfseg.segmenting.compound_list import compounds  # fine words never pay for it

    if settings.granularity == "jieba":
        return _jieba_lists()[0].marker(forbidden)
    return compounds(forbidden)


def _jieba_lists() -> tuple[Any, Any]:
    from crfseg.segmenting.jieba_words import jieba_lists

    return jieba_lists()


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _run(stages: Stages, text: DecidedText) -> cython.int:
    if stages.decide(text.chars, text.length, text.fine, text.odds, text.factors):
        return -1
    return _coarsen(stages, text)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _coarsen(stages: Stages, text: DecidedText) -> cython.int:
    memcpy(text.gaps, text.fine, text.length + 1)
    return stages.coarsen(text.chars, text.length, text.gaps)


@cython.cfunc
def _gaps_of(decided: DecidedText, gaps: cython.p_schar) -> Gaps:
    copy: bytearray = cython.cast(cython.p_char, gaps)[: decided.length + 1]
    return np.frombuffer(copy, np.int8)


@cython.cfunc
def _factors_of(decided: DecidedText) -> NDArray[np.float32]:
    copy: bytearray = cython.cast(cython.p_char, decided.factors)[: 4 * decided.length]
    return np.frombuffer(copy, np.float32)


@cython.cfunc
def _copy(target: cython.p_void, array: object) -> None:
    content: bytes = array.tobytes()
    memcpy(target, cython.cast(cython.p_char, content), len(content))
