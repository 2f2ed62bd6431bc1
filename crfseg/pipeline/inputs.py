"""The files of one run, and how they are read."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from crfseg.corpus.files import EncodingErrors, read_blocks
from crfseg.support.paths import StrPath
from crfseg.support.progress import on_terminal, progress

OnRead = Callable[[int], object]


class ReadOptions(NamedTuple):
    """How a run's files are decoded, and whom to tell of the bytes that were read."""

    encoding: str | None = None
    errors: EncodingErrors = "strict"
    on_read: OnRead | None = None

    def blocks(self, path: StrPath, keep_line_ends: bool = False) -> Iterator[str]:
        return read_blocks(
            path, self.encoding, self.on_read, self.errors, keep_line_ends=keep_line_ends
        )


@contextmanager
def progress_through(paths: Sequence[StrPath], printing: bool) -> Iterator[OnRead | None]:
    # A bar would garble typed input or printed output, and costs start-up time if unseen.
    typed = "-" in paths and sys.stdin.isatty()
    if not on_terminal() or typed or (printing and sys.stdout and sys.stdout.isatty()):
        yield None
        return
    sizes = [Path(path).stat().st_size for path in paths if path != "-" and Path(path).is_file()]
    total = sum(sizes) if len(sizes) == len(paths) else None
    bar: Any
    with progress(desc="segmenting", total=total, unit="B") as bar:
        yield bar.update
