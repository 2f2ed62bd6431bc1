"""Writing the entities of lines or cells."""

import json
from collections.abc import Sequence

from crfseg.segmenter import Segmenter

encode_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def entities_as_text(
    segmenter: Segmenter, texts: Sequence[str | None], separator: str
) -> list[str]:
    """For each text, its entities as name/kind. A kind has underscores for spaces, as a tag has."""
    found = (segmenter.entities(text or "") for text in texts)
    return [
        separator.join([f"{it.text}/{it.kind.replace(' ', '_')}" for it in each]) for each in found
    ]


def with_entities(
    objects: list[bytes], segmenter: Segmenter, texts: Sequence[str | None], key: str = "entities"
) -> list[bytes]:
    """Each text's JSON object, with its entities as the last member."""
    opening, extended = f",{encode_json(key)}:", []
    for written, text in zip(objects, texts, strict=True):
        entities = [entity._asdict() for entity in segmenter.entities(text or "")]
        member = opening + (encode_json(entities) if entities else "[]")
        # Half of a surrogate pair is then written as JSON's own escape.
        extended.append(b"%b%b}" % (written[:-1], member.encode("utf-8", "backslashreplace")))
    return extended
