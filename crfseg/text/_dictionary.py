"""Marks the gaps in and around a dictionary's words."""

import cython
from cython.cimports.crfseg.text._gaps import CUT, JOIN, Marker
from cython.cimports.crfseg.text._trie import BLOCK, LONGEST, Trie
from cython.cimports.libc.stdlib import calloc, free


@cython.cclass
class HardWords(Marker):
    """Makes a token of the leftmost word, then the longest, that cuts into nothing joined.

    `guard` says what counts as joined where the markers before this one do not.
    """

    words: Trie
    guard: Marker

    def __init__(self, words: Trie, guard: Marker | None) -> None:
        self.words = words
        self.guard = guard

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: cython.pointer[cython.const[cython.Py_UCS4]],
        length: cython.Py_ssize_t,
        gaps: cython.p_schar,
    ) -> cython.int:
        joined: cython.p_schar = gaps
        if self.guard is not None:
            joined = cython.cast(cython.p_schar, calloc(length + 1, 1))
            if not joined or self.guard.mark(chars, length, joined):
                free(joined)
                return -1
        starts = cython.declare(cython.Py_ssize_t[BLOCK])
        sizes = cython.declare(cython.int[LONGEST])
        taken: cython.Py_ssize_t = 0
        block: cython.Py_ssize_t = 0
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        while block < length:
            block_end: cython.Py_ssize_t = min(block + BLOCK, length)
            for index in range(self.words.starts(chars, block, block_end, length, starts)):
                start: cython.Py_ssize_t = starts[index]
                if start < taken or joined[start] == JOIN:
                    continue
                count: cython.int = self.words.matches(chars + start, length - start, sizes)
                while count and joined[start + sizes[count - 1]] == JOIN:
                    count -= 1
                if count:
                    taken = start + sizes[count - 1]
                    gaps[start] = gaps[taken] = CUT
                    for at in range(start + 1, taken):
                        gaps[at] = JOIN
            block = max(block_end, taken)
        if joined != gaps:
            free(joined)
        return 0


@cython.cclass
class SoftWords(Marker):
    """Pushes the undecided gaps inside the longest word at each position towards a join."""

    words: Trie
    push: cython.int

    def __init__(self, words: Trie, push: int) -> None:
        self.words = words
        self.push = push

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: cython.pointer[cython.const[cython.Py_UCS4]],
        length: cython.Py_ssize_t,
        gaps: cython.p_schar,
    ) -> cython.int:
        starts = cython.declare(cython.Py_ssize_t[BLOCK])
        sizes = cython.declare(cython.int[LONGEST])
        block: cython.Py_ssize_t = 0
        index: cython.Py_ssize_t
        at: cython.Py_ssize_t
        while block < length:
            block_end: cython.Py_ssize_t = min(block + BLOCK, length)
            for index in range(self.words.starts(chars, block, block_end, length, starts)):
                start: cython.Py_ssize_t = starts[index]
                count: cython.int = self.words.matches(chars + start, length - start, sizes)
                if count and gaps[start] != JOIN and gaps[start + sizes[count - 1]] != JOIN:
                    for at in range(start + 1, start + sizes[count - 1]):
                        if gaps[at] == 0:
                            gaps[at] = -self.push
            block = block_end
        return 0
