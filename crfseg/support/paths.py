"""Paths as callers give them."""

import os
import re
import sys
from collections.abc import Iterable, Sequence

from crfseg.errors import CrfsegError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


def listed(paths: Paths | None) -> list[StrPath]:
    """No path, one or several, as a list."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths or ())


def names_files(items: Sequence[object]) -> bool:
    """Tells a list of paths from one of words or sentences. A missing file has an extension."""
    return all(
        isinstance(item, os.PathLike)
        or (isinstance(item, str) and (re.search(r"^-$|\.\w{2,6}$", item, re.A) or _is_file(item)))
        for item in items
    )


def native_path(path: StrPath) -> bytes:
    """The name by which C's `fopen` finds a file. Its libraries send a `str` there as UTF-8."""
    try:
        # Python's own names are UTF-8 on Windows, but C's are in the code page, such as GBK.
        return os.fspath(path).encode("mbcs") if sys.platform == "win32" else os.fsencode(path)
    except UnicodeEncodeError:
        raise CrfsegError(
            f"{path}: the system's encoding cannot spell this path: use a folder named in ASCII"
        ) from None


def _is_file(name: str) -> bool:
    return os.path.exists(name) and not os.path.isdir(name)  # noqa: PTH110, PTH112 (never raise)
