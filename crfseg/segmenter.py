"""The segmenter: rules and dictionaries constrain the gaps, and a model decides the rest."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from crfseg._segmenter import BaseSegmenter
from crfseg.bundled import ENTITIES, model_path
from crfseg.modelfile import ModelFile, read_model
from crfseg.models import ModelSource, StoredModel, open_model
from crfseg.segmenting.decider import Decider
from crfseg.segmenting.settings import Granularity, SegmenterSettings
from crfseg.support.batches import batches
from crfseg.support.forks import NO_FORK
from crfseg.support.parallel import map_on_threads
from crfseg.support.paths import Paths, StrPath, files_in, listed
from crfseg.text.dictionary import by_plain_form, word_set
from crfseg.text.gaps import CUT
from crfseg.text.patterns import Pattern, compile_patterns
from crfseg.text.tokens import Token
from crfseg.text.values import missing_places

if TYPE_CHECKING:  # imported on first use, so that the first cut does not wait for them
    from crfseg.entities.recogniser import Recogniser
    from crfseg.segmenting.explanation import Explanation
    from crfseg.segmenting.stop_words import StopWords
    from crfseg.segmenting.terms import TermFilter
    from crfseg.tagging.entities import Entity
    from crfseg.tagging.tagger import Tagger, TaggerSource

__all__ = ["Segmenter", "Token", "cut", "tag"]

# Enough that threads seldom meet at the GIL, and few enough that a batch stays in cache.
_BATCH_CHARACTERS = 1 << 16

Settings = SegmenterSettings  # the name that the first pickles hold


class Segmenter(BaseSegmenter):
    """A model with rules and dictionaries, which cuts text into words.

    It is immutable, safe to share between threads, and pickles.

    Args:
        model: The path of a model of any kind, or another segmenter, whose model is shared.
            None and "default" are the bundled model.
        user_words: Words that hold, unless they would cut into a word that the model is sure of.
            A mapping gives them counts or tags.
        user_dict: One file or several, of more such words, with any counts and tags.
        strict: True makes the user words hold wherever they occur.
        patterns: Regular expressions whose matches stay whole.
        soft_words: Words that are only favoured.
        soft_dict: One file or several, of more such words.
        forbidden: Words that are split.
        corrections: Phrases that are spaced as they should be cut, or files of them.
        granularity: "coarse" joins the model's "fine" words into compounds, such as 招商银行.
            "jieba" joins them into jieba's words, and keeps search terms to real words.
        rules: False leaves addresses, numbers and punctuation to the model too.
        rerank: True adds a second stage, which is slower and more accurate. It takes the rest of
            a text as evidence for each part of it.
        tagger: The path of a part-of-speech tagger, in place of the bundled one.
        entity_model: The path of a model from `train_entities`, in place of the bundled one.
        encoding: Of the files of words and corrections, if it is not to be detected.
    """

    # The files that it was read from, which no output may replace.
    sources: Sequence[StrPath] = ()
    _twins: tuple[Decider, Decider] | None = None

    def __init__(
        self,
        model: ModelSource = None,
        user_words: Iterable[str] = (),
        user_dict: Paths | None = None,
        *,
        strict: bool = False,
        patterns: Iterable[Pattern] = (),
        soft_words: Iterable[str] = (),
        soft_dict: Paths | None = None,
        forbidden: Iterable[str] = (),
        corrections: Paths | Iterable[str] = (),
        granularity: Granularity = "fine",
        rules: bool = True,
        rerank: bool = False,
        tagger: "TaggerSource" = None,
        entity_model: StrPath | None = None,
        encoding: str | None = None,
    ) -> None:
        settings = SegmenterSettings(
            stored=open_model(model),
            user_words=[],
            soft_words=[],
            forbidden=[],
            rules=rules,
            rerank=rerank,
            strict=strict,
            granularity=granularity,
            patterns=compile_patterns(patterns),
            user_counts={},
            user_tags={},
            soft_forbidden=[],
            tagger=None if tagger is None else _open_tagger(tagger),
            entity_model=None if entity_model is None else _entity_file(entity_model),
        )
        user_files, soft_files = listed(user_dict), listed(soft_dict)
        in_memory = user_words, soft_words, forbidden
        # A plain segmenter starts without the readers. A column has no truth value.
        if user_files or soft_files or any(not isinstance(w, tuple) or w for w in in_memory):
            settings = _with_words(settings, in_memory, (user_files, soft_files), encoding)
        if isinstance(corrections, Mapping):  # whose keys, the wrong cuts, would be kept
            raise TypeError("`corrections` are spaced phrases, and not a mapping")
        if phrases := listed(corrections):
            from crfseg.corpus.corrections import read_corrections

            corrections = corrections if isinstance(corrections, str) else phrases
            settings = settings._replace(corrections=read_corrections(corrections, encoding))
        self._configure(settings.checked())
        models = [each.file.path for each in (settings.stored, settings.tagger) if each]
        models += [settings.entity_model.path] if settings.entity_model else []
        files = chain(models, user_files, soft_files, files_in(corrections))
        self.sources = [Path(path).absolute() for path in files]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.stored_model.file.path.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return BaseSegmenter.__new__, (type(self),), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return self._current_settings().to_plain()

    def __setstate__(self, state: dict[str, Any] | SegmenterSettings) -> None:
        self._configure(SegmenterSettings.from_plain(state) if isinstance(state, dict) else state)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """The segmenter whose `__getstate__` gave this plain data."""
        segmenter = cls.__new__(cls)
        segmenter.__setstate__(state)
        return segmenter

    @property
    def stored_model(self) -> StoredModel:
        """The model, with its file."""
        return self._settings.stored

    @property
    def strict(self) -> bool:
        """Whether the user words hold wherever they occur."""
        return self._settings.strict

    @property
    def rerank(self) -> bool:
        """Whether a second stage revises the model's doubtful gaps."""
        return self._settings.rerank

    @property
    def granularity(self) -> Granularity:
        """Whether the words are "fine", "coarse" or those of "jieba"."""
        return self._settings.granularity

    @property
    def user_words(self) -> Collection[str]:
        """The user words."""
        return tuple(self._current_settings().user_words)

    @property
    def forbidden(self) -> frozenset[str]:
        """The forbidden words, with those of the dictionary files."""
        return frozenset(self._all_forbidden)

    @property
    def user_counts(self) -> Mapping[str, float]:
        """The counts of the user words that have one, by the word in narrow lower case."""
        return MappingProxyType(self._settings.user_counts)

    @cached_property
    def user_tags(self) -> Mapping[str, str]:
        """The tags of the user words that have one, by the word in narrow lower case."""
        return MappingProxyType(self._settings.user_tags)

    @cached_property
    def recogniser(self) -> "Recogniser":
        """The entity model, which knows the tags of the user words."""
        from crfseg.entities.recogniser import Recogniser

        return Recogniser(self._settings.entity_model, self._current_settings().user_tags)

    def is_user_word(self, word: str) -> bool:
        """Whether this is one of the user words, in any case and width."""
        return self._hard is not None and word in self._hard

    @overload
    def cut_batch(self, texts: Iterable[str], threads: int | None = None) -> list[list[str]]: ...
    @overload
    def cut_batch(
        self, texts: Iterable[object], threads: int | None = None
    ) -> list[list[str] | None]: ...
    def cut_batch(self, texts: Iterable[Any], threads: int | None = None) -> list[Any]:
        """`cut` for each text, in order, on so many threads; by default one for each core.

        A missing text (None, NaN or pandas' NA) gives None.
        """
        if isinstance(texts, str):
            raise TypeError("expected a list of texts, not one string")
        texts, decider = listed(texts), self.decider
        missing = missing_places(texts)
        for place in missing:
            texts[place] = ""
        groups = list(batches(texts, _BATCH_CHARACTERS))
        done = map_on_threads(decider.words_of_many, groups, usable_threads(self, threads))
        results: list[Any] = list(chain.from_iterable(done))
        for place in missing:
            results[place] = None
        return results

    def cuts(self, text: str) -> NDArray[np.bool_]:
        """For each of the `len(text) + 1` gaps, whether it is a boundary."""
        cuts: NDArray[np.bool_] = self.decider.gaps(text) == CUT
        return cuts

    def terms(self, text: str, stop_words: "StopWords" = None, min_length: int = 1) -> list[str]:
        """The words without whitespace, punctuation, stop words and any below `min_length`.

        `stop_words` are the words, or one file of them or several. By default a bundled list.
        """
        terms = _term_filters()(stop_words).terms(self.cut(text))
        return [term for term in terms if len(term) >= min_length] if min_length > 1 else terms

    def entities(self, text: str) -> "list[Entity]":
        """The persons, places and organisations, or what `entity_model` finds, with offsets."""
        decider = self.decider
        return self.recogniser.find(
            text, self._for_fine_words(decider) if decider.forbidden else decider
        )

    def explain(self, text: str, top: int = 2) -> "Explanation":
        """Each gap's decision, its odds, what decided it, and the `top` n-grams either way."""
        from crfseg.segmenting.explanation import explain

        return explain(text, self.decider, top)

    def _current_settings(self) -> SegmenterSettings:
        return self._settings

    def _configure(self, settings: SegmenterSettings) -> None:
        self._settings = settings
        self._hard = word_set(settings.user_words) if settings.user_words else None
        self._soft = word_set(settings.soft_words) if settings.soft_words else None
        self._corrected = word_set(list(settings.corrections)) if settings.corrections else None
        self._all_forbidden: Set[str] = frozenset([*settings.forbidden, *settings.soft_forbidden])

    def _make_decider(self, **changes: Any) -> Decider:
        settings = self._settings._replace(**changes)
        return Decider(settings, self._hard, self._soft, self._corrected, self._all_forbidden)

    def _for_fine_words(self, decider: Decider) -> Decider:
        """Its twin without compounds, inside which a forbidden word would stay whole."""
        twins = self._twins
        if twins is None or twins[0] is not decider:
            with NO_FORK:
                twins = self._twins = decider, self._make_decider(granularity="fine")
        return twins[1]

    def _make_tagger(self) -> "Tagger":
        return self._tagger_with(self._settings.user_tags)

    def _tagger_with(self, user_tags: Mapping[str, str]) -> "Tagger":
        tagger = _open_tagger(self._settings.tagger).with_user_tags(user_tags)
        if self.granularity != "fine":
            from crfseg.segmenting.coarse_tags import for_coarse_words

            return for_coarse_words(tagger, self.granularity)
        return tagger


