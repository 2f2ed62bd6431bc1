"""What a model of any kind offers, and loading one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Protocol

from crfseg.corpus.files import StrPath
from crfseg.crf.model import CrfModel
from crfseg.errors import CrfsegError
from crfseg.lattice import Lattice
from crfseg.modelfile import DEFAULT_MODEL, FORMAT_VERSION, ModelFile, model_path, read_model
from crfseg.text._search import MAX_SUBWORD_LENGTH
from crfseg.text._trie import Trie
from crfseg.text.folding import Folding


class Model(Protocol):
    @property
    def words(self) -> list[str]:
        """The words that it was taught, from which search mode takes sub-words."""

    def lattices(self, runs: Sequence[str]) -> list[Lattice]:
        """Scores for each run: a non-empty text without whitespace, as typed."""

    def describe(self) -> dict[str, Any]: ...


@dataclass(frozen=True, eq=False)
class StoredModel:
    """A model with the file that it came from.

    It pickles as the file's content, so it opens where the file is not; the default model, which
    is everywhere, pickles as its name.
    """

    file: ModelFile = field(repr=False)
    model: Model

    @cached_property
    def vocabulary(self) -> Trie:
        """The model's words, to be found inside longer ones in either script."""
        words = [word for word in self.model.words if 1 < len(word) <= MAX_SUBWORD_LENGTH]
        return Trie(words, Folding.default().changes)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.file.path == DEFAULT_MODEL:
            return open_model, ()
        return _interpret, (self.file,)


def open_model(path: StrPath | None = None) -> StoredModel:
    """The model at `path`, or the default one. Opening an unchanged file again is free."""
    path = model_path(path)
    try:
        status = path.stat()
    except OSError as error:
        raise CrfsegError(f"{path}: cannot read the model: {error.strerror}") from error
    version = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _open(path, version)


def load_model(path: StrPath | None = None) -> Model:
    return open_model(path).model


def describe_model(path: StrPath | None = None) -> dict[str, Any]:
    """A model's kind, size, features and provenance, ready for JSON."""
    stored = open_model(path)
    return {
        "path": str(stored.file.path),
        "kind": stored.file.kind,
        "format": FORMAT_VERSION,
        "bytes": stored.file.path.stat().st_size,
        **stored.model.describe(),
    }


@lru_cache(maxsize=4)
def _open(path: Path, version: tuple[int, ...]) -> StoredModel:
    return _interpret(read_model(path))


def _interpret(file: ModelFile) -> StoredModel:
    if file.kind == "crf":
        return StoredModel(file, CrfModel.from_file(file))
    if file.kind == "neural":
        from crfseg.neural.model import NeuralModel

        return StoredModel(file, NeuralModel.from_file(file))
    raise CrfsegError(f"{file.path}: a model of the unknown kind {file.kind!r}; upgrade crfseg")
