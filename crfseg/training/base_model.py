"""A finished CRF as the starting point of another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from crfseg.crf.model import CrfModel
from crfseg.crf.packing import pack
from crfseg.errors import CrfsegError
from crfseg.lattice.labels import UNITS_PER_NAT
from crfseg.modelfile import ModelFile
from crfseg.modelfile.words import pack_words
from crfseg.models import ModelSource, open_model
from crfseg.training.float_model import FloatModel


@dataclass(frozen=True)
class BaseModel:
    """A finished CRF from which training goes on, with the file that it came from."""

    file: ModelFile
    model: CrfModel

    @classmethod
    def open(cls, source: ModelSource) -> "BaseModel":
        stored = open_model(source)
        if not isinstance(stored.model, CrfModel):
            path, kind = stored.file.path, stored.file.kind
            raise CrfsegError(f"{path}: only a CRF can be a base, and this is a {kind} model")
        return cls(stored.file, stored.model)

    @property
    def limit(self) -> float:
        """The most nats that a lane can hold."""
        return 127 * self.model.step / UNITS_PER_NAT

    def revised(
        self, float_model: FloatModel, words: Iterable[str], provenance: dict[str, Any]
    ) -> CrfModel:
        """The model with new rows and more words. Its step stays, and so do the other rows."""
        model = self.model
        new = sorted({word for word in words if len(word) > 1}.difference(model.words))
        tables, packed_words = (
            pack(float_model.tables, model.step)[0],
            pack_words(model.words + new),
        )
        return replace(model, tables=tables, packed_words=packed_words, provenance=provenance)
