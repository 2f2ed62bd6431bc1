"""A trained entity model, and how it lies in a model file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crfseg.entities.units import LANES, MAX_KINDS, MAX_TEMPLATES, REACH, START
from crfseg.errors import CrfsegError
from crfseg.hashing import PerfectHash
from crfseg.modelfile import ModelFile
from crfseg.support.paths import StrPath
from crfseg.text.folding import Folding

KIND = "entities"
NO_BEAM = 1 << 20
_HEADER_BYTES = 20_000


@dataclass(frozen=True, eq=False)
class EntityFeatures:
    """All that decides which features a unit has. Without `tags`, the units are characters.

    A template is three pairs of a place, counted from the unit, and an attribute. A row of the
    `lexicon` is a fingerprint; a cluster in ten bits and a group in six; and a byte each for the
    lists and the usage, whose top bit is NEVER_OPENS.
    """

    tags: tuple[str, ...]
    folding: Folding
    templates: NDArray[np.int8]
    lexicon: PerfectHash

    def __post_init__(self) -> None:
        """Check all that the kernels index with."""
        sound = (
            self.templates.shape[1:] == (3, 2)
            and 0 < len(self.templates) <= MAX_TEMPLATES
            and np.isin(self.templates[..., 0], range(-REACH, REACH + 1)).all()
            and np.isin(self.templates[..., 1], range(START)).all()
            and _is_table(self.lexicon, 3)
        )
        if not sound:
            raise ValueError("the templates or the lexicon are out of shape")

    @property
    def size(self) -> int:
        """The bytes of a file without its weights, or a few more."""
        return sum(it.nbytes for it in (self.folding.pairs, *self.lexicon[:2])) + _HEADER_BYTES


@dataclass(frozen=True, eq=False)
class EntityModel:
    """A CRF with its weights as bytes.

    A row of `weights` is a fingerprint, and then for each kind the weights of B, I, E and S, padded
    to a multiple of LANES. An entity is given up once it scores `beam` below the best path outside.
    """

    features: EntityFeatures
    kinds: tuple[str, ...]
    weights: PerfectHash
    beam: int
    provenance: dict[str, Any]

    def __post_init__(self) -> None:
        sound = (
            0 < len(self.kinds) <= MAX_KINDS
            and _is_table(self.weights, row_width(len(self.kinds)))
            and 0 <= self.beam <= NO_BEAM
        )
        if not sound:
            raise ValueError("the weights' dimensions do not fit together")

    def save(self, path: StrPath) -> None:
        self.to_file().save(path)

    def to_file(self) -> ModelFile:
        """The content of its file, in memory."""
        features = self.features
        header = {
            "tags": list(features.tags),
            "kinds": list(self.kinds),
            "beam": self.beam,
            "provenance": self.provenance,
        }
        arrays: dict[str, NDArray[Any]] = {
            "folding": features.folding.pairs,
            "templates": features.templates,
            "lexicon.pilots": features.lexicon.pilots,
            "lexicon.entries": features.lexicon.rows,
            "pilots": self.weights.pilots,
            "rows": self.weights.rows,
        }
        return ModelFile(Path("unsaved.model"), KIND, header, arrays)

    @classmethod
    def from_file(cls, file: ModelFile) -> "EntityModel":
        if file.kind != KIND:
            raise CrfsegError(f"{file.path}: not an entity model, but of the kind {file.kind!r}")
        try:
            lexicon = (
                file.array("lexicon.pilots", np.uint16, 1),
                file.array("lexicon.entries", np.uint16, 2),
            )
            features = EntityFeatures(
                tuple(map(str, file.header["tags"])),
                Folding(file.array("folding", np.uint32, 2)),
                file.array("templates", np.int8, 3),
                PerfectHash(*lexicon, 1),
            )
            return cls(
                features,
                tuple(map(str, file.header["kinds"])),
                PerfectHash(file.array("pilots", np.uint16, 1), file.array("rows", np.int8, 2), 1),
                int(file.header["beam"]),
                dict(file.header["provenance"]),
            )
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise file.damaged(f"its tables cannot be read ({error})") from error


def row_width(kinds: int) -> int:
    return int(-(-(2 + 4 * kinds) // LANES) * LANES)


def _is_table(table: PerfectHash, width: int) -> bool:
    return table.fits and table.first == 1 and table.rows.shape[1] == width
