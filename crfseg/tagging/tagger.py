"""The tagger, and loading one."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.bundled import is_bundled, model_path
from crfseg.errors import CrfsegError
from crfseg.hashing import PerfectHash
from crfseg.modelfile import ModelFile, read_model
from crfseg.support.paths import StrPath
from crfseg.tagging._decoder import TagDecoder
from crfseg.tagging.extractor import NO_TAG, word_keys
from crfseg.tagging.model import KIND, TaggerModel
from crfseg.text.characters import case_changes

SHIPPED = "tagger.model"


class Tagger(TagDecoder):
    """A part-of-speech tagger for the words of any segmenter. It is immutable and thread-safe.

    `names` are its tags, the user's included.
    """

    def __init__(self, file: ModelFile, user_tags: Mapping[str, str] | None = None) -> None:
        if file.kind != KIND:
            raise CrfsegError(f"{file.path}: a segmentation model, where a tagger is needed")
        self.file, self.model = file, TaggerModel.from_file(file)
        self.user_tags = dict(user_tags or {})
        names = tuple(dict.fromkeys([*self.model.features.tags, *self.user_tags.values()]))
        if len(names) > NO_TAG:
            raise CrfsegError(f"the user's words have more than {NO_TAG:,} different tags")
        super().__init__(self.model, names, _hashed(user_tags, names) if user_tags else None)

    def __repr__(self) -> str:
        return f"<Tagger of {self.file.path.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return tagger_from_plain, (self.to_plain(), self.user_tags)

    def with_user_tags(self, user_tags: Mapping[str, str]) -> "Tagger":
        """A tagger by which each of these words, in any case and width, always has its tag."""
        return Tagger(self.file, self.user_tags | dict(user_tags)) if user_tags else self

    def to_plain(self) -> dict[str, Any] | None:
        """The file's content, which opens where the file is not; or None if it is bundled."""
        return None if is_bundled(self.file.path) else self.file.to_plain()


# A path, a tagger, or for the bundled tagger, None or "default".
TaggerSource = StrPath | Tagger | None


def open_tagger(tagger: TaggerSource = None) -> Tagger:
    """The tagger in a file; or for None and "default", the bundled one, which is read once."""
    if isinstance(tagger, Tagger):
        return tagger
    path = model_path(tagger, SHIPPED)
    return _bundled() if path == model_path(None, SHIPPED) else Tagger(read_model(path))


def tagger_from_plain(
    plain: Mapping[str, Any] | None, user_tags: Mapping[str, str] | None = None
) -> Tagger:
    """The reverse of `to_plain`. Stored pickles name this."""
    tagger = _bundled() if plain is None else Tagger(ModelFile.from_plain(plain))
    return tagger.with_user_tags(user_tags or {})


@cache
def _bundled() -> Tagger:
    return Tagger(read_model(model_path(None, SHIPPED)))


def _hashed(
    user_tags: Mapping[str, str], names: tuple[str, ...]
) -> tuple[NDArray[np.uint16], NDArray[np.uint64]]:
    """The pilots of a perfect hash, and for each slot a whole key and a tag. The last tag wins."""
    numbers = {name: number for number, name in enumerate(names)}
    tags = np.array([numbers[tag] for tag in user_tags.values()], np.uint64)[::-1]
    keys, places = np.unique(word_keys(list(user_tags), case_changes())[::-1], return_index=True)
    return PerfectHash.of(keys, np.stack([keys, tags[places]], axis=1))[:2]
