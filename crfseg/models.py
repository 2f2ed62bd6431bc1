"""Loading a model of any kind."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from crfseg.bundled import DEFAULT, RERANKER, STOP_WORDS, is_bundled, model_path
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.lattice.markers import ModelMarker
from crfseg.lattice.model import Model
from crfseg.modelfile import ModelFile, read_model
from crfseg.support.extras import require
from crfseg.support.paths import StrPath, file_stamp
from crfseg.text.folding import Folding
from crfseg.text.trie import MAX_WORD_LENGTH, Trie

_SEGMENTING_KINDS = ("crf", "neural")


@dataclass(frozen=True, eq=False)
class StoredModel:
    """A model with the file that it came from."""

    file: ModelFile = field(repr=False)
    model: Model

    @cached_property
    def vocabulary(self) -> Trie:
        """The model's words, to be found inside longer ones in either script."""
        words = [word for word in self.model.words if 1 < len(word) <= MAX_WORD_LENGTH]
        return Trie(words, Folding.default().changes)

    @cached_property
    def reranker_file(self) -> ModelFile | None:
        """The model's second stage, if it has one. The bundled one is read only now."""
        stored = self.model.reranker if isinstance(self.model, CrfModel) else None
        return read_model(RERANKER) if isinstance(stored, str) else stored

    @cached_property
    def reranking_marker(self) -> ModelMarker:
        """What decides gaps in place of the model, with both stages."""
        from crfseg.reranking.marker import RerankingMarker
        from crfseg.reranking.model import Reranker

        if self.reranker_file is None or not isinstance(self.model, CrfModel):
            raise CrfsegError(
                f"{self.file.path}: this model has no reranker; "
                "to get one, train a CRF with `crfseg train --rerank`"
            )
        marker: ModelMarker = RerankingMarker(self.model, Reranker.from_file(self.reranker_file))
        return marker

    def to_plain(self) -> str | dict[str, Any]:
        """The file's content, which opens where the file is not; or a bundled model's name."""
        return DEFAULT if is_bundled(self.file.path) else self.file.to_plain()

    @staticmethod
    def from_plain(plain: str | dict[str, Any]) -> "StoredModel":
        return open_model() if isinstance(plain, str) else _interpret(ModelFile.from_plain(plain))


@runtime_checkable
class HasModel(Protocol):
    """A `Segmenter`, as the modules below it see one."""

    @property
    def stored_model(self) -> StoredModel: ...


# A path, a segmenter, or for the bundled model, None or "default".
ModelSource = StrPath | HasModel | None


def open_model(model: ModelSource = None) -> StoredModel:
    """The model, read once while its file stays. Stored pickles name this, and `_interpret`."""
    if isinstance(model, HasModel):
        return model.stored_model
    path = model_path(model)
    try:
        version = file_stamp(path)
    except OSError as error:
        raise CrfsegError(f"{path}: cannot read the model: {error.strerror}") from error
    return _open(path, version)


def load_model(model: ModelSource = None) -> Model:
    return open_model(model).model


def describe_model(model: ModelSource = None) -> dict[str, Any]:
    """A model's kind, size, features and provenance, ready for JSON."""
    if isinstance(model, HasModel):
        file = model.stored_model.file
    elif (path := model_path(model)).resolve() == STOP_WORDS.resolve():  # text, for users to copy
        file = ModelFile(path, "stop words", {"job": "data/stop-words/make.py"}, {})
    else:
        file = read_model(path)
    if file.kind == "tagger":
        from crfseg.tagging.model import TaggerModel

        details = TaggerModel.from_file(file).describe()
    elif file.kind in _SEGMENTING_KINDS:
        stored = _interpret(file)
        details = stored.model.describe()
        if second := stored.reranker_file:
            from crfseg.reranking.model import Reranker

            details["reranker"] = {"file": second.path.name} | Reranker.from_file(second).describe()
    else:
        header = dict(file.header)
        shapes = {name: "×".join(map(str, it.shape)) for name, it in sorted(file.arrays.items())}
        details = {**header.pop("provenance", {}), **header, "arrays": shapes}
    return {
        "path": str(file.path),
        "kind": file.kind,
        "format": file.version,
        "bytes": file.path.stat().st_size,
        **details,
    }


@lru_cache(maxsize=4)
def _open(path: Path, version: tuple[int, ...]) -> StoredModel:
    return _interpret(read_model(path))


def _interpret(file: ModelFile) -> StoredModel:
    if file.kind == "crf":
        return StoredModel(file, CrfModel.from_file(file))
    if file.kind == "neural":
        require("torch", "neural")
        from crfseg.neural.model import NeuralModel

        return StoredModel(file, NeuralModel.from_file(file))
    raise CrfsegError(
        f"{file.path}: a file of the kind {file.kind!r}, where a segmentation model is needed"
    )
