"""The one reader of word lists, for dictionaries, lexicons, vocabularies and stop words."""

from collections.abc import Iterable
from pathlib import PurePath

from crfseg.corpus.files import display_name, read_lines, readable_paths
from crfseg.corpus.wordlists.entries import MAX_WORD_LENGTH, WordList
from crfseg.errors import CrfsegError
from crfseg.support.paths import Paths, listed, names_files

__all__ = ["MAX_WORD_LENGTH", "WordList", "WordLists", "parse_word_list", "read_word_lists"]

# A file, several files, or the words themselves.
WordLists = Paths | Iterable[str]

_BINARY_SUFFIXES = (".xls", ".xlsx", ".ods", ".scel")


def read_word_lists(lists: WordLists | None, encoding: str | None = None) -> WordList:
    """The entries of all the lists. A later count or tag replaces an earlier one."""
    items = listed(lists)
    if not (isinstance(lists, str) or names_files(items)):
        return WordList(list(filter(None, map(str.strip, map(str, items)))))
    merged = WordList()
    for path in readable_paths(items):
        if PurePath(path).suffix.lower() in _BINARY_SUFFIXES:
            raise CrfsegError(f"{path}: this is not a text file: save it as CSV or as plain text")
        merged.extend(parse_word_list(read_lines(path, encoding), display_name(path)))
    return merged


def parse_word_list(lines: Iterable[str], name: str) -> WordList:
    """The entries of one list, whose layout is decided once for all its lines."""
    from crfseg.corpus.wordlists.layouts import parse  # its patterns would slow the start-up

    return parse(lines, name)
