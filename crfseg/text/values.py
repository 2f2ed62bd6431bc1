"""The values of a column of texts that are no texts."""

import sys
from collections.abc import Sequence
from numbers import Real


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN or pandas' NA."""
    if isinstance(value, Real):
        return value != value
    return value is None or value is getattr(sys.modules.get("pandas"), "NA", None)


def missing_places(texts: Sequence[object]) -> list[int]:
    """Where texts are missing. Any other value that is no `str` is an error."""
    if all(issubclass(kind, str) for kind in set(map(type, texts))):
        return []
    places = [place for place, text in enumerate(texts) if not isinstance(text, str)]
    for place in places:
        if not is_missing(texts[place]):
            kind = type(texts[place]).__name__
            raise TypeError(f"expected a str, not {kind}, at index {place} of the texts")
    return places
