"""A segmenter's settings, as one value."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from crfseg.errors import CrfsegError
from crfseg.modelfile import ModelFile
from crfseg.models import StoredModel

if TYPE_CHECKING:
    from crfseg.tagging.tagger import Tagger

Granularity = Literal["fine", "coarse", "jieba"]

_PLAIN_VERSION = 3


class SegmenterSettings(NamedTuple):
    """All that a segmenter is made from, with no path that must still exist.

    The first pickles hold this tuple, so a new field goes last, with a default that suits them.
    """

    stored: StoredModel
    user_words: list[str]
    soft_words: list[str]
    forbidden: Collection[str]
    rules: bool
    strict: bool = True
    granularity: Granularity = "fine"
    patterns: Sequence[re.Pattern[str]] = ()
    user_counts: Mapping[str, float] = {}
    user_tags: Mapping[str, str] = {}
    soft_forbidden: Collection[str] = ()  # by the soft dictionary, and so replaced with it
    tagger: "Tagger | None" = None
    corrections: Mapping[str, str] = {}  # each spaced phrase, by what it matches
    rerank: bool = False
    entity_model: ModelFile | None = None

    def checked(self) -> "SegmenterSettings":
        """The settings themselves, unless one of them is refused."""
        checked_granularity(self.granularity)
        if self.rerank:
            self.stored.reranking_marker  # noqa: B018 (a model without one is refused)
        return self

    def to_plain(self) -> dict[str, Any]:
        """The settings in Python's built-in types, as pickles and spaCy's pipelines store them."""
        fields: dict[str, Any] = self._asdict() | {
            "patterns": [[pattern.pattern, pattern.flags] for pattern in self.patterns],
            "tagger": self.tagger and self.tagger.to_plain(),
            "entity_model": self.entity_model and self.entity_model.to_plain(),
        }
        return {"version": _PLAIN_VERSION, "model": fields.pop("stored").to_plain(), **fields}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "SegmenterSettings":
        """The reverse of `to_plain`, for this release's form and every earlier one."""
        fields = dict(plain)
        if fields.pop("version") > _PLAIN_VERSION:
            raise CrfsegError("this segmenter was saved by a newer crfseg; upgrade crfseg-zh")
        fields["patterns"] = [re.compile(*pair) for pair in fields.get("patterns", ())]
        if fields.get("tagger"):
            from crfseg.tagging.tagger import tagger_from_plain

            fields["tagger"] = tagger_from_plain(fields["tagger"])
        if fields.get("entity_model"):
            fields["entity_model"] = ModelFile.from_plain(fields["entity_model"])
        return cls(StoredModel.from_plain(fields.pop("model")), **fields)


def checked_granularity(granularity: Granularity) -> Granularity:
    if granularity not in get_args(Granularity):
        raise CrfsegError(f"`granularity` is fine, coarse or jieba, not {granularity!r}")
    return granularity