def cut(text: str) -> list[str]:
    """The words of `text`, by the default model. They join to the text."""
    return default_segmenter().cut(text)


def tag(text: str) -> list[tuple[str, str]]:
    """The words of `text`, each with its part of speech, by the default model and tagger."""
    return default_segmenter().tag(text)


def usable_threads(segmenter: Segmenter, threads: int | None) -> int | None:
    """One thread for a network, which has its own, and for patterns: only on the main thread can
    Ctrl-C stop a match that backtracks for ever."""
    decider = segmenter.decider
    return threads if decider.marker_chain and not decider.settings.patterns else 1


def as_segmenter(model: ModelSource) -> Segmenter:
    """A segmenter as it is, with its dictionaries; or a plain one for a model's name or path."""
    if model is None:
        return default_segmenter()
    return model if isinstance(model, Segmenter) else Segmenter(model)


@cache
def default_segmenter() -> Segmenter:
    """The one that the module-level functions share."""
    return Segmenter()


def _with_words(
    settings: SegmenterSettings,
    in_memory: Sequence[Iterable[str]],
    files: Sequence[list[StrPath]],
    encoding: str | None,
) -> SegmenterSettings:
    """The settings with user, soft and forbidden words, and with user and soft dictionaries."""
    from crfseg.corpus.wordlists import WordList, read_word_lists, words_in_memory

    hard, soft, forbidden = map(words_in_memory, in_memory)
    hard_read = soft_read = WordList()
    if any(files):
        from crfseg.corpus.files import readable_paths

        checked = list(map(readable_paths, files))
        hard_read, soft_read = (read_word_lists(paths, encoding) for paths in checked)
    return settings._replace(
        user_words=hard.words + hard_read.words,
        soft_words=soft.words + soft_read.words,
        forbidden=forbidden.words + forbidden.forbidden + hard.forbidden + hard_read.forbidden,
        user_counts=by_plain_form(hard_read.counts | hard.counts),
        user_tags=by_plain_form(hard_read.tags | hard.tags),
        soft_forbidden=soft.forbidden + soft_read.forbidden,
    )


@cache  # an import statement in each call would show on a clause
def _term_filters() -> "Callable[[StopWords], TermFilter]":
    from crfseg.segmenting.stop_words import term_filter

    return term_filter


def _entity_file(model: StrPath) -> ModelFile | None:
    """Its checked content, or None for the bundled one."""
    from crfseg.entities.model import EntityModel

    if (path := model_path(model, ENTITIES.name)) == ENTITIES:
        return None
    EntityModel.from_file(file := read_model(path))
    return file


def _open_tagger(tagger: "TaggerSource") -> "Tagger":
    from crfseg.tagging.tagger import open_tagger

    return open_tagger(tagger)
