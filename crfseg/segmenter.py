"""The segmenter: rules and dictionaries constrain the gaps, and a model decides the rest."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg import decoding
from crfseg._segmenter import BaseSegmenter
from crfseg.corpus.files import StrPath
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.models import StoredModel, open_model
from crfseg.text import dictionary
from crfseg.text._cutter import Cutter
from crfseg.text._search import Subwords
from crfseg.text._tokens import add_offsets
from crfseg.text._words import words_at
from crfseg.text.dictionary_file import Entries, read_dictionary
from crfseg.text.gaps import CUT, Gaps
from crfseg.text.rules import rules as rule_marker
from crfseg.text.tokens import Token

__all__ = ["Segmenter", "Settings", "Token", "cut"]

# Enough that threads seldom meet at the GIL, and few enough that a batch stays in cache.
_BATCH_CHARACTERS = 1 << 16


class Settings(NamedTuple):
    """All that a segmenter is made from, with no path that must still exist."""

    stored: StoredModel
    user_words: list[str]
    soft_words: list[str]
    forbidden: list[str]
    rules: bool


class Segmenter(BaseSegmenter):
    """Cuts text into words. It is immutable, safe to share between threads, and pickles.

    `model` is the path of a model of any kind; without one, the default model. The words of
    `user_words` and of the file `user_dict` always hold. Those of `soft_words` and `soft_dict` are
    only favoured, and `forbidden` words are split. With `rules` off, addresses, numbers and
    punctuation are left to the model too.
    """

    def __init__(
        self,
        model: StrPath | None = None,
        user_words: Iterable[str] = (),
        user_dict: StrPath | None = None,
        *,
        soft_words: Iterable[str] = (),
        soft_dict: StrPath | None = None,
        forbidden: Iterable[str] = (),
        rules: bool = True,
        encoding: str | None = None,
    ) -> None:
        hard = _entries(user_words, user_dict, encoding)
        soft = _entries(soft_words, soft_dict, encoding)
        split = [*_entries(forbidden).words, *hard.forbidden, *soft.forbidden]
        self.__setstate__(Settings(open_model(model), hard.words, soft.words, split, rules))

    def __reduce__(self) -> tuple[Any, ...]:
        return BaseSegmenter.__new__, (type(self),), self.__getstate__()

    def __getstate__(self) -> Settings:
        return self._settings

    def __setstate__(self, settings: Settings) -> None:
        self._settings = settings
        self._model = settings.stored.model
        self._hard = dictionary.word_set(settings.user_words) if settings.user_words else None
        self._soft = dictionary.word_set(settings.soft_words) if settings.soft_words else None
        self._forbidden = set(settings.forbidden)
        self._connect()

    def _connect(self) -> None:
        markers = [rule_marker(self._settings.rules)]
        if self._soft:
            markers.append(dictionary.soft_dictionary(self._soft))
        if self._hard:
            markers.append(dictionary.user_dictionary(self._hard, self._settings.rules))
        self._constrainer = Cutter(markers)
        # A CRF is itself a marker, so its whole path stays inside the kernels.
        model = self._model
        self._cutter = Cutter([*markers, model.decoder]) if isinstance(model, CrfModel) else None

    @cached_property
    def _subwords(self) -> Subwords:
        user_sets = filter(None, [self._hard, self._soft])
        return Subwords([self._settings.stored.vocabulary, *user_sets])

    def cut_batch(self, texts: Iterable[str], threads: int | None = None) -> list[list[str]]:
        """`cut` for each text, in order, on so many threads; by default one for each core."""
        if isinstance(texts, str):
            raise TypeError("expected a list of texts, not one string")
        if threads is not None and threads < 1:
            raise CrfsegError(f"threads must be at least 1, not {threads}")
        batches = list(_batches(texts))
        # A network has threads of its own.
        threads = min(threads or os.cpu_count() or 1, len(batches)) if self._cutter else 1
        if threads <= 1:
            return list(chain.from_iterable(map(self._cut_many, batches)))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            return list(chain.from_iterable(pool.map(self._cut_many, batches)))

    def cuts(self, text: str) -> NDArray[np.bool_]:
        """For each of the `len(text) + 1` gaps, whether it is a boundary. Makes no strings."""
        if self._cutter and not self._forbidden:
            gaps = self._cutter.gaps(text)
        else:
            gaps = self._read(text).decide(self._forbidden)
        cuts: NDArray[np.bool_] = gaps == CUT
        return cuts

    def confidences(self, text: str) -> list[tuple[Token, float]]:
        """Each word with the probability that it is right. One that a rule decided has 1."""
        gaps, probabilities = self._weigh(text)
        tokens = add_offsets(words_at(text, gaps), Token)
        return list(zip(tokens, probabilities.tolist(), strict=True))

    def confident_cuts(self, text: str) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """`cuts`, and the probability of each word. Makes no strings."""
        gaps, probabilities = self._weigh(text)
        return gaps == CUT, probabilities

    def _read(self, text: str) -> decoding.Reading:
        return decoding.read(self._model, [text], self._constrainer)[0]

    def _weigh(self, text: str) -> tuple[Gaps, NDArray[np.float64]]:
        reading = self._read(text)
        gaps = reading.decide(self._forbidden)
        return gaps, reading.word_probabilities(gaps)

    def _cut_many(self, texts: list[str]) -> list[list[str]]:
        if self._cutter is None:
            return self._cut_by_lattice(texts)
        results: list[list[str]] = self._cutter.cut_many(texts)
        if self._forbidden:
            again = [i for i, words in enumerate(results) if not self._forbidden.isdisjoint(words)]
            for i, words in zip(
                again, self._cut_by_lattice([texts[i] for i in again]), strict=True
            ):
                results[i] = words
        return results

    def _cut_by_lattice(self, texts: Sequence[str]) -> list[list[str]]:
        readings = decoding.read(self._model, texts, self._constrainer)
        return [words_at(each.text, each.decide(self._forbidden)) for each in readings]


def cut(text: str) -> list[str]:
    """The words of a text, by the default model."""
    return _default().cut(text)


@cache
def _default() -> Segmenter:
    return Segmenter()


def _entries(
    words: Iterable[str], path: StrPath | None = None, encoding: str | None = None
) -> Entries:
    listed = dictionary.word_list(words)
    if path is None:
        return Entries(listed, [])
    stored = read_dictionary(path, encoding)
    return Entries(listed + stored.words, stored.forbidden)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    texts = list(texts)
    ends = np.fromiter(map(len, texts), np.intp, len(texts)).cumsum() // _BATCH_CHARACTERS
    firsts = np.flatnonzero(np.diff(ends, prepend=-1)).tolist()
    return (texts[first:last] for first, last in pairwise([*firsts, len(texts)]))
