"""A compiled CRF, and how it lies in a model file."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.bundled import DEFAULT, is_bundled
from crfseg.crf._decoder import CrfDecoder
from crfseg.crf.packing import PackedTable
from crfseg.lattice.model import Lattice
from crfseg.modelfile import ModelFile, write_model
from crfseg.modelfile.words import unpack_words
from crfseg.support.paths import StrPath
from crfseg.text.folding import Folding
from crfseg.text.grams import Channel

KIND = "crf"
RERANKER = "reranker"
_HEADER_BYTES = 20_000
_LAYOUT = ("channel", "shape", "start", "width", "has_gates", "reads_padding")


@dataclass(frozen=True, eq=False)
class CrfModel:
    """A CRF as look-up tables. `provenance` says what it was trained on, and how.

    `reranker` is its second stage, still as stored: a file within its own, or "default" for the
    bundled one.
    """

    tables: Sequence[PackedTable]
    step: int
    transitions: NDArray[np.int16]
    folding: Folding
    classes: NDArray[np.uint8] | None
    packed_words: NDArray[np.uint8]
    provenance: dict[str, Any]
    reranker: ModelFile | str | None = None

    @cached_property
    def decoder(self) -> CrfDecoder:
        transitions = self.transitions.tolist()
        return CrfDecoder(self.tables, self.step, transitions, self.folding.changes, self.classes)

    @cached_property
    def words(self) -> list[str]:
        return unpack_words(self.packed_words)

    @property
    def size(self) -> int:
        """An upper bound on the bytes of its file, without a reranker."""
        return sum(array.nbytes for array in self._arrays().values()) + _HEADER_BYTES

    def lattices(self, sentences: Sequence[str]) -> list[Lattice]:
        transitions = self.transitions.astype(np.int32)
        return [Lattice(self.decoder.scores(sentence), transitions) for sentence in sentences]

    def describe(self) -> dict[str, Any]:
        rows = sum(table.count_rows() for table in self.tables)
        record = dict(self.provenance)
        if "words" in record:  # the option of `adapt` and `teach`, which would hide the count
            record["word_lists"] = record.pop("words")
        return {"rows": rows, "words": len(self.words), **record}

    def save(self, path: StrPath) -> None:
        layouts = [{name: getattr(table, name) for name in _LAYOUT} for table in self.tables]
        header = {"tables": layouts, "step": self.step, "provenance": self.provenance}
        arrays = self._arrays()
        if isinstance(self.reranker, ModelFile):
            header[RERANKER] = self.reranker.header
            arrays |= {f"{RERANKER}.{name}": it for name, it in self.reranker.arrays.items()}
        elif self.reranker:
            header[RERANKER] = self.reranker
        write_model(path, KIND, header, arrays)

    def _arrays(self) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {
            "transitions": self.transitions,
            "folding": self.folding.pairs,
            "words": self.packed_words,
        }
        if self.classes is not None:
            starts = np.flatnonzero(np.diff(self.classes.astype(int), prepend=-1))
            arrays["classes"] = np.stack([starts, self.classes[starts]], axis=1).astype(np.uint32)
        for number, table in enumerate(self.tables):
            arrays |= {f"{number}.pilots": table.pilots, f"{number}.rows": table.rows}
            arrays[f"{number}.spelling"] = table.packed_grams
        return arrays

    @classmethod
    def from_file(cls, file: ModelFile) -> "CrfModel":
        try:
            model = cls(
                tables=[_read_table(file, *each) for each in enumerate(file.header["tables"])],
                step=int(file.header["step"]),
                transitions=file.array("transitions", np.int16, 1).reshape(8),
                folding=Folding(file.array("folding", np.uint32, 2)),
                classes=_read_classes(file),
                packed_words=file.array("words", np.uint8, 1),
                provenance=dict(file.header["provenance"]),
                reranker=_read_reranker(file),
            )
            model.decoder  # noqa: B018 (building it is the last of the checks)
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise file.damaged(f"its tables cannot be read ({error})") from error
        return model


def _read_table(file: ModelFile, number: int, layout: dict[str, Any]) -> PackedTable:
    return PackedTable(
        channel=Channel(layout["channel"]),
        shape=tuple(map(int, layout["shape"])),
        start=int(layout["start"]),
        width=int(layout["width"]),
        has_gates=bool(layout["has_gates"]),
        reads_padding=bool(layout["reads_padding"]),
        pilots=file.array(f"{number}.pilots", np.uint16, 1),
        rows=file.array(f"{number}.rows", np.uint8, 2),
        packed_grams=file.array(f"{number}.spelling", np.uint8, 1),
    )


def _read_reranker(file: ModelFile) -> ModelFile | str | None:
    header = DEFAULT if is_bundled(file.path) else file.header.get(RERANKER)
    if header is None or isinstance(header, str):
        return header
    prefix = f"{RERANKER}."
    arrays = {
        name.removeprefix(prefix): it for name, it in file.arrays.items() if name.startswith(prefix)
    }
    return ModelFile(file.path, RERANKER, dict(header), arrays)


def _read_classes(file: ModelFile) -> NDArray[np.uint8] | None:
    """The file has the first code point and the class of each run of code points."""
    if "classes" not in file.arrays:
        return None
    starts, classes = file.array("classes", np.uint32, 2).T.astype(np.intp)
    lengths = np.diff(starts, append=sys.maxunicode + 1)
    if starts[0] or lengths.min() < 0:
        raise ValueError("the classes do not cover Unicode")
    table: NDArray[np.uint8] = classes.astype(np.uint8).repeat(lengths)
    return table
