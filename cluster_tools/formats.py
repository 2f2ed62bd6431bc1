"""The text files that other tools read and write: word2vec vectors and Brown `paths`."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cluster_tools.brown_clusters import BrownClusters
from cluster_tools.chunks import SIZES, Keys, pack_tokens
from cluster_tools.errors import ClusterError
from cluster_tools.settings import MAX_DIMENSIONS
from cluster_tools.vectors import Vectors

Value = TypeVar("Value")
Fold = Callable[[str], str]


def word2vec_lines(table: Vectors) -> Iterator[str]:
    """The word2vec text format, to the last bit of each number."""
    rows = _writable(table.tokens())
    yield f"{len(rows)} {table.vectors.shape[1]}"
    numbers = " %.9g" * table.vectors.shape[1]
    for token, row in rows.items():
        yield token + numbers % tuple(table.vectors[row].tolist())


def paths_lines(table: BrownClusters) -> Iterator[str]:
    """`bits<TAB>token<TAB>count`, by path and then by falling count."""
    tokens = table.tokens()
    writable = _writable(tokens)
    for row in np.lexsort((-table.counts, table.labels)).tolist():
        if tokens[row] in writable:
            yield f"{table.paths[table.labels[row]]}\t{tokens[row]}\t{table.counts[row]}"


def read_word2vec(lines: Iterable[str], name: str, fold: Fold = str) -> list[Vectors]:
    """A table for each chunk size in the file. The header is optional, as GloVe has none."""
    entries: list[tuple[str, NDArray[np.float32]]] = []
    promised = dimensions = None
    for place, fields in _records(lines, name):
        if dimensions is None:
            is_header = len(fields) == 2 and all(_is_count(field) for field in fields)
            promised, dimensions = map(int, fields) if is_header else (None, len(fields) - 1)
            if dimensions is None or not 1 <= dimensions <= MAX_DIMENSIONS:
                raise ClusterError(f"{place}: vectors must have 1 to {MAX_DIMENSIONS} dimensions")
            if is_header:
                continue
        token = " ".join(fields[: max(1, len(fields) - dimensions)])
        if " " in token and not _is_number(token.rpartition(" ")[2]):  # as GloVe's ". . ."
            fields = [token, *fields[-dimensions:]]
        try:
            with np.errstate(over="ignore"):
                vector = np.array(fields[1:], np.float32)
            if len(vector) != dimensions or not np.isfinite(vector).all():
                raise ValueError
        except ValueError:
            raise ClusterError(f"{place}: expected a token and {dimensions} numbers") from None
        entries.append((fold(fields[0]), vector))
    if promised not in (None, len(entries)):
        raise ClusterError(f"{name}: its header promises {promised} vectors, not {len(entries)}")
    return [Vectors(size, keys, np.stack(rows)) for size, keys, rows in _by_size(entries, name)]


def read_paths(lines: Iterable[str], name: str, fold: Fold = str) -> list[BrownClusters]:
    """A table for each chunk size in the file."""
    entries = []
    for place, fields in _records(lines, name):
        bits, token, count = fields if len(fields) == 3 else ("", "", "")
        if bits.strip("01") or not _is_count(count):
            raise ClusterError(f"{place}: expected a path of 0s and 1s, a token and a count")
        entries.append((fold(token), (bits, int(count))))
    entries.sort(key=lambda entry: -entry[1][1])
    tables = []
    for size, keys, rows in _by_size(entries, name):
        paths = {path: label for label, path in enumerate(sorted({path for path, _ in rows}))}
        labels = np.array([paths[path] for path, _ in rows], np.int32)
        counts = np.array([count for _, count in rows], np.int64)
        tables.append(BrownClusters(size, keys, labels, counts, tuple(paths)))
    return tables


def _writable(tokens: list[str]) -> dict[str, int]:
    """The tokens that can be written: neither format can hold one with a separator in it."""
    return {token: row for row, token in enumerate(tokens) if not {*token} & {*" \t\r\n"}}


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _is_count(field: str) -> bool:
    return field.isdecimal() and len(field) <= 18


def _records(lines: Iterable[str], name: str) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(lines, 1):
        # Not split(): an ideographic space is a token in many Chinese files.
        if fields := list(filter(None, line.rstrip("\r\n").replace("\t", " ").split(" "))):
            yield f"{name}, line {number}", fields


def _by_size(
    entries: list[tuple[str, Value]], name: str
) -> Iterator[tuple[int, Keys, list[Value]]]:
    """The tokens by size, less the longer ones. Of tokens that are alike, the first is kept."""
    groups = {size: [entry for entry in entries if len(entry[0]) == size] for size in SIZES}
    if not any(groups.values()):
        raise ClusterError(f"{name}: no token has 1 to {max(SIZES)} characters")
    for size, group in groups.items():
        if group:
            keys = pack_tokens([token for token, _ in group], size)
            keys, firsts = np.unique(keys, return_index=True)
            yield size, keys, [group[first][1] for first in firsts]
