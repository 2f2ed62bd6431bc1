"""The one reader of word lists, for dictionaries, lexicons, vocabularies and stop words."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from crfseg.corpus.files import check_readable, display_name, read_lines
from crfseg.corpus.wordlists.entries import MAX_WORD_LENGTH, WordList
from crfseg.errors import CrfsegError
from crfseg.support.paths import Paths, StrPath, files_or_content
from crfseg.text.values import missing_places

__all__ = ["MAX_WORD_LENGTH", "WordList", "WordLists", "parse_word_list", "read_word_lists"]

# A file, several files, or the words themselves, which may be mapped to counts or tags.
WordLists = Paths | Iterable[str]

_BINARY_SUFFIXES = (".xls", ".xlsx", ".ods", ".scel")


def read_word_lists(lists: WordLists | None, encoding: str | None = None) -> WordList:
    """The entries of all the lists. A later count or tag replaces an earlier one."""
    merged = WordList()
    if isinstance(lists, Mapping):
        for word, value in lists.items():
            count, tag = (None, value) if isinstance(value, str) else (value, None)
            merged.add(word, count, tag)
        return merged
    for source in files_or_content(lists):
        merged.extend(_in_memory(source) if isinstance(source, list) else _read(source, encoding))
    return merged


def _read(path: StrPath, encoding: str | None) -> WordList:
    check_readable(path)
    if PurePath(path).suffix.lower() in _BINARY_SUFFIXES:
        raise CrfsegError(f"{path}: this is not a text file: save it as CSV or as plain text")
    return parse_word_list(read_lines(path, encoding), display_name(path))


def _in_memory(items: list[Any]) -> WordList:
    """Words, less the missing values of a column; or the lines of an open file."""
    missing = set(missing_places(items))
    words = [word for place, word in enumerate(items) if place not in missing]
    if len(words) > 1 and all(word.endswith("\n") for word in words[:-1]):
        return parse_word_list((line.rstrip("\r\n") for line in words), "the list in memory")
    return WordList(list(filter(None, map(str.strip, words))))


def parse_word_list(lines: Iterable[str], name: str) -> WordList:
    """The entries of one list, whose layout is decided once for all its lines."""
    from crfseg.corpus.wordlists.layouts import parse  # its patterns would slow the start-up

    return parse(lines, name)
