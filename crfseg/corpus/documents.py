"""A collection's documents: files, their lines, the cells of a column, or texts in memory."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crfseg.corpus.files import read_lines
from crfseg.corpus.reading import ReadOptions
from crfseg.corpus.table_kinds import checked_inputs, is_parquet, parts_of, visible_files
from crfseg.corpus.tables import read_column
from crfseg.errors import CrfsegError
from crfseg.support.paths import Paths, StrPath, is_path, listed, names_files
from crfseg.text.values import is_missing


def files_or_texts(given: Any, column: str | None) -> tuple[list[StrPath], Iterator[str]]:
    """The paths that are given; or else the texts, or a data frame's `column`, still unread."""
    if hasattr(given, "columns"):
        return [], checked_texts(given if column is None else given[column])
    if isinstance(given, str) and given != "-" and not os.path.exists(given):  # noqa: PTH110
        raise CrfsegError(f"cannot read {given!r:.80}: no such file; give a text in a list")
    if isinstance(given, str | os.PathLike) or column is not None:
        return listed(given), iter(())
    items = iter(_python_values(given))
    first = list(islice(items, 2))  # "-" may come before a path
    if any(map(is_path, first)) and names_files(paths := [*first, *items]):
        return paths, iter(())
    return [], checked_texts(chain(first, items))


def checked_texts(items: Iterable[object]) -> Iterator[str]:
    """The texts, where a missing one is empty."""
    if isinstance(items, str) or hasattr(items, "columns"):
        raise TypeError(f"expected a list or a column of texts, not a {type(items).__name__}")
    for place, item in enumerate(_python_values(items)):
        if isinstance(item, str):
            yield item
        elif is_missing(item):
            yield ""
        else:
            raise TypeError(
                f"expected a str, not {type(item).__name__}, at index {place} of the texts"
            )


def _python_values(items: Any) -> Iterable[Any]:
    """The items, of which an Arrow column would otherwise give its own scalars."""
    return (item.as_py() for item in items) if hasattr(items, "to_pylist") else items


def document_files(paths: Paths, column: str | None) -> list[StrPath]:
    """The files, all checked: tables if a `column` is named. A folder gives those below it."""
    files = [file for path in listed(paths) for file in _files_below(path)]
    return checked_inputs(files, column)


def _files_below(path: StrPath) -> list[StrPath]:
    if path == "-" or not Path(path).is_dir():
        return [path]
    files = visible_files(path, lambda name: name.startswith("."))
    if not files:
        raise CrfsegError(f"cannot read {path}: the folder has no files")
    # Spark leaves the likes of _SUCCESS beside its tables.
    return parts_of(path) if any(map(is_parquet, files)) else files


def texts_of(
    path: StrPath, column: str | None, by_line: bool, unwrap: bool, reading: ReadOptions
) -> Iterator[str]:
    """The cells of a `column`, where a missing one is empty; or a file's lines; or its blocks."""
    if by_line and (unwrap or column is not None):
        raise CrfsegError(f"`by_line` cannot be used with {'`unwrap`' if unwrap else '`column`'}")
    if by_line:
        return read_lines(path, reading.encoding, reading.errors)
    if column is None:
        return reading.unwrapped_blocks(path) if unwrap else reading.blocks(path)
    cells = (cell or "" for cell in read_column([path], column, reading.encoding, reading.errors))
    return unwrapped(cells) if unwrap else cells


def unwrapped(texts: Iterator[str]) -> Iterator[str]:
    from crfseg.text.wrapping import unwrap  # its patterns take time to compile

    return map(unwrap, texts)
