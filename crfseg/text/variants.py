"""The form that a word shares with its variants in case, width and script."""

import cython

from crfseg.text.folding import variant_folding

_CHANGES = cython.declare(cython.const[cython.uint][::1], variant_folding().changes)


def fold(word: str) -> str:
    """The word in simplified characters and narrow lower case, more quickly than by a Folding."""
    character: cython.Py_UCS4
    for character in word:
        if _CHANGES[cython.cast(cython.uint, character)]:
            return "".join([_folded(character) for character in word])
    return word


@cython.cfunc
def _folded(character: cython.Py_UCS4) -> str:
    code: cython.uint = character
    return chr(code ^ _CHANGES[code])
