"""Reading the weights out of the file that CRFsuite writes."""

import os
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.lattice.labels import LABELS

DIVERGED = "training diverged: its parameters are too extreme for this corpus"

_HEADER = struct.Struct("<4sI4s9I")
# What follows it. Each part starts with its name and its size, and the header says where.
_PARTS = (b"FEAT", b"CQDB", b"CQDB", b"LFRF", b"AFRF")
_FEATURE = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("label", "<u4"), ("w", "<f8")])
_PROBE_BYTES = 1 << 16


@dataclass(frozen=True)
class CrfsuiteWeights:
    """CRFsuite's weights, in the order of LABELS. `attributes` has a row for each name."""

    attributes: NDArray[np.float32]
    transitions: NDArray[np.float32]


def read_whole(path: Path) -> bytes:
    """The file's bytes, checked: CRFsuite does not report a failed write, and may leave holes."""
    problem = f"CRFsuite could not write its model in the temporary folder {path.parent.parent}"
    try:
        content = path.read_bytes()
        # Whatever stopped a write of CRFsuite's stops this one too, and tells why.
        with path.open("ab") as stream:
            stream.write(os.urandom(_PROBE_BYTES))
            stream.flush()
            os.fsync(stream.fileno())
    except OSError as error:
        raise CrfsegError(f"{problem}: {error.strerror}") from error
    if not _has_every_part(content):
        raise CrfsegError(f"{problem}: is the disk full?")
    return content


def _has_every_part(content: bytes) -> bool:
    if len(content) < _HEADER.size:
        return False
    header = _HEADER.unpack_from(content)
    starts = header[7:]
    for name, start, end in zip(_PARTS, starts, [*starts[1:], len(content)], strict=True):
        size = int.from_bytes(content[start + 4 : start + 8], "little")
        if not content.startswith(name, start) or not 0 <= end - start - size < 4:  # alignment
            return False
    return bool(header[1] == len(content))


def read_weights(content: bytes, names: Sequence[str]) -> CrfsuiteWeights:
    """The weights in CRFsuite's file. `Tagger.info()` has them too, but is slow and rounds."""
    features_at, labels_at, attributes_at = _HEADER.unpack_from(content)[7:10]
    (count,) = struct.unpack_from("<I", content, features_at + 8)
    features = np.frombuffer(content, _FEATURE, count, features_at + 12)
    if not (features["is_transition"] == 0).any():
        raise CrfsegError("training kept no feature of the characters: check its parameters")
    if not np.isfinite(features["w"].astype(np.float32)).all():
        raise CrfsegError(DIVERGED)

    label_ids = np.array([LABELS.index(label) for label in _strings(content, labels_at)])
    stored_ids = {name: number for number, name in enumerate(_strings(content, attributes_at))}
    # The extra row stays zero, for the names that CRFsuite dropped or never saw.
    stored = np.zeros((len(stored_ids) + 1, len(LABELS)), np.float32)
    transitions = np.zeros((len(LABELS), len(LABELS)), np.float32)
    states, steps = (features[features["is_transition"] == kind] for kind in (0, 1))
    stored[states["source"], label_ids[states["label"]]] = states["w"]
    transitions[label_ids[steps["source"]], label_ids[steps["label"]]] = steps["w"]
    return CrfsuiteWeights(stored[[stored_ids.get(name, -1) for name in names]], transitions)


def _strings(content: bytes, table_at: int) -> list[str]:
    """A CQDB table, by id. Each record is an id, a size and a string that ends in NUL."""
    count, index_at = struct.unpack_from("<II", content, table_at + 16)
    records = np.frombuffer(content, "<u4", count, table_at + index_at).astype(np.intp)
    return [content[at : content.index(0, at)].decode() for at in (records + table_at + 8).tolist()]
