"""Stop words: the list that ships, or the user's."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from crfseg import bundled
from crfseg.corpus.wordlists import WordLists, read_word_lists
from crfseg.segmenting.terms import TermFilter
from crfseg.support.paths import StrPath, file_stamp, listed, names_files

# None and "default" are the list that ships.
StopWords = WordLists | TermFilter | None

_REMEMBERED = 16


def term_filter(stop_words: StopWords = None, encoding: str | None = None) -> TermFilter:
    """The filter for these stop words. It is quick to ask again for the same, unchanged ones.

    Args:
        stop_words: The words, or one file of them or several. An empty list drops no word.
            None and "default" are the list that ships.
        encoding: Of the files, if it is not to be detected.
    """
    if isinstance(stop_words, TermFilter):
        return stop_words
    if stop_words is None or (isinstance(stop_words, str) and stop_words == bundled.DEFAULT):
        return _shipped()
    items: tuple[Any, ...] = tuple(listed(stop_words))
    words = None if isinstance(stop_words, str) else _of_words(items)
    return words or _of_files(items, encoding, tuple(map(_stamp, items)))


@cache
def _shipped() -> TermFilter:
    return TermFilter(read_word_lists(bundled.STOP_WORDS, "utf-8").words)


@lru_cache(_REMEMBERED)
def _of_words(items: tuple[StrPath, ...]) -> TermFilter | None:
    """None if they are paths."""
    return None if items and names_files(items) else TermFilter(read_word_lists(items).words)


@lru_cache(_REMEMBERED)
def _of_files(paths: tuple[StrPath, ...], encoding: str | None, stamps: object) -> TermFilter:
    entries = read_word_lists(list(map(Path, paths)), encoding)
    return TermFilter(entries.words + entries.forbidden)


def _stamp(path: StrPath) -> object:
    try:
        return file_stamp(path)
    except (OSError, ValueError):
        return None  # the reader words the error
