"""Persons, places and organisations, as runs of tagged words."""

from typing import NamedTuple

from crfseg.errors import CrfsegError
from crfseg.tagging.tagger import Tagger

_KINDS = {"nr": "person", "ns": "place", "nt": "organisation"}


class Entity(NamedTuple):
    """A name in a text, which is `text[start:end]`. `kind` is person, place or organisation."""

    text: str
    start: int
    end: int
    kind: str


def find_entities(words: list[str], tagger: Tagger) -> list[Entity]:
    """The entities among the words of a text, in order."""
    if not _KINDS.keys() & tagger.names:
        raise CrfsegError(f"{tagger.file.path}: entities need a tagger with the tags nr, ns and nt")
    entities, start = [], 0
    for word, tag in tagger.tag(words):
        if tag in _KINDS:
            entities.append(Entity(word, start, start + len(word), _KINDS[tag]))
        start += len(word)
    return entities
