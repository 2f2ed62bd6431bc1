"""What general text says of a word, found by a hash so that no string is made."""

import cython
import numpy as np
from cython.cimports.crfseg.hashing.keys import extended, finished
from cython.cimports.crfseg.hashing.slots import find_row, fingerprint_of
from cython.cimports.crfseg.keywords._statistics import HAS_PAGE, IDF_STEPS, REPEATS_STEPS, Entry
from cython.cimports.crfseg.support.kernels import Chars, Size
from cython.cimports.libc.stdint import uint32_t

from crfseg.hashing import PerfectHash, fingerprints
from crfseg.keywords.frequencies import WordTable
from crfseg.text.folding import code_points, variant_folding

Entries = cython.typedef(cython.pointer[cython.const[Entry]])


@cython.final
@cython.cclass
class WordStatistics:
    """Each word's IDF, and how much a document repeats it, in a table that `hashed` made."""

    def __init__(self, table: PerfectHash) -> None:
        self.changes, self.pilots, self.rows = variant_folding().changes, table.pilots, table.rows
        if not (table.fits and table.first == 1) or 2 * self.rows.shape[1] != cython.sizeof(Entry):
            raise ValueError("a table's dimensions do not fit together")
        self.unknown = cython.cast(Entries, cython.address(self.rows[0, 0]))

    def probe(self, key):  # type: ignore[no-untyped-def]
        """The only entry that can be the key's."""
        return self.unknown + find_row(key, self.pilots, self.rows.shape[0])

    def find(self, key):  # type: ignore[no-untyped-def]
        """The key's entry, or that of an unknown word."""
        entry: Entries = self.probe(key)
        return entry if entry.fingerprint == fingerprint_of(key) | 1 else self.unknown


def with_characters(key, chars, count, changes):  # type: ignore[no-untyped-def]
    """A key after more characters. It starts at 0, and is the same in any script and case."""
    at: Size
    for at in range(count):
        code: cython.uint = chars[at]
        key = finished(extended(key, code ^ changes[code]))
    return key


def hashed(table: WordTable, pages: set[str]) -> PerfectHash:
    """The table's words with their entries. An unknown word is as rare as the rarest.

    `pages` are the titles of an encyclopedia.
    """
    changes: cython.const[uint32_t][::1] = variant_folding().changes
    codes: cython.const[uint32_t][::1] = code_points("".join(table.words) + " ")
    chars: Chars = cython.cast(Chars, cython.address(codes[0]))
    keys = np.empty(len(table.words), np.uint64)
    for number, word in enumerate(table.words):
        keys[number] = with_characters(0, chars, len(word), cython.address(changes[0]))
        chars += len(word)
    keys, firsts = np.unique(keys, return_index=True)
    idf = table.idf[firsts].astype(np.float32)
    repeats = np.log(table.counts[firsts]) + idf
    steps = np.stack([idf * IDF_STEPS, (repeats - repeats.min()) * REPEATS_STEPS], axis=1)
    steps[:, 1] = steps[:, 1].clip(0, HAS_PAGE - 1)
    unknown = [steps[:, 0].max(), np.median(steps[:, 1])]
    steps[:, 1] += HAS_PAGE * np.array([word in pages for word in table.words])[firsts]
    values = np.vstack([unknown, steps]).round().clip(0, 255).astype(np.uint8).view(np.uint16)
    rows = np.stack([fingerprints(keys) | 1, values[1:, 0]], axis=1)
    return PerfectHash.of(keys, rows, blank=[0, values[0, 0]])
