"""A list of words as one of a model file's arrays."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError

MAX_WORD_BYTES = 1 << 28


def pack_words(words: Iterable[str]) -> NDArray[np.uint8]:
    """A list of words, none holding a newline, as an array for a model file."""
    text = "".join(f"{word}\n" for word in words)
    return np.frombuffer(zlib.compress(text.encode("utf-8", "surrogatepass"), 9), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    try:
        content = zlib.decompressobj().decompress(packed.data, MAX_WORD_BYTES)
        return content.decode("utf-8", "surrogatepass").split("\n")[:-1]
    except (zlib.error, UnicodeDecodeError) as error:
        raise CrfsegError("damaged model file: a word list cannot be read") from error
