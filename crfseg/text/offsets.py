"""Making and freeing tokens, which done in the usual way costs as much as finding the words."""

import cython
from cython.cimports.cpython.list import PyList_SET_ITEM
from cython.cimports.cpython.object import PyObject, PyTypeObject, destructor
from cython.cimports.cpython.ref import Py_DECREF, Py_INCREF, Py_XDECREF
from cython.cimports.cpython.tuple import PyTuple_New, PyTuple_SET_ITEM
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.offsets import (
    MAX_SPARES,
    READY_OFFSETS,
    Py_SIZE,
    PyObject_GC_Del,
    PyObject_GC_UnTrack,
    PyObject_Init,
    forget_hash,
    item_of,
    new_tuple,
)

from crfseg.text.tokens import Token

# Python keeps ready only the integers up to 256.
_OFFSETS = cython.declare(tuple, tuple(range(READY_OFFSETS)))
# Freed tokens wait here to be used again, as Python's plain tuples do.
_spare = cython.declare(cython.pointer[PyObject][MAX_SPARES])
_spares = cython.declare(Size, 0)
_TOKEN = cython.declare(
    cython.pointer[PyTypeObject], cython.cast(cython.pointer[PyTypeObject], Token)
)


def add_offsets(words: list, token_type: type) -> list:  # type: ignore[type-arg]
    """Turn each of a text's words into a `Token` or a plain `tuple`, in place."""
    offset: Size = 0
    start: object = 0
    i: Size
    for i in range(len(words)):
        word: object = words[i]
        offset += len(cython.cast(str, word))
        end: object = _number(offset)
        token: object = _triple(token_type, word, start, end)
        Py_INCREF(token)
        PyList_SET_ITEM(words, i, token)
        Py_DECREF(word)
        start = end
    return words


def add_confidences(words, factors):  # type: ignore[no-untyped-def]
    """Turn each word into its `Token` and the product of its characters' factors, in place."""
    offset: Size = 0
    start: object = 0
    i: Size
    k: Size
    for i in range(len(words)):
        word: object = words[i]
        length: Size = len(cython.cast(str, word))
        confidence: cython.double = 1
        for k in range(offset, offset + length):
            confidence *= factors[k]
        offset += length
        end: object = _number(offset)
        pair: object = (_triple(cython.cast(type, _TOKEN), word, start, end), min(confidence, 1.0))
        PyObject_GC_UnTrack(cython.cast(cython.p_void, pair))
        Py_INCREF(pair)
        PyList_SET_ITEM(words, i, pair)
        Py_DECREF(word)
        start = end
    return words


def new_token(token_type, word, start, end):  # type: ignore[no-untyped-def]
    return _triple(token_type, word, _number(start), _number(end))


@cython.cfunc
@cython.inline
def _number(offset: Size) -> object:
    if offset < READY_OFFSETS:
        return _OFFSETS[offset]
    return offset


@cython.cfunc
@cython.inline
def _triple(token_type: type, word: object, start: object, end: object) -> object:
    """The collector never hears of it: strings and numbers make no cycle."""
    global _spares
    if token_type is tuple:
        token: object = PyTuple_New(3)
        PyObject_GC_UnTrack(cython.cast(cython.p_void, token))
    else:
        if _spares:
            _spares -= 1
            token = PyObject_Init(_spare[_spares], _TOKEN)
        else:
            token = new_tuple(_TOKEN, 3)
        forget_hash(token)
    _put(token, 0, word)
    _put(token, 1, start)
    _put(token, 2, end)
    return token


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _put(token: object, index: Size, item: object) -> cython.void:
    Py_INCREF(item)
    PyTuple_SET_ITEM(token, index, item)


@cython.cfunc
@cython.exceptval(check=False)
def _free(token: cython.pointer[PyObject]) -> cython.void:
    """Free a token. Python's own routine first looks for finalisers, slots and weak references."""
    global _spares
    token_type: cython.pointer[PyObject] = cython.cast(cython.pointer[PyObject], token.ob_type)
    i: Size
    PyObject_GC_UnTrack(token)
    for i in range(Py_SIZE(token)):
        Py_XDECREF(item_of(token, i))
    if token.ob_type == _TOKEN and Py_SIZE(token) == 3 and _spares < MAX_SPARES:
        _spare[_spares] = token
        _spares += 1
    else:
        PyObject_GC_Del(token)
    Py_XDECREF(token_type)


_TOKEN.tp_dealloc = cython.cast(destructor, _free)
