"""A set of n-grams in about two bytes each.

Characters are numbered from the commonest, and the n-grams sorted. Each number is then stored as
its rise over the previous n-gram's while the two still agree, so most are zero or small.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.text.grams import Grams


def compress_grams(grams: Grams) -> NDArray[np.uint8]:
    counts = np.bincount(grams.ravel())
    alphabet = np.flatnonzero(counts)
    alphabet = alphabet[np.argsort(-counts[alphabet], kind="stable")]
    counts[alphabet] = np.arange(len(alphabet))
    columns = counts[grams.T]
    columns = columns[:, np.lexsort(columns[::-1])]
    rises = np.diff(columns, prepend=0)
    parted = np.cumsum(rises != 0, axis=0) > (rises != 0)
    numbers = np.concatenate([[len(alphabet)], alphabet, np.where(parted, columns, rises).ravel()])
    planes = numbers.astype("<u4").view(np.uint8).reshape(-1, 4).T[:3]
    coder = zlib.compressobj(strategy=zlib.Z_RLE)
    return np.frombuffer(coder.compress(planes.tobytes()) + coder.flush(), np.uint8)


def decompress_grams(packed: NDArray[np.uint8], size: int, at_most: int) -> Grams:
    try:
        content = zlib.decompressobj().decompress(packed.data, 3 * (2 * size * at_most + 1))
        numbers = (1 << np.array([0, 8, 16])) @ np.frombuffer(content, np.uint8).reshape(3, -1)
        alphabet, columns = np.split(numbers[1:], numbers[:1])
        columns = columns.reshape(size, -1)
        places = np.arange(columns.shape[1])
        parted = np.zeros(len(places), bool)
        for column in columns:
            totals = column.cumsum()
            restarts = np.maximum.accumulate(np.where(parted, places, 0))
            parted |= column != 0
            column[:] = totals - (totals - column)[restarts]
        grams: Grams = alphabet[columns.T].astype(np.uint32)
    except (zlib.error, ValueError, IndexError) as error:
        raise CrfsegError("damaged model file: its n-grams cannot be read") from error
    return grams
