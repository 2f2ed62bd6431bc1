"""The file that holds a model of any kind: safetensors, with a JSON header and a checksum."""

import json
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import DTypeLike, NDArray

from crfseg.errors import CrfsegError
from crfseg.support.memory import CACHE_LINE, aligned_zeros
from crfseg.support.paths import StrPath

FORMAT_VERSION = 1

_DTYPES = {
    f"{kind.upper()}{8 * size}": np.dtype(f"<{kind}{size}")
    for kind in "uif"
    for size in (1, 2, 4, 8)
    if (kind, size) != ("f", 1)
} | {"BOOL": np.dtype(bool)}


@dataclass(frozen=True)
class ModelFile:
    """The content of a model file, and where it was read from."""

    path: Path
    kind: str
    header: dict[str, Any]
    arrays: dict[str, NDArray[Any]]
    version: int = FORMAT_VERSION

    def array(self, name: str, dtype: DTypeLike, ndim: int) -> NDArray[Any]:
        array = self.arrays.get(name)
        if array is None or array.dtype != dtype or array.ndim != ndim:
            raise self.damaged(f"the array {name!r} is missing or has the wrong type")
        return array

    def damaged(self, reason: str) -> CrfsegError:
        return CrfsegError(f"{self.path}: damaged model file: {reason}")

    def digest(self) -> str:
        """A hash of the content, which is the same wherever the file lies."""
        import hashlib

        digest = hashlib.sha256(json.dumps(self.header).encode())
        for name in sorted(self.arrays):
            digest.update(self.arrays[name].data)
        return digest.hexdigest()[:16]

    def save(self, path: StrPath) -> None:
        write_model(path, self.kind, self.header, self.arrays)

    def to_plain(self) -> dict[str, Any]:
        """The content in Python's built-in types, which every system and release reads alike."""
        arrays = {name: (it.dtype.str, it.shape, it.tobytes()) for name, it in self.arrays.items()}
        return {**vars(self), "path": self.path.name, "arrays": arrays, "version": self.version}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "ModelFile":
        arrays = {
            name: np.frombuffer(content, dtype).reshape(shape).copy()
            for name, (dtype, shape, content) in plain["arrays"].items()
        }
        return cls(Path(plain["path"]), plain["kind"], plain["header"], arrays, plain["version"])


def write_model(
    path: StrPath,
    kind: str,
    header: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    from crfseg.support.atomic import atomic_path

    tensors = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    description = {"version": FORMAT_VERSION, "kind": kind, "header": header}
    description["checksum"] = _checksum(header, tensors)
    # One metadata entry, because safetensors writes several in an order that varies by run.
    content = safetensors.numpy.save(tensors, {"crfseg": json.dumps(description)})
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)


def read_model(path: StrPath) -> ModelFile:
    path = Path(path)
    if path.exists() and not path.is_file():
        raise CrfsegError(f"{path}: cannot read the model: it is not a regular file")
    try:
        with path.open("rb") as stream:
            start = stream.read(4)
    except OSError as error:
        raise CrfsegError(f"{path}: cannot read the model: {error.strerror}") from error
    if start == b"lCRF":
        raise CrfsegError(f"{path}: a plain CRFsuite model; use the file that `train -o` wrote")
    try:
        with safetensors.safe_open(path, "numpy") as stored:
            description = json.loads((stored.metadata() or {})["crfseg"])
            if description["version"] > FORMAT_VERSION:
                raise CrfsegError(
                    f"{path}: model format {description['version']} is newer than this crfseg "
                    f"reads ({FORMAT_VERSION}); upgrade crfseg-zh"
                )
            arrays = _read_arrays(path, stored)
        kind, header = str(description["kind"]), dict(description["header"])
        file = ModelFile(path, kind, header, arrays, description["version"])
        checksum = description["checksum"]
    except (safetensors.SafetensorError, LookupError, TypeError, ValueError, RecursionError) as e:
        raise CrfsegError(f"{path}: not a crfseg model, or a truncated one") from e
    if checksum != _checksum(file.header, arrays):
        raise file.damaged("its checksum does not match")
    return file


def _read_arrays(path: Path, stored: Any) -> dict[str, NDArray[Any]]:
    """The arrays as views of one buffer, each from the start of a line of the CPU's cache."""
    names, arrays = stored.offset_keys(), {}
    rest = aligned_zeros(path.stat().st_size + CACHE_LINE * len(names))
    with path.open("rb") as stream:
        # safetensors has checked that the arrays follow the header, and one another.
        stream.seek(8 + int.from_bytes(stream.read(8), "little"))
        for name in names:
            layout = stored.get_slice(name)
            dtype, shape = _DTYPES[layout.get_dtype()], layout.get_shape()
            size = stream.readinto(rest[: math.prod(shape) * dtype.itemsize].data)
            arrays[name] = rest[:size].view(dtype).reshape(shape)
            rest = rest[size + -size % CACHE_LINE :]
    return arrays


def _checksum(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> int:
    checksum = zlib.crc32(json.dumps(header).encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].data, checksum)
    return checksum
