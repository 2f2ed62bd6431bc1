"""A folder of representations: one .npz file a table, and a manifest with their checksums."""

import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import IO, Any, ClassVar, Self, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from cluster_tools.brown_clusters import BrownClusters
from cluster_tools.chunk_statistics import Statistics, Vocabulary
from cluster_tools.chunks import SIZES, Chunks
from cluster_tools.errors import ClusterError
from cluster_tools.formats import paths_lines, word2vec_lines
from cluster_tools.kmeans_clusters import Clusters
from cluster_tools.settings import KINDS
from cluster_tools.vectors import Vectors

MANIFEST = "representations.json"
FORMAT_VERSION = 1
EXPORTS = {"vectors": "vectors-{}.txt", "brown": "brown-{}.paths"}
UNKNOWN_FREQUENCY = 1e-7

Stored = TypeVar("Stored", bound=Chunks)


def folder_files(path: Path, *, exports: bool) -> list[Path]:
    """Every file that learning may write into a folder."""
    names = [f"{kind}-{{}}.npz" for kind in ("counts", *KINDS)] + [*EXPORTS.values()] * exports
    return [path / MANIFEST, *(path / name.format(size) for name in names for size in SIZES)]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that is either whole or as it was."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


@dataclass(frozen=True)
class Stage:
    """The record of how one table was made."""

    settings: dict[str, Any]
    chunks: int
    seconds: float
    cpu_seconds: float
    crc32: int
    source_crc32: int | None = None  # of the table that it was made from
    version: str = ""


@dataclass
class Representations:
    """The tables learnt from one text. A table's name is its kind and chunk size: `brown-2`."""

    path: Path
    folding: str
    characters: int
    text_crc32: int
    stages: dict[str, Stage] = field(default_factory=dict)
    unfinished: list[str] = field(default_factory=list)

    error: ClassVar[type[ClusterError]] = ClusterError

    @classmethod
    def open(cls, path: str | os.PathLike[str], folding: str | None = None) -> Self:
        """Open a finished folder. If `folding` is given, the text must have been folded by it."""
        folder = cls.open_unfinished(Path(path))
        if folder.unfinished:
            raise cls.error(
                f"{path} is half-written: learning has not finished {folder.unfinished[0]}; "
                "run the same command again to resume"
            )
        if folding not in (None, folder.folding):
            raise cls.error(
                f"{path} was learnt from text with another folding ({folder.folding}, not "
                f"{folding}), so its chunks would not match: learn it again"
            )
        return folder

    @classmethod
    def open_unfinished(cls, path: Path) -> Self:
        if not (path / MANIFEST).is_file():
            reason = f"it has no {MANIFEST}" if path.exists() else "it does not exist"
            raise cls.error(f"{path} is not a folder of representations: {reason}")
        try:
            stored = json.loads((path / MANIFEST).read_bytes())
            if (version := stored["format_version"]) == FORMAT_VERSION:
                return msgspec.convert(stored | {"path": path}, cls)
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise cls.error(f"{path / MANIFEST} is damaged: delete it and learn again") from error
        raise cls.error(
            f"{path} has format version {version!r}, and this release reads {FORMAT_VERSION}"
        )

    def vocabulary(self, size: int) -> Vocabulary:
        return self._read(Vocabulary, "counts", size)

    def statistics(self, size: int) -> Statistics:
        return self._read(Statistics, "pmi", size)

    def vectors(self, size: int) -> Vectors:
        return self._read(Vectors, "vectors", size)

    def kmeans(self, size: int) -> Clusters:
        return self._read(Clusters, "kmeans", size)

    def brown(self, size: int) -> BrownClusters:
        return self._read(BrownClusters, "brown", size)

    def frequencies(self, table: Chunks) -> NDArray[np.float64]:
        """Each chunk's count per character of text. An uncounted chunk is taken as rare."""
        frequencies = np.full(len(table), UNKNOWN_FREQUENCY)
        if f"counts-{table.size}" in self.stages:
            counted = self.vocabulary(table.size)
            rows = counted.find(table.keys)
            frequencies[rows >= 0] = counted.counts[rows[rows >= 0]] / self.characters
        return frequencies

    def export(self) -> None:
        """Write the vectors as word2vec files and the Brown clusters as `paths` files."""
        for size in SIZES:
            files = {}
            if f"vectors-{size}" in self.stages:
                files[EXPORTS["vectors"].format(size)] = word2vec_lines(self.vectors(size))
            if f"brown-{size}" in self.stages:
                files[EXPORTS["brown"].format(size)] = paths_lines(self.brown(size))
            for name, lines in files.items():
                with replacing(self.path / name) as stream:
                    stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)

    def is_intact(self, name: str) -> bool:
        file = self._file(name)
        return name in self.stages and file.is_file() and _checksum(file) == self.stages[name].crc32

    def add(self, name: str, table: Chunks, **record: Any) -> None:
        """Store a table. `record` has the fields of its `Stage` that the table does not tell."""
        with replacing(self._file(name)) as stream:
            np.savez(stream, **table.parts())
        self.stages[name] = Stage(chunks=len(table), crc32=_checksum(self._file(name)), **record)
        self.write_manifest()

    def copy_to(self, path: Path, names: Container[str]) -> None:
        """Make a folder with those of the named tables that are intact here."""
        stages = {n: stage for n, stage in self.stages.items() if n in names and self.is_intact(n)}
        copy = replace(self, path=path, stages=stages, unfinished=[])
        path.mkdir(exist_ok=True)
        for name in stages:
            shutil.copyfile(self._file(name), copy._file(name))
        copy.write_manifest()

    def write_manifest(self) -> None:
        manifest = {"format_version": FORMAT_VERSION, **asdict(self)}
        del manifest["path"]
        with replacing(self.path / MANIFEST) as stream:
            stream.write(json.dumps(manifest, indent=2).encode() + b"\n")

    def _file(self, name: str) -> Path:
        return self.path / f"{name}.npz"

    def _read(self, table: type[Stored], kind: str, size: int) -> Stored:
        name = f"{kind}-{size}"
        if name not in self.stages:
            raise self.error(
                f"{self.path} has no {kind} for {size}-character chunks: it holds "
                f"{', '.join(self.stages) or 'nothing'}"
            )
        damaged = self.error(
            f"{self._file(name)} is missing or damaged: learn into this folder again to repair it"
        )
        if not self.is_intact(name):
            raise damaged
        try:
            with np.load(self._file(name)) as stored:
                arrays = {**stored, "size": size}
            if "paths" in arrays:
                arrays["paths"] = tuple(arrays["paths"].tolist())
            return table(**arrays)
        except (ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise damaged from error
