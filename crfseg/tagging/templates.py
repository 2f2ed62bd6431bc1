"""The tagger's feature templates, such as `guess[-1] word[0]`. A model file holds its own."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# In the order of extractor.pxd. docs/guides/tagging.md says what each is.
ATTRIBUTES = (
    *("nothing", "word", "guess", "seen", "listed", "lists", "cluster"),
    *("first", "last", "length"),
    *("second", "penultimate", "shape", "front", "head", "head_word"),
)
# A frequent word is scored by the quick templates, and by more only if that leaves a close call.
STAGES = ("quick", "rare", "close")
MAX_TEMPLATES = 32
_PARTS = 3
_PART = re.compile(r"(\w+)\[(-?[012])\]")
_OF_RARE_WORDS = ATTRIBUTES.index("second")


@dataclass(frozen=True)
class Template:
    """Up to three attributes of nearby words, whose values together are one feature."""

    text: str
    salt: int
    parts: tuple[tuple[int, int], ...]  # each a place, counted from the word, and an attribute

    @classmethod
    def parse(cls, text: str, for_rare_words: bool) -> "Template":
        matches = [_PART.fullmatch(part) for part in text.split()]
        parts = [(int(match[2]), ATTRIBUTES.index(match[1])) for match in matches if match]
        inner = [place for place, attribute in parts if attribute >= _OF_RARE_WORDS]
        if not len(matches) == len(parts) <= _PARTS or any(inner) or (inner and not for_rare_words):
            raise ValueError(f"{text!r} is not a template")
        salt = zlib.crc32(text.encode()) * 0xE7037ED1A0B428DB % (1 << 64)
        return cls(text, salt, (*parts, *[(0, 0)] * (_PARTS - len(parts))))


def parse_templates(texts: Mapping[str, Sequence[str]]) -> list[list[Template]]:
    """The templates of each of STAGES."""
    if any(len(texts[stage]) > MAX_TEMPLATES for stage in STAGES):
        raise ValueError(f"more than {MAX_TEMPLATES} templates")
    return [[Template.parse(str(it), stage == "rare") for it in texts[stage]] for stage in STAGES]
