"""A trained tagger, and how it lies in a model file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.hashing import PerfectHash
from crfseg.modelfile import ModelFile
from crfseg.support.paths import StrPath
from crfseg.tagging._decoder import DENSE, LANES, ROW_BYTES
from crfseg.tagging.extractor import MAX_CANDIDATES, NO_TAG, STAGES
from crfseg.tagging.kinds import KINDS
from crfseg.tagging.templates import TagTemplate, parse_templates
from crfseg.text.folding import Folding

__all__ = ["DENSE", "LANES", "ROW_BYTES", "Features", "TaggerModel"]

KIND = "tagger"
MAX_TAGS: int = DENSE
# The columns of the lexicon's entries, and of its profiles.
FINGERPRINT, PROFILE, LISTED, CLUSTER = range(4)
SEEN, CANDIDATES, TAGS = range(3)


@dataclass(frozen=True, eq=False)
class Features:
    """All that decides which features a word has.

    `entries` is the lexicon: a blank row, then the slots of a perfect hash with `pilots`. An entry
    is a fingerprint, a profile, a byte each for `listed` and `lists`, and a cluster. A profile is
    shared by the words that the corpus tags alike: the attribute `seen`, how many tags the word is
    held to (0 for a rare word, which may take any), and those tags from the commonest, which
    fills any places left. Profile 0 is for words that the corpus lacks. `rule_tags` has a tag or
    NO_TAG for each of KINDS.
    """

    tags: tuple[str, ...]
    folding: Folding
    pilots: NDArray[np.uint16]
    entries: NDArray[np.uint16]
    profiles: NDArray[np.uint16]
    rule_tags: NDArray[np.uint16]
    templates: list[list[TagTemplate]]

    def __post_init__(self) -> None:
        """Check all that the kernels index with."""
        sound = (
            0 < len(set(self.tags)) == len(self.tags) <= MAX_TAGS
            and _is_hash(self.pilots, self.entries, CLUSTER + 1)
            and self.entries[:, PROFILE].max() < len(self.profiles)
            and self.profiles.shape[1] == TAGS + MAX_CANDIDATES
            and self.profiles[:, CANDIDATES].max() <= MAX_CANDIDATES
            and self.profiles[:, TAGS:].max() < len(self.tags)
            and len(self.rule_tags) == len(KINDS)
            and self.rule_tags[KINDS.index("whitespace")] != NO_TAG
            and self.rule_tags[self.rule_tags != NO_TAG].max() < len(self.tags)
        )
        if not sound:
            raise ValueError("the lexicon's dimensions do not fit together")

    @property
    def size(self) -> int:
        """The bytes of its arrays."""
        arrays = self.folding.pairs, self.pilots, self.entries, self.profiles, self.rule_tags
        return sum(array.nbytes for array in arrays)


@dataclass(frozen=True, eq=False)
class TaggerModel:
    """A linear tagger, with its weights as bytes.

    `rows` is a blank row, then the slots of a perfect hash of the features, with `pilots`. A row is
    a fingerprint and three pairs of a tag and a weight. A feature with more weights has the tag
    DENSE first, and in its last four bytes the number of its row of `dense`, which is padded
    to a multiple of LANES. The first `tag_count` tags have weights, and only rules give the rest.
    A call is close if another tag scores within `margin` of the best.
    """

    features: Features
    pilots: NDArray[np.uint16]
    rows: NDArray[np.uint8]
    dense: NDArray[np.int8]
    tag_count: int
    margin: int
    provenance: dict[str, Any]

    def __post_init__(self) -> None:
        sound = (
            _is_hash(self.pilots, self.rows, ROW_BYTES)
            and 0 <= self.margin < 1 << 15
            and self.rows[0, 2] != DENSE
            and self.features.profiles[:, TAGS:].max() < self.tag_count <= len(self.features.tags)
            and self.dense.shape[1] == self.tag_count + -self.tag_count % LANES
            and len(self.dense) > 0
            and (self.rows.view("<u4")[self.rows[:, 2] == DENSE, 1] < len(self.dense)).all()
        )
        if not sound:
            raise ValueError("the weights' dimensions do not fit together")

    def describe(self) -> dict[str, Any]:
        features = self.features
        rules = zip(KINDS, features.rule_tags.tolist(), strict=True)
        return {
            "tags": list(features.tags),
            "rules": {kind: features.tags[tag] for kind, tag in rules if tag != NO_TAG},
            "words": int(features.entries[:, PROFILE:].any(axis=1).sum()),
            "rows": int(self.rows[1:].any(axis=1).sum()),
            **self.provenance,
        }

    def save(self, path: StrPath) -> None:
        self.to_file().save(path)

    def to_file(self) -> ModelFile:
        """The content of its file, in memory."""
        features = self.features
        header = {
            "tags": features.tags,
            "templates": {
                stage: [template.text for template in templates]
                for stage, templates in zip(STAGES, features.templates, strict=True)
            },
            "tag_count": self.tag_count,
            "margin": self.margin,
            "provenance": self.provenance,
        }
        arrays: dict[str, NDArray[Any]] = {
            "folding": features.folding.pairs,
            "lexicon.pilots": features.pilots,
            "lexicon.entries": features.entries,
            "lexicon.profiles": features.profiles,
            "rule_tags": features.rule_tags,
            "pilots": self.pilots,
            "rows": self.rows,
            "dense": self.dense,
        }
        return ModelFile(Path("unsaved.model"), KIND, header, arrays)

    @classmethod
    def from_file(cls, file: ModelFile) -> "TaggerModel":
        try:
            features = Features(
                tags=tuple(map(str, file.header["tags"])),
                folding=_shared(Folding(file.array("folding", np.uint32, 2))),
                pilots=file.array("lexicon.pilots", np.uint16, 1),
                entries=file.array("lexicon.entries", np.uint16, 2),
                profiles=file.array("lexicon.profiles", np.uint16, 2),
                rule_tags=file.array("rule_tags", np.uint16, 1),
                templates=parse_templates(file.header["templates"]),
            )
            return cls(
                features,
                pilots=file.array("pilots", np.uint16, 1),
                rows=file.array("rows", np.uint8, 2),
                dense=file.array("dense", np.int8, 2),
                tag_count=int(file.header["tag_count"]),
                margin=int(file.header["margin"]),
                provenance=dict(file.header["provenance"]),
            )
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise file.damaged(f"its tables cannot be read ({error})") from error


def _is_hash(pilots: NDArray[np.uint16], rows: NDArray[Any], width: int) -> bool:
    return PerfectHash(pilots, rows, first=1).fits and rows.shape[1] == width


def _shared(folding: Folding) -> Folding:
    """The folding, as the default's own object if it is the same, whose table is built once."""
    return Folding.default() if folding.name == Folding.default().name else folding
