"""A tokenizer for spaCy, which also sets `tag_`, `pos_` and, if asked, `doc.ents`."""

import inspect
import json
import re
import struct
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from crfseg.bundled import DEFAULT
from crfseg.errors import CrfsegError
from crfseg.modelfile import ModelFile, read_model
from crfseg.models import ModelSource
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.atomic import atomic_text
from crfseg.support.extras import require
from crfseg.tagging.universal import universal_class

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.training import Example
    from spacy.vocab import Vocab

    from crfseg.tagging.entities import Entity

spacy = require("spacy", "spacy")
srsly = require("srsly", "spacy")

NAME = "crfseg.Tokenizer.v2"
# It differs only in that user words are strict by default.
FIRST_NAME = "crfseg.Tokenizer.v1"
FORMAT_VERSION = 2
_SETTINGS = "settings.json"
# The parts of a segmenter's state that are saved as model files, unless they are bundled.
_FILES = {"model": "crfseg.model", "tagger": "tagger.model", "entity_model": "entities.model"}
_TAGS = {"token.tag", "token.pos"}
_ATTRIBUTES = [spacy.attrs.TAG, spacy.attrs.POS]
_SPACE = "_SP"  # spaCy's own tag for whitespace
_WHITESPACE = re.compile(r"\s")


class Tokenizer:
    """A tokenizer that saves its words and its models with the pipeline.

    `make` is called on first use, because spaCy builds a tokenizer from its config before it
    loads the saved one, and the files that the config names may be gone by then. With `tags`, it
    sets the parts of speech, unless a component of `nlp` does: that would not overwrite them. With
    `entities`, it sets `doc.ents`, and splits a word inside which an entity starts or ends.
    """

    entities = False  # for older pickles

    def __init__(
        self,
        vocab: "Vocab",
        make: Callable[[], Segmenter] = Segmenter,
        tags: bool = True,
        nlp: "Language | None" = None,
        entities: bool = False,
    ) -> None:
        self.vocab, self.tags, self.entities = vocab, tags, entities
        self._make, self._nlp = make, nlp

    def __getstate__(self) -> dict[str, Any]:
        """With the segmenter, even before its first use: the config's files may not last."""
        return vars(self) | {"segmenter": self.segmenter}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "tags" not in state:  # pickled by 0.1
            state |= {"tags": False, "_nlp": None, "_make": partial(state["_make"], strict=True)}
        vars(self).update(state)

    @cached_property
    def segmenter(self) -> Segmenter:
        return self._make()

    def __call__(self, text: str) -> "Doc":
        doc = self._words(text)
        if self.entities:
            _set_entities(doc, self.segmenter.entities(text))
        return doc

    def _words(self, text: str) -> "Doc":
        if not (text and self.tags) or self._has_other_tagger():
            return self._doc(self.segmenter.cut(text), text)
        pairs = self.segmenter.tag(text)
        doc = self._doc([word for word, _ in pairs], text)
        if _WHITESPACE.search(text):
            others = (pair for pair in pairs if not pair[0].isspace())
            pairs = [("", _SPACE) if token.is_space else next(others) for token in doc]
        for tag in {tag for _, tag in pairs}:
            self.vocab.strings.add(tag)
        array: Any = np.frombuffer(bytearray().join(map(_row, pairs)), np.uint64)
        return doc.from_array(_ATTRIBUTES, array.reshape(-1, 2))

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator["Doc"]:
        """A `Doc` for each text. Making those is nearly all the work, so batches gain nothing."""
        return map(self, texts)

    def score(self, examples: Iterable["Example"], **_: Any) -> dict[str, Any]:
        """`token_acc`, `token_p`, `token_r` and `token_f`, as for spaCy's own tokenizers."""
        spacy.training.validate_examples(examples, "Tokenizer.score")
        return dict(spacy.scorer.Scorer.score_tokenization(examples))

    def to_disk(self, path: str | Path, **_: Any) -> None:
        folder = Path(path)
        folder.mkdir(exist_ok=True)
        state = self.segmenter.__getstate__()
        saved = {"version": FORMAT_VERSION, "tags": self.tags, "options": state}
        saved["entities"] = self.entities
        for part, name in _FILES.items():
            plain = state.pop(part)
            saved[f"has_{part}"] = isinstance(plain, dict)
            if isinstance(plain, dict):
                ModelFile.from_plain(plain).save(folder / name)
        with atomic_text(folder / _SETTINGS) as stream:
            json.dump(saved, stream)

    def from_disk(self, path: str | Path, **_: Any) -> Self:
        folder = Path(path)
        try:
            saved = json.loads((folder / _SETTINGS).read_bytes())
            if saved["version"] > FORMAT_VERSION:
                raise CrfsegError(f"{folder}: saved by a newer crfseg; upgrade crfseg-zh")
            # An option that the first format lacks takes the value that keeps its results.
            state = {"version": 1, "model": DEFAULT, **saved["options"]}
            for part, name in _FILES.items():
                if saved.get(f"has_{part}"):
                    state[part] = read_model(folder / name).to_plain()
            self.segmenter, self.tags = Segmenter.from_state(state), saved.get("tags", False)
            self.entities = saved.get("entities", False)
        except (OSError, ValueError, LookupError, TypeError, re.error) as error:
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
            for name in {_SETTINGS, *_FILES.values()} & files.keys():
                Path(folder, name).write_bytes(files[name])
            return self.from_disk(folder)

    def _doc(self, words: list[str], text: str) -> "Doc":
        spaces = [False] * len(words)
        if " " in text:
            words, spaces = _with_trailing_spaces(words)
        doc: Doc = spacy.tokens.Doc(self.vocab, words, spaces)
        return doc

    def _has_other_tagger(self) -> bool:
        nlp = self._nlp
        return nlp is not None and any(
            _TAGS.intersection(nlp.get_pipe_meta(name).assigns) for name in nlp.component_names
        )


