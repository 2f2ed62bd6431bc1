"""The one reader of word lists, for dictionaries, lexicons, vocabularies and stop words.

Files and layouts are imported on first use, so that words in memory do not wait for them.
"""

from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import PurePath
from typing import Any

from crfseg.corpus.wordlists.entries import MAX_WORD_LENGTH, WordList, stripped_words
from crfseg.errors import CrfsegError
from crfseg.support.paths import Paths, StrPath, files_or_content, listed
from crfseg.text.values import is_missing, missing_places

__all__ = [
    "MAX_WORD_LENGTH",
    "WordList",
    "WordLists",
    "parse_word_list",
    "read_word_lists",
    "stripped_words",
    "words_in_memory",
]

# A file, several files, or the words themselves, which may be mapped to counts or tags.
WordLists = Paths | Iterable[str]

_BINARY_SUFFIXES = (".xls", ".xlsx", ".ods", ".scel")


def read_word_lists(
    lists: WordLists | None, encoding: str | None = None, *, parts: bool = True
) -> WordList:
    """The entries of all the lists. A later count or tag replaces an earlier one.

    A row such as 东、西 gives its `parts` as well as itself, and one such as 上海 浦东 is refused.
    If `parts` is False, each is one entry.
    """
    if isinstance(lists, Mapping):
        return words_in_memory(lists)
    merged = WordList()
    for source in files_or_content(lists):
        if isinstance(source, list):
            merged.extend(words_in_memory(source))
        else:
            merged.extend(_read(source, encoding, parts))
    return merged


def words_in_memory(words: Iterable[Any] | None) -> WordList:
    """The entries of a collection, a column, a mapping to counts or tags, or an open file.

    No item is taken for a path. Missing values are skipped, and a whole frame is refused.
    """
    if isinstance(words, str):
        raise TypeError(f"expected a list of words, not the one string {words[:20]!r}")
    items = listed(words)
    for place in missing_places(items):
        items[place] = ""
    if isinstance(words, Mapping):
        return _with_values(items, words.values())
    if items and all(item.endswith("\n") for item in items[:-1] or items):
        return parse_word_list((line.rstrip("\r\n") for line in items), "the list in memory")
    return WordList(stripped_words(items))


def parse_word_list(lines: Iterable[str], name: str, *, parts: bool = True) -> WordList:
    """The entries of one list, from its lines without their ends."""
    from crfseg.corpus.wordlists.layouts import parse

    return parse(lines, name, parts)


def _read(path: StrPath, encoding: str | None, parts: bool) -> WordList:
    from crfseg.corpus.files import check_readable, display_name, read_lines

    check_readable(path)
    if PurePath(path).suffix.lower() in _BINARY_SUFFIXES:
        raise CrfsegError(f"{path}: this is not a text file: save it as CSV or as plain text")
    return parse_word_list(read_lines(path, encoding), display_name(path), parts=parts)


def _with_values(words: list[str], values: Iterable[object]) -> WordList:
    entries = WordList()
    for word, value in zip(map(str.strip, words), values, strict=True):
        if not word:
            continue
        if isinstance(value, str):
            entries.add(word, tag=value.strip())
        elif is_missing(value):
            entries.add(word)
        elif isinstance(value, Real):
            entries.add(word, float(value))
        else:
            raise TypeError(f"expected a count or a tag for {word!r}, not {type(value).__name__}")
    return entries
