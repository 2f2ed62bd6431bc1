"""What general text says of a word, found by a hash so that no string is made."""

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Calloc, PyMem_Free
from cython.cimports.crfseg.keywords._statistics import Entry
from cython.cimports.libc.stdint import uint32_t, uint64_t

from crfseg.keywords.frequencies import WordTable
from crfseg.segmenting.compound_list import entry_folding
from crfseg.text.folding import code_points

_MULTIPLIER = cython.declare(uint64_t, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class Statistics:
    """Each word's IDF in tens, and how much a document repeats it, by linear probing."""

    def __init__(self, table: WordTable) -> None:
        idf = table.idf.astype(np.float32)
        repeats = np.log(table.counts) + idf
        repeats -= repeats.min()
        self.unknown = Entry(0, idf.max() / 10, np.median(repeats))
        self.changes, self.size = entry_folding().changes, 3 * len(idf) // 2 + 1
        self.entries = cython.cast(
            cython.pointer[Entry], PyMem_Calloc(self.size, cython.sizeof(Entry))
        )
        if not self.entries:
            raise MemoryError
        codes: cython.const[uint32_t][::1] = code_points("".join(table.words) + " ")
        chars = cython.cast(cython.pointer[cython.Py_UCS4], cython.address(codes[0]))
        word: str
        for word, tens, repeated in zip(
            table.words, (idf / 10).tolist(), repeats.tolist(), strict=True
        ):
            key: uint64_t = self.extended(0, chars, len(word))
            self.probe(key)[0] = Entry(_check(key), tens, repeated)
            chars += len(word)

    def __dealloc__(self) -> None:
        PyMem_Free(self.entries)

    def extended(self, key, chars, count):  # type: ignore[no-untyped-def]
        """The key after more characters. It starts at 0, and is the same in any script and case."""
        at: cython.Py_ssize_t
        for at in range(count):
            code: cython.uint = chars[at]
            key = (key ^ key >> 29 ^ (code ^ self.changes[code]) + 1) * _MULTIPLIER
        return key

    def home(self, key):  # type: ignore[no-untyped-def]
        return self.entries + ((key >> 32) * self.size >> 32)

    def probe(self, key):  # type: ignore[no-untyped-def]
        """The key's entry, or the empty one that it would take."""
        entry: cython.pointer[Entry] = self.home(key)
        while entry.check and entry.check != _check(key):
            entry = entry + 1 if entry + 1 < self.entries + self.size else self.entries
        return entry

    def find(self, key):  # type: ignore[no-untyped-def]
        entry: cython.pointer[Entry] = self.probe(key)
        return entry if entry.check else cython.address(self.unknown)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _check(key: uint64_t) -> uint32_t:
    return cython.cast(uint32_t, key >> 8) | 1
