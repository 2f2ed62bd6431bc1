"""A tokenizer for spaCy, registered as `crfseg.Tokenizer.v1`."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from crfseg.bundled import is_bundled
from crfseg.corpus.atomic import atomic_text
from crfseg.errors import CrfsegError
from crfseg.modelfile import write_model
from crfseg.models import ModelSource
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.extras import require

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

spacy = require("spacy", "spacy")
srsly = require("srsly", "spacy")

NAME = "crfseg.Tokenizer.v1"
FORMAT_VERSION = 1
_SETTINGS, _MODEL = "settings.json", "crfseg.model"


class Tokenizer:
    """Saves its words and its model with the pipeline.

    `make` is called on first use, because spaCy builds a tokenizer from its config before it
    loads the saved one, and the files that the config names may be gone by then.
    """

    def __init__(self, vocab: "Vocab", make: Callable[[], Segmenter] = Segmenter) -> None:
        self.vocab = vocab
        self._make = make

    @cached_property
    def segmenter(self) -> Segmenter:
        return self._make()

    def __call__(self, text: str) -> "Doc":
        words = self.segmenter.cut(text)
        spaces = [False] * len(words)
        if " " in text:
            words, spaces = _with_trailing_spaces(words)
        doc: Doc = spacy.tokens.Doc(self.vocab, words, spaces)
        return doc

    def to_disk(self, path: str | Path, **_: Any) -> None:
        folder = Path(path)
        folder.mkdir(exist_ok=True)
        options = self.segmenter.__getstate__()
        del options["version"], options["model"]
        file = self.segmenter.stored_model.file
        has_model = not is_bundled(file.path)
        if has_model:
            write_model(folder / _MODEL, file.kind, file.header, file.arrays)
        saved = {"version": FORMAT_VERSION, "has_model": has_model, "options": options}
        with atomic_text(folder / _SETTINGS) as stream:
            json.dump(saved, stream)

    def from_disk(self, path: str | Path, **_: Any) -> Self:
        folder = Path(path)
        try:
            saved = json.loads((folder / _SETTINGS).read_bytes())
            if saved["version"] > FORMAT_VERSION:
                raise CrfsegError(f"{folder}: saved by a newer crfseg; upgrade crfseg")
            model = folder / _MODEL if saved["has_model"] else None
            self.segmenter = Segmenter(model, **saved["options"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise CrfsegError(f"{folder}: not a saved crfseg tokenizer ({error})") from error
        return self

    def to_bytes(self, **_: Any) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            files = {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
        return bytes(srsly.msgpack_dumps(files))

    def from_bytes(self, content: bytes, **_: Any) -> Self:
        files = srsly.msgpack_loads(content)
        with TemporaryDirectory() as folder:
            for name in {_SETTINGS, _MODEL} & files.keys():
                Path(folder, name).write_bytes(files[name])
            return self.from_disk(folder)


def create_tokenizer(
    model: str | None = None,
    user_words: Sequence[str] = (),
    user_dict: str | None = None,
    soft_words: Sequence[str] = (),
    soft_dict: str | None = None,
    forbidden: Sequence[str] = (),
    rules: bool = True,
) -> Callable[["Language"], Tokenizer]:
    """What a config's `[nlp.tokenizer]` block calls. The settings are `Segmenter`'s."""
    make = partial(
        Segmenter,
        model,
        user_words,
        user_dict,
        soft_words=soft_words,
        soft_dict=soft_dict,
        forbidden=forbidden,
        rules=rules,
    )
    return lambda nlp: Tokenizer(nlp.vocab, make)


spacy.registry.tokenizers.register(NAME, func=create_tokenizer)


def blank(segmenter: ModelSource = None) -> "Language":
    """An empty Chinese pipeline that cuts with `segmenter`."""
    nlp: Language = spacy.blank("zh", config={"nlp": {"tokenizer": {"@tokenizers": NAME}}})
    if segmenter is not None:
        nlp.tokenizer.segmenter = as_segmenter(segmenter)  # type: ignore[union-attr]
    return nlp


def _with_trailing_spaces(tokens: list[str]) -> tuple[list[str], list[bool]]:
    """spaCy keeps one space after a word as a flag on it, and any other whitespace as a token."""
    words: list[str] = []
    spaces: list[bool] = []
    for token in tokens:
        if token[0] == " " and words:
            spaces[-1] = True
            token = token[1:]
        if token:
            words.append(token)
            spaces.append(False)
    return words, spaces
