"""Cutting an Arrow column of texts into one of lists of words.

A row's words join to its text, so the result shares the column's bytes and adds only offsets.
"""

from functools import partial
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.pipeline._arrow import word_starts
from crfseg.search import Analyzer
from crfseg.segmenter import Segmenter, usable_threads
from crfseg.support.extras import require
from crfseg.support.parallel import map_on_threads

pa = require("pyarrow", "arrow")

# Enough that threads seldom meet at the GIL, and few enough that they all finish together.
_PIECE_BYTES = 1 << 18

Offsets = NDArray[np.signedinteger[Any]]


class _Piece(NamedTuple):
    """Some rows of one chunk, and the number of the first in the whole column."""

    texts: Any
    first_row: int


def cut_column(column: Any, segmenter: Segmenter, threads: int | None = None) -> Any:
    """The words of each row of a `pyarrow.ChunkedArray`, in chunks of the same lengths.

    Args:
        column: Strings. A null gives a null.
        segmenter: Any segmenter.
        threads: How many to use; by default one for each core.
    """
    text_type = _text_type(column)
    chunks = [_with_offsets(chunk, text_type) for chunk in column.chunks if len(chunk)]
    first_rows = accumulate(map(len, chunks), initial=0)
    groups = list(map(_pieces, chunks, first_rows))
    pieces = [piece for group in groups for piece in group]
    threads = usable_threads(segmenter, threads)
    results = iter(map_on_threads(partial(_cut_piece, segmenter=segmenter), pieces, threads))
    lists = [
        _lists(chunk, *zip(*islice(results, len(group)), strict=True))
        for chunk, group in zip(chunks, groups, strict=True)
    ]
    return pa.chunked_array(lists, _list_type(text_type))


def analyse_column(column: Any, analyzer: Analyzer) -> Any:
    """As `cut_column`, but with each row's search terms, which have bytes of their own."""
    text_type, lists, first_row = _text_type(column), [], 0
    for chunk in filter(len, column.chunks):
        for piece in _pieces(_with_offsets(chunk, text_type), first_row):
            _validate(piece)
            rows = [None if text is None else analyzer(text) for text in piece.texts.to_pylist()]
            lists.append(pa.array(rows, _list_type(text_type)))
        first_row += len(chunk)
    return pa.chunked_array(lists, _list_type(text_type))


def _text_type(column: Any) -> Any:
    """The type that can hold the column: `string` or `large_string`."""
    if pa.types.is_string(column.type):
        return column.type
    values = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    is_text = values in (pa.string(), pa.large_string(), pa.string_view())
    if not is_text and column.null_count < len(column):
        raise CrfsegError(f"expected a column of strings, not of {column.type}")
    return pa.large_string()


def _list_type(text_type: Any) -> Any:
    return (pa.list_ if pa.types.is_string(text_type) else pa.large_list)(text_type)


def _with_offsets(chunk: Any, text_type: Any) -> Any:
    """The chunk as `text_type`, in which no null takes up bytes: those would fall to a word."""
    if chunk.null_count == len(chunk):
        return pa.nulls(len(chunk), text_type)
    if pa.types.is_dictionary(chunk.type):
        return chunk.dictionary.cast(text_type).take(chunk.indices)
    if chunk.type != text_type:
        chunk = chunk.cast(text_type)
    if chunk.null_count and np.diff(_offsets(chunk))[np.asarray(chunk.is_null())].any():
        return chunk.take(np.arange(len(chunk)))
    return chunk


def _offsets(texts: Any) -> Offsets:
    dtype = np.int32 if pa.types.is_string(texts.type) else np.int64
    offsets: Offsets = np.frombuffer(texts.buffers()[1], dtype, texts.offset + len(texts) + 1)
    return offsets[texts.offset :]


def _pieces(chunk: Any, first_row: int) -> list[_Piece]:
    offsets = _offsets(chunk)
    marks = np.arange(offsets[0], offsets[-1], _PIECE_BYTES).astype(offsets.dtype)
    bounds = sorted({0, *offsets.searchsorted(marks).tolist(), len(chunk)})
    return [_Piece(chunk[start:end], first_row + start) for start, end in pairwise(bounds)]


def _cut_piece(piece: _Piece, segmenter: Segmenter) -> tuple[Offsets, Offsets]:
    """Where each word starts among the chunk's bytes, and how many words each row has."""
    _validate(piece)
    offsets = _offsets(piece.texts)
    if segmenter.decider.is_compiled:
        data = np.frombuffer(piece.texts.buffers()[2] or b"", np.uint8)
        starts, counts = word_starts(segmenter.decider.marker_chain, data, offsets.astype(np.int64))
    else:
        texts = [text or "" for text in piece.texts.to_pylist()]
        words = pa.array(segmenter.cut_batch(texts, threads=1), _list_type(piece.texts.type))
        starts, counts = offsets[0] + _offsets(words.values)[:-1], np.diff(words.offsets)
    return starts.astype(offsets.dtype), counts


def _validate(piece: _Piece) -> None:
    try:
        piece.texts.validate(full=True)
    except pa.ArrowInvalid as error:
        if len(piece.texts) > 1:
            half = len(piece.texts) // 2
            _validate(_Piece(piece.texts[:half], piece.first_row))
            _validate(_Piece(piece.texts[half:], piece.first_row + half))
        raise CrfsegError(f"row {piece.first_row} is not valid UTF-8") from error


def _lists(chunk: Any, starts: tuple[Offsets, ...], counts: tuple[Offsets, ...]) -> Any:
    word_offsets = np.concatenate([*starts, _offsets(chunk)[-1:]])
    row_offsets = np.concatenate([[0], *counts]).cumsum(dtype=word_offsets.dtype)
    buffers = [None, pa.py_buffer(word_offsets), chunk.buffers()[2]]
    words = pa.Array.from_buffers(chunk.type, len(word_offsets) - 1, buffers)
    validity = chunk.is_valid().buffers()[1] if chunk.null_count else None
    buffers = [validity, pa.py_buffer(row_offsets)]
    return pa.Array.from_buffers(_list_type(chunk.type), len(chunk), buffers, children=[words])
