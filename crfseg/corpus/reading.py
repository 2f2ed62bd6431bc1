"""How the files of one run are read."""

import io
from collections.abc import Callable, Iterator
from typing import NamedTuple

from crfseg.corpus.files import EncodingErrors, read_blocks
from crfseg.support.batches import batches
from crfseg.support.paths import StrPath

OnRead = Callable[[int], object]

_BLOCK_CHARACTERS = 100_000


class ReadOptions(NamedTuple):
    """How a run's files are decoded, and whom to tell of the bytes that were read."""

    encoding: str | None = None
    errors: EncodingErrors = "strict"
    on_read: OnRead | None = None

    def blocks(self, path: StrPath, keep_line_ends: bool = False) -> Iterator[str]:
        return read_blocks(
            path, self.encoding, self.on_read, self.errors, keep_line_ends=keep_line_ends
        )

    def unwrapped_blocks(self, path: StrPath) -> Iterator[str]:
        """The file's blocks, with wrapped lines rejoined."""
        from crfseg.text.wrapping import unwrap_lines  # its patterns take time to compile

        lines = (line for block in self.blocks(path) for line in io.StringIO(block))
        return map("".join, batches(unwrap_lines(lines), _BLOCK_CHARACTERS))
