"""Compressed files, known by their suffix."""

import bz2
import gzip
import lzma
import zlib
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from pathlib import PurePath
from typing import Any, Literal

from crfseg.support.paths import StrPath

SUFFIXES = (".gz", ".xz", ".bz2")
# What reading a damaged or truncated file can raise.
ERRORS = (OSError, EOFError, lzma.LZMAError, zlib.error)


def by_suffix(
    path: StrPath, stream: Any, mode: Literal["rb", "wb"]
) -> AbstractContextManager[BufferedIOBase]:
    """The binary `stream` behind the compression that `path` names, if any. It is left open."""
    match PurePath(path).suffix.lower():
        case ".gz":
            # With no name or time in the header, the same text gives the same bytes.
            return gzip.GzipFile("", mode, compresslevel=6, fileobj=stream, mtime=0)
        case ".xz":
            return lzma.LZMAFile(stream, mode)
        case ".bz2":
            return bz2.BZ2File(stream, mode)
    return nullcontext(stream)
