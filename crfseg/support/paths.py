"""Paths as callers give them."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from crfseg.errors import CrfsegError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]

_SAMPLE = 20
# Any ending will not do: Node.js and 3.14 are words.
_FILE_NAME = re.compile(
    r"\.(txt|text|[ct]sv|tab|dic|dict|lst|list|vocab|words|u8|utf-?8|gbk|big5|seg|bies|bmes|conllu?"
    r"|jsonl?|gz|bz2|xz|zip|xlsx?|scel)$|^(~|\.\.?|[a-z]:)?[/\\]\w.*[/\\.]\w+$|^\.\.?[/\\]\w",
    re.IGNORECASE,
)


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


def names_files(items: Sequence[object]) -> bool:
    """Tells a list of paths from one of words or sentences.

    It is one of paths if half of its first items exist or are named like files. So a mistyped path
    among good ones is still a path, and a word that happens to be a file's name is still a word.
    """
    sample = items[:_SAMPLE]
    if any(isinstance(item, os.PathLike) for item in sample):
        return True
    return 2 * sum(map(_is_path, sample)) >= len(sample)


def files_or_content(given: object) -> list[StrPath | list[Any]]:
    """Each file that is named or, if the items are not paths, one list of them all."""
    items = listed(given)
    return items if isinstance(given, str) or names_files(items) else [items]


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


def _is_path(item: object) -> bool:
    if not isinstance(item, str) or not item.strip("./\\"):  # punctuation, and also folders
        return False
    return bool(_FILE_NAME.search(item[-300:])) or os.path.exists(item)  # noqa: PTH110 (never raises)


def file_stamp(path: StrPath) -> tuple[int, ...]:
    """A value that changes when the file does, to key a cache of its content."""
    status = Path(path).stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
