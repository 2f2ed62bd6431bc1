"""Paths as callers give them, and telling them from content by their form alone."""

import os
import re
import sys
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

from crfseg.errors import CrfsegError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

# Any ending will not do: Node.js and 3.14 are words.
_SUFFIX = re.compile(
    r".\.(txt|text|[ct]sv|tab|dic|dict|lst|list|vocab|words|u8|utf-?8|gbk|big5|seg|bies|bmes|conllu?"
    r"|jsonl?|gz|bz2|xz|zip|xlsx?|scel)\Z",
    re.IGNORECASE,
)
_LONGEST_SUFFIX = len("x.conllu")
_ROOT = re.compile(r"(~|\.\.?|[A-Za-z]:)?[/\\]\S")


def listed(given: object) -> list[Any]:
    """Nothing, one path, or the items of any collection, as a list."""
    if given is None:
        return []
    if isinstance(given, str | os.PathLike):
        return [given]
    if hasattr(given, "columns"):  # whose items would be the names of its columns
        raise TypeError(f"expected one column, not a whole {type(given).__name__}")
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise TypeError(f"expected a path or a collection, not {type(given).__name__}")
    return list(given)


def is_path(item: object) -> bool:
    """Whether an item of a list is a `Path`, or a string with a file's suffix and no whitespace.

    The disk is not consulted. A string that starts and ends as a path does, and has whitespace,
    could be either, and is refused.
    """
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if "." not in (end := item[-_LONGEST_SUFFIX:]) or not _SUFFIX.search(end):
        return False
    if item.split() == [item]:
        return True
    if _ROOT.match(item):
        raise CrfsegError(f"{item!r:.80} may be a path or text: if it is a path, give it as a Path")
    return False


def files_or_content(given: object) -> list[StrPath | list[Any]]:
    """Each file that is named, and each stretch of other items as one list, in their order.

    A lone string is a path. Among items that are all paths, "-" is standard input.
    """
    items = listed(given)
    if isinstance(given, str):
        return items
    parts: list[StrPath | list[Any]] = []
    for are_paths, group in groupby(items, is_path):
        stretch = list(group)
        parts += stretch if are_paths else [stretch]
    content = [part for part in parts if isinstance(part, list)]
    is_piped = len(parts) > 1 and content == [["-"]]
    return items if is_piped else parts


def names_files(given: object) -> bool:
    """Whether files are named, as opposed to sentences. A list that has both is refused."""
    parts = files_or_content(given)
    content = [part for part in parts if isinstance(part, list)]
    if content and len(parts) > 1:
        path = next(part for part in parts if not isinstance(part, list))
        raise CrfsegError(
            f"a list has both a path, {os.fspath(path)!r:.80}, and text, {content[0][0]!r:.80}: "
            "give each file as a Path, or each line of text with its line end"
        )
    return not content


def files_in(given: object) -> list[StrPath]:
    """The files that are named, which are none for content in memory."""
    return [each for each in files_or_content(given) if not isinstance(each, list)]


def native_path(path: StrPath) -> bytes:
    """The name by which C's `fopen` finds a file. Its libraries send a `str` there as UTF-8."""
    try:
        # Python's own names are UTF-8 on Windows, but C's are in the code page, such as GBK.
        return os.fspath(path).encode("mbcs") if sys.platform == "win32" else os.fsencode(path)
    except UnicodeEncodeError:
        raise CrfsegError(
            f"{path}: the system's encoding cannot spell this path: use a folder named in ASCII"
        ) from None


def file_stamp(path: StrPath) -> tuple[int, ...]:
    """A value that changes when the file does, to key a cache of its content."""
    status = Path(path).stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
