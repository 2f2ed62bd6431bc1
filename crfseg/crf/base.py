"""A finished CRF as the starting point of another."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from crfseg import __version__
from crfseg.corpus.files import StrPath
from crfseg.crf.compiler import Draft
from crfseg.crf.model import KIND, CrfModel
from crfseg.crf.packing import pack
from crfseg.errors import CrfsegError
from crfseg.lattice import UNITS_PER_NAT
from crfseg.modelfile import model_path, pack_words, read_model


@dataclass(frozen=True)
class Base:
    """Its successors keep its step, so that a row which did not learn stays exactly as it was."""

    path: Path
    model: CrfModel

    @classmethod
    def open(cls, name: StrPath | None) -> "Base":
        file = read_model(model_path(name))
        if file.kind != KIND:
            raise CrfsegError(f"{name}: only a CRF can be a base, and this is a {file.kind} model")
        return cls(file.path, CrfModel.from_file(file))

    @property
    def limit(self) -> float:
        """The most nats that a lane can hold."""
        return 127 * self.model.step / UNITS_PER_NAT

    def revised(
        self, draft: Draft, words: Iterable[str], provenance: Mapping[str, Any]
    ) -> CrfModel:
        """The model with the draft's rows, and these words besides its own."""
        model = self.model
        new = sorted({word for word in words if len(word) > 1}.difference(model.words))
        checksum = f"{zlib.crc32(self.path.read_bytes()):08x}"
        origin = {"file": self.path.name, "crc32": checksum, **model.provenance}
        return replace(
            model,
            tables=pack(draft.tables, model.step)[0],
            packed_words=pack_words(model.words + new),
            provenance={"crfseg": __version__, **provenance, "base": origin},
        )
