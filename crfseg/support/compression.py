"""Compressed files, known by their suffix."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import PurePath
from typing import Any, Literal

from crfseg.support.paths import StrPath

SUFFIXES = (".gz", ".xz", ".bz2")
# What reading a damaged or truncated file can raise.
ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)

_STORED_BYTES = 1 << 16


def by_suffix(
    path: StrPath, stream: Any, mode: Literal["rb", "wb"]
) -> AbstractContextManager[io.BufferedIOBase]:
    """The binary `stream` behind the compression that `path` names, if any. It is left open."""
    match PurePath(path).suffix.lower(), mode:
        case ".gz", _:
            # With no name or time in the header, the same text gives the same bytes.
            return gzip.GzipFile("", mode, compresslevel=6, fileobj=stream, mtime=0)
        case ".xz", "rb":
            return io.BufferedReader(_JoinedStreams(stream, lzma.LZMADecompressor, padding=b"\0"))
        case ".bz2", "rb":
            return io.BufferedReader(_JoinedStreams(stream, bz2.BZ2Decompressor, padding=b""))
        case ".xz", _:
            return lzma.LZMAFile(stream, mode)
        case ".bz2", _:
            return bz2.BZ2File(stream, mode)
    return nullcontext(stream)


def plain_suffix(path: StrPath) -> str:
    """The suffix in lower case, under that of any compression: .csv for a.CSV.gz."""
    name = PurePath(path)
    return (name.with_suffix("") if name.suffix.lower() in SUFFIXES else name).suffix.lower()


class _JoinedStreams(io.RawIOBase):
    """All the compressed streams of a file, one after another.

    `LZMAFile` and `BZ2File` take a later stream that is damaged or padded for the file's end.
    """

    def __init__(
        self,
        stored: io.BufferedIOBase,
        new_decompressor: Callable[[], lzma.LZMADecompressor | bz2.BZ2Decompressor],
        padding: bytes,
    ) -> None:
        self._stored, self._new_decompressor, self._padding = stored, new_decompressor, padding
        self._decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            data = b""
            if self._decompressor.eof:
                data = self._decompressor.unused_data
                while not (data := data.lstrip(self._padding)):
                    if not (data := self._stored.read1(_STORED_BYTES)):
                        return 0
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input and not (data := self._stored.read1(_STORED_BYTES)):
                raise EOFError("the compressed data ends too soon")
            if plain := self._decompressor.decompress(data, len(buffer)):
                buffer[: len(plain)] = plain
                return len(plain)
