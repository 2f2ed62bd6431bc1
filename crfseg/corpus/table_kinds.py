"""Which files are tables, and of what kind."""

from collections.abc import Callable
from pathlib import Path

from crfseg.corpus.files import readable_paths
from crfseg.errors import CrfsegError
from crfseg.support.compression import plain_suffix
from crfseg.support.paths import Paths, StrPath, listed

CSV, TSV, JSON_LINES, PARQUET, EXCEL = "CSV", "TSV", "JSON Lines", "Parquet", "Excel's format"
_BY_SUFFIX = {
    ".csv": CSV,
    ".tsv": TSV,
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], JSON_LINES),
    **dict.fromkeys([".parquet", ".parq", ".pq"], PARQUET),
    **dict.fromkeys([".xls", ".xlsx"], EXCEL),
}


def checked_inputs(inputs: Paths, column: str | None) -> list[StrPath]:
    """The inputs as a list: tables if a `column` is named, and otherwise files of text."""
    return refuse_tables(readable_paths(inputs)) if column is None else readable_tables(inputs)


def readable_tables(tables: Paths) -> list[StrPath]:
    """One table or several as a list, all checked before any is read."""
    paths = listed(tables)
    for path in paths:
        readable_paths(parts_of(path))
    return paths


def refuse_tables(paths: list[StrPath]) -> list[StrPath]:
    """The paths, unless one is named as a table, whose header and other columns are no text."""
    for path in paths:
        if kind := kind_by_suffix(path):
            advice = "save the sheet as CSV, and " * (kind == EXCEL)
            raise CrfsegError(f"{path} is a table: {advice}name the `column` of text")
    return paths


def kind_by_suffix(path: StrPath) -> str | None:
    """The kind of table that a file's name promises, if any."""
    if Path(path).name.lower().endswith(".parquet.gzip"):  # as pandas' manual names its files
        return PARQUET
    return _BY_SUFFIX.get(plain_suffix(path))


def is_parquet(path: StrPath) -> bool:
    """Whether a table is a Parquet file or a folder of them."""
    return kind_by_suffix(path) == PARQUET or _is_folder(path)


def parts_of(path: StrPath) -> list[StrPath]:
    """A file itself, or the Parquet files of a folder, without the likes of `_SUCCESS`."""
    if not _is_folder(path):
        return [path]
    parts = visible_files(path, _is_hidden)
    if not parts or not all(map(is_parquet, parts)):
        raise CrfsegError(f"cannot read {path}: it is a directory, and not one of .parquet files")
    return parts


def visible_files(folder: StrPath, is_hidden: Callable[[str], bool]) -> list[StrPath]:
    """The files below a folder, in order, but for those with a hidden name on their way."""
    return [
        file
        for file in sorted(Path(folder).rglob("*"))
        if file.is_file() and not any(map(is_hidden, file.relative_to(folder).parts))
    ]


def _is_folder(path: StrPath) -> bool:
    return path != "-" and Path(path).is_dir()


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) and "=" not in name