def _factory(strict_by_default: bool) -> Callable[..., Callable[["Language"], Tokenizer]]:
    def create(
        tags: bool = True, entities: bool = False, **settings: Any
    ) -> Callable[["Language"], Tokenizer]:
        """What a config's `[nlp.tokenizer]` block calls.

        `tags` sets the parts of speech, and `entities` or an `entity_model` sets `doc.ents`. The
        other settings are `Segmenter`'s.
        """
        make = partial(Segmenter, **{"strict": strict_by_default, **settings})
        entities |= settings.get("entity_model") is not None
        return lambda nlp: Tokenizer(nlp.vocab, make, tags, nlp, entities)

    # spaCy checks a config against the signature, and fills in its defaults.
    arguments = inspect.signature(Segmenter).parameters
    defaults = {name: argument.default for name, argument in arguments.items()}
    defaults |= {"strict": strict_by_default, "tags": True, "entities": False}
    create.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=default,
                annotation=bool if isinstance(default, bool) else Any,
            )
            for name, default in defaults.items()
        ]
    )
    return create


create_tokenizer = spacy.registry.tokenizers.register(FIRST_NAME, func=_factory(True))
create_tokenizer_v2 = spacy.registry.tokenizers.register(NAME, func=_factory(False))


def blank(segmenter: ModelSource = None, tags: bool = True, entities: bool = False) -> "Language":
    """An empty Chinese pipeline that cuts with `segmenter`. See `Tokenizer` for the rest."""
    settings = {"@tokenizers": NAME, "tags": tags, "entities": entities}
    nlp: Language = spacy.blank("zh", config={"nlp": {"tokenizer": settings}})
    if segmenter is not None:
        nlp.tokenizer.segmenter = as_segmenter(segmenter)  # type: ignore[union-attr]
    return nlp


@lru_cache(maxsize=1 << 16)
def _row(pair: tuple[str, str]) -> bytes:
    """The values of `_ATTRIBUTES` for a word with its tag."""
    word, tag = pair
    return _packed(tag, "SPACE" if tag == _SPACE else universal_class(tag, word))


@cache
def _packed(tag: str, word_class: str) -> bytes:
    number = spacy.strings.get_string_id(tag)
    return struct.pack("=QQ", number, spacy.parts_of_speech.IDS[word_class])


def _set_entities(doc: "Doc", entities: "list[Entity]") -> None:
    if any(doc.char_span(start, end) is None for _, start, end, _ in entities):
        edges = {edge for entity in entities for edge in entity[1:3]}
        with doc.retokenize() as retokenizer:
            for token in doc:
                if inner := [place for place in range(1, len(token)) if token.idx + place in edges]:
                    parts = [token.text[a:b] for a, b in pairwise([0, *inner, len(token)])]
                    tags: Any = {"TAG": [token.tag] * len(parts), "POS": [token.pos] * len(parts)}
                    retokenizer.split(token, parts, [(token, n) for n in range(len(parts))], tags)
    spans = (doc.char_span(start, end, kind) for _, start, end, kind in entities)
    doc.set_ents([span for span in spans if span is not None])


def _with_trailing_spaces(tokens: list[str]) -> tuple[list[str], list[bool]]:
    """spaCy's words and flags: one space after a word is a flag, and other whitespace a token."""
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
