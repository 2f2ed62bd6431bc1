"""The inputs of one run, and the progress through them."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crfseg.corpus.reading import OnRead
from crfseg.corpus.table_kinds import parts_of
from crfseg.support.paths import StrPath
from crfseg.support.progress import on_terminal, progress


def files_of(inputs: Sequence[StrPath]) -> list[StrPath]:
    """The inputs, with each folder replaced by its files."""
    return [part for path in inputs for part in parts_of(path)]


@contextmanager
def progress_through(paths: Sequence[StrPath], printing: bool) -> Iterator[OnRead | None]:
    # A bar would garble typed input or printed output, and costs start-up time if unseen.
    typed = "-" in paths and sys.stdin.isatty()
    if not on_terminal() or typed or (printing and sys.stdout and sys.stdout.isatty()):
        yield None
        return
    paths = files_of(paths)
    sizes = [Path(path).stat().st_size for path in paths if path != "-" and Path(path).is_file()]
    total = sum(sizes) if len(sizes) == len(paths) else None
    bar: Any
    with progress(desc="segmenting", total=total, unit="B") as bar:
        yield bar.update
