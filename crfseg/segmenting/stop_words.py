"""Stop words: the list that ships, or the user's."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from crfseg import bundled
from crfseg.corpus.wordlists import WordLists, read_word_lists
from crfseg.segmenting.terms import TermFilter
from crfseg.support.paths import StrPath, file_stamp, files_in, listed

# None and "default" are the list that ships.
StopWords = WordLists | TermFilter | None

_REMEMBERED = 16


def term_filter(stop_words: StopWords = None, encoding: str | None = None) -> TermFilter:
    """The filter for these stop words. It is quick to ask again for the same, unchanged ones.

    Args:
        stop_words: The words, or one file of them or several. An empty list drops no word.
            None and "default", alone or in a list, are the list that ships.
        encoding: Of the files, if it is not to be detected.
    """
    if isinstance(stop_words, TermFilter):
        return stop_words
    if stop_words is None or (isinstance(stop_words, str) and stop_words == bundled.DEFAULT):
        return _shipped()
    items = (Path(stop_words),) if isinstance(stop_words, str) else tuple(listed(stop_words))
    found = _filter_or_files(items)
    if isinstance(found, TermFilter):
        return found
    return _filter_with_files(items, encoding, tuple(map(_stamp, found)))


@cache
def _shipped() -> TermFilter:
    return TermFilter(read_word_lists(bundled.STOP_WORDS, "utf-8").words)


@lru_cache(_REMEMBERED)
def _filter_or_files(items: tuple[Any, ...]) -> TermFilter | list[StrPath]:
    """The filter of words alone, or else the files, whose changes each call must look for."""
    return files_in(items) or _read(items, None)


@lru_cache(_REMEMBERED)
def _filter_with_files(items: tuple[Any, ...], encoding: str | None, stamps: object) -> TermFilter:
    return _read(items, encoding)


def _read(items: tuple[Any, ...], encoding: str | None) -> TermFilter:
    own = [item for item in items if not (isinstance(item, str) and item == bundled.DEFAULT)]
    entries = read_word_lists(own, encoding)
    shipped = _shipped().stop_words if len(own) < len(items) else ()
    return TermFilter([*entries.words, *entries.forbidden, *shipped])


def _stamp(path: StrPath) -> object:
    try:
        return file_stamp(path)
    except (OSError, ValueError):
        return None  # the reader words the error
