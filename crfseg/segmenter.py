"""The segmenter: rules and dictionaries constrain the gaps, and a model decides the rest."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg._segmenter import BaseSegmenter
from crfseg.corpus.files import readable_paths
from crfseg.corpus.wordlists import read_word_lists
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.lattice import decoding
from crfseg.models import ModelSource, StoredModel, open_model
from crfseg.support.machine import usable_cores
from crfseg.support.paths import Paths, StrPath
from crfseg.text import dictionary
from crfseg.text.cutter import Cutter
from crfseg.text.gaps import CUT, Gaps
from crfseg.text.offsets import add_offsets
from crfseg.text.rules import rules as rule_marker
from crfseg.text.slicing import words_at
from crfseg.text.tokens import Token
from crfseg.words.search import Subwords

__all__ = ["Segmenter", "Token", "cut"]

# Enough that threads seldom meet at the GIL, and few enough that a batch stays in cache.
_BATCH_CHARACTERS = 1 << 16
_PICKLE_VERSION = 2


class Settings(NamedTuple):
    """All that a segmenter is made from, with no path that must still exist.

    The first pickles hold this tuple, so a new field goes last, with a default that suits them.
    """

    stored: StoredModel
    user_words: list[str]
    soft_words: list[str]
    forbidden: list[str]
    rules: bool


class Segmenter(BaseSegmenter):
    """A model with rules and dictionaries, which cuts text into words.

    It is immutable, safe to share between threads, and pickles.

    Args:
        model: The path of a model of any kind, or another segmenter, whose model is shared.
            None and "default" are the bundled model.
        user_words: Words that always hold.
        user_dict: One file or several, of more such words.
        soft_words: Words that are only favoured.
        soft_dict: One file or several, of more such words.
        forbidden: Words that are split.
        rules: False leaves addresses, numbers and punctuation to the model too.
        encoding: Of the dictionary files, if it is not to be detected.
    """

    # The files that it was read from, which no output may replace.
    sources: Sequence[StrPath] = ()

    def __init__(
        self,
        model: ModelSource = None,
        user_words: Iterable[str] = (),
        user_dict: Paths | None = None,
        *,
        soft_words: Iterable[str] = (),
        soft_dict: Paths | None = None,
        forbidden: Iterable[str] = (),
        rules: bool = True,
        encoding: str | None = None,
    ) -> None:
        stored, files = open_model(model), (readable_paths(user_dict), readable_paths(soft_dict))
        hard, soft = (read_word_lists(paths, encoding) for paths in files)
        settings = Settings(
            stored,
            dictionary.word_list(user_words) + hard.words,
            dictionary.word_list(soft_words) + soft.words,
            dictionary.word_list(forbidden) + hard.forbidden + soft.forbidden,
            rules,
        )
        self._configure(settings)
        self.sources = [Path(path).absolute() for path in chain([stored.file.path], *files)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.stored_model.file.path.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return BaseSegmenter.__new__, (type(self),), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        options = self._current_settings()._asdict()
        return {"version": _PICKLE_VERSION, "model": options.pop("stored").to_plain(), **options}

    def __setstate__(self, state: dict[str, Any] | Settings) -> None:
        if not isinstance(state, Settings):
            options = dict(state)
            if options.pop("version") > _PICKLE_VERSION:
                raise CrfsegError("this segmenter was saved by a newer crfseg; upgrade crfseg")
            state = Settings(StoredModel.from_plain(options.pop("model")), **options)
        self._configure(state)

    @property
    def stored_model(self) -> StoredModel:
        """The model, with its file."""
        return self._settings.stored

    def _current_settings(self) -> Settings:
        return self._settings

    def _configure(self, settings: Settings) -> None:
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
        threads = min(threads or usable_cores(), len(batches)) if self._cutter else 1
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
        gaps, probabilities = self._word_probabilities(text)
        tokens = add_offsets(words_at(text, gaps), Token)
        return list(zip(tokens, probabilities.tolist(), strict=True))

    def confident_cuts(self, text: str) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """`cuts`, and the probability of each word. Makes no strings."""
        gaps, probabilities = self._word_probabilities(text)
        return gaps == CUT, probabilities

    def _read(self, text: str) -> decoding.ScoredText:
        return decoding.read(self._model, [text], self._constrainer)[0]

    def _word_probabilities(self, text: str) -> tuple[Gaps, NDArray[np.float64]]:
        scored = self._read(text)
        gaps = scored.decide(self._forbidden)
        return gaps, scored.word_probabilities(gaps)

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
        scored_texts = decoding.read(self._model, texts, self._constrainer)
        return [words_at(each.text, each.decide(self._forbidden)) for each in scored_texts]


def cut(text: str) -> list[str]:
    """The words of `text`, by the default model. They join to the text."""
    return _default().cut(text)


def as_segmenter(model: ModelSource) -> Segmenter:
    """A segmenter as it is, with its dictionaries; or a plain one for a model's name or path."""
    return model if isinstance(model, Segmenter) else Segmenter(model)


@cache
def _default() -> Segmenter:
    return Segmenter()


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    texts = list(texts)
    ends = np.fromiter(map(len, texts), np.intp, len(texts)).cumsum() // _BATCH_CHARACTERS
    firsts = np.flatnonzero(np.diff(ends, prepend=-1)).tolist()
    return (texts[first:last] for first, last in pairwise([*firsts, len(texts)]))
