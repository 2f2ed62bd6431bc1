"""Paths as callers give them."""

import os
import re
from collections.abc import Iterable, Sequence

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


def _is_file(name: str) -> bool:
    return os.path.exists(name) and not os.path.isdir(name)  # noqa: PTH110, PTH112 (never raise)
