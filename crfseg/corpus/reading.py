"""How the files of one run are read."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from crfseg.corpus.files import EncodingErrors, read_blocks
from crfseg.support.paths import StrPath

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
