"""What `Segmenter.entities` gives. Stored pickles name it here."""

from typing import NamedTuple


class Entity(NamedTuple):
    """A name in a text, which is `text[start:end]`.

    `kind` is person, place or organisation; or with a user's model, a type of its corpus.
    """

    text: str
    start: int
    end: int
    kind: str
