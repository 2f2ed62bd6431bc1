"""Training with CRFsuite, and reading the weights out of the file that it writes."""

import ctypes
import os
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from crfseg.errors import CrfsegError
from crfseg.features.extraction import Extraction
from crfseg.lattice.labels import LABELS
from crfseg.support.progress import progress

_HEADER = struct.Struct("<4sI4s9I")
_FEATURE = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("label", "<u4"), ("w", "<f8")])
_TRAINING, _HELD_OUT = 0, 1


@dataclass(frozen=True)
class Iteration:
    number: int
    loss: float
    dev_accuracy: float | None


@dataclass(frozen=True)
class Weights:
    """By label, in the order of LABELS. `attributes` has a row for each name of the extraction."""

    attributes: NDArray[np.float32]
    transitions: NDArray[np.float32]


class Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    """CRFsuite's trainer, fed from extractions."""

    def __init__(self, algo: str, params: Mapping[str, Any]) -> None:
        super().__init__(algo, dict(params), verbose=False)
        self._holdout = -1

    def add(self, extraction: Extraction, labels: str, *, held_out: bool = False) -> None:
        """Append the extraction's sentences. `labels` has one for each character."""
        if held_out:
            self._holdout = _HELD_OUT
        group = _HELD_OUT if held_out else _TRAINING
        sentences = zip(item_sequences(extraction), pairwise(extraction.padded.bounds), strict=True)
        total = len(extraction.padded.bounds) - 1
        for items, (start, end) in progress(sentences, desc="features", total=total, unit=" lines"):
            self.append(items, list(labels[start:end]), group)

    def run(self, path: Path, seed: int, on_iteration: Callable[[Iteration], object]) -> None:
        self._on_iteration = on_iteration
        # The online algorithms shuffle with the C library's generator, for which 0 means 1.
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).srand(seed % (2**31 - 1) + 1)
        with progress(desc="training", total=self.get("max_iterations")) as self._bar:
            self.train(str(path), self._holdout)

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            last = self.logparser.last_iteration
            self._bar.update()
            self._on_iteration(
                Iteration(last["num"], last["loss"], last.get("item_accuracy_float"))
            )


def item_sequences(
    extraction: Extraction,
) -> Iterator[list[list[bytes]] | list[dict[bytes, float]]]:
    """Each sentence, as python-crfsuite takes it."""
    names = np.array([name.encode() for name in extraction.names], object)
    for batch in extraction.batches():
        attributes = names[batch.ids].tolist()
        values = None if batch.values is None else batch.values.tolist()
        # A sentence at a time: items that outlive a few collections set off full ones.
        for first, last in pairwise([0, *accumulate(batch.lengths)]):
            spans = pairwise(batch.ends[first : last + 1])
            if values is None:
                yield [attributes[a:b] for a, b in spans]
            else:
                yield [dict(zip(attributes[a:b], values[a:b], strict=True)) for a, b in spans]


def read_weights(path: Path, names: Sequence[str]) -> Weights:
    """`Tagger.info()` would do, but it is slow, rounds, and crashes on a truncated file."""
    content = path.read_bytes()
    # CRFsuite does not report a failed write.
    if len(content) < _HEADER.size or _HEADER.unpack_from(content)[1] != len(content):
        raise CrfsegError("CRFsuite could not write its model: is the disk full?")
    features_at, labels_at, attributes_at = _HEADER.unpack_from(content)[7:10]
    (count,) = struct.unpack_from("<I", content, features_at + 8)
    features = np.frombuffer(content, _FEATURE, count, features_at + 12)
    if not (features["is_transition"] == 0).any():
        raise CrfsegError("training kept no feature of the characters: check its parameters")
    if not np.isfinite(features["w"].astype(np.float32)).all():
        raise CrfsegError("training diverged: its parameters are too extreme for this corpus")

    label_ids = np.array([LABELS.index(label) for label in _strings(content, labels_at)])
    stored_ids = {name: number for number, name in enumerate(_strings(content, attributes_at))}
    # The extra row stays zero, for the names that CRFsuite dropped or never saw.
    stored = np.zeros((len(stored_ids) + 1, len(LABELS)), np.float32)
    transitions = np.zeros((len(LABELS), len(LABELS)), np.float32)
    states, steps = (features[features["is_transition"] == kind] for kind in (0, 1))
    stored[states["source"], label_ids[states["label"]]] = states["w"]
    transitions[label_ids[steps["source"]], label_ids[steps["label"]]] = steps["w"]
    return Weights(stored[[stored_ids.get(name, -1) for name in names]], transitions)


def _strings(content: bytes, table_at: int) -> list[str]:
    """A CQDB table, by id. Each record is an id, a size and a string that ends in NUL."""
    count, index_at = struct.unpack_from("<II", content, table_at + 16)
    records = np.frombuffer(content, "<u4", count, table_at + index_at).astype(np.intp)
    return [content[at : content.index(0, at)].decode() for at in (records + table_at + 8).tolist()]
