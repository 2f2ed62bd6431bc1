"""The recogniser of entities, and loading one."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from crfseg import bundled
from crfseg.entities._decoder import EntityDecoder
from crfseg.entities.model import EntityFeatures, EntityModel
from crfseg.entities.units import MAX_KINDS
from crfseg.modelfile import ModelFile, read_model
from crfseg.tagging.tagger import Tagger, open_tagger

# The bundled model's kinds, by their tags.
KINDS = {"nr": "person", "ns": "place", "nt": "organisation"}
# Other tags that a name may have. A user word with any tag but these is no entity by itself.
_PROPER = frozenset({*KINDS, "nz", "j", "nrt", "nrfg", "nrf", "nsf", "ntc", "nto", "ntu"})
_USERS = "user's "


class Recogniser(EntityDecoder):
    """An entity model, by default the bundled one, ready to run. It is immutable and thread-safe.

    A model over words heeds the tags of the user's words.
    """

    def __init__(
        self, file: ModelFile | None = None, user_tags: Mapping[str, str] | None = None
    ) -> None:
        self.is_bundled = file is None
        self.model = _bundled() if file is None else EntityModel.from_file(file)
        super().__init__(self.model, *tagging_for(self.model.features, user_tags or {}))


def tagging_for(
    features: EntityFeatures, user_tags: Mapping[str, str]
) -> tuple[Tagger | None, NDArray[np.uint16]]:
    """The tagger that a model reads, and a row for each of its tags.

    The row has the tag's value as an attribute; whether its word may always open an entity; and
    for a user word, the only kind that it can be by itself, counted from 1.
    """
    if not features.tags:
        return None, np.zeros((1, 3), np.uint16)
    tagger = open_tagger().with_user_tags({word: _USERS + tag for word, tag in user_tags.items()})
    values = {tag: value for value, tag in enumerate(features.tags, 1)}
    held = dict.fromkeys(_PROPER, 0) | {tag: kind for kind, tag in enumerate(KINDS, 1)}
    rows = []
    for name in tagger.names:
        tag = name.removeprefix(_USERS)
        value = values.get(tag) or values.get("nz" if tag in _PROPER else "n", 0)
        rows.append((value, tag in _PROPER, (name != tag) * held.get(tag, MAX_KINDS + 1)))
    return tagger, np.array(rows, np.uint16)


@cache
def _bundled() -> EntityModel:
    return EntityModel.from_file(read_model(bundled.ENTITIES))
