"""The tagger's feature templates, such as `guess[-1] word[0]`. A model file holds its own.

A word's attributes are:
    word, first, last, length: Itself, its first and last characters, and its length up to 5.
    guess, seen: Its commonest tag; its usual tags, with how often it was seen.
    listed, lists, cluster: Its tag in a list; which lists have it; its cluster.

A rare word also has:
    second, penultimate, shape: Two more characters, and its scripts and repeats.
    front, head, head_word: The tags of the longest known words that start and end it, and the
        latter word.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crfseg.tagging.extractor import ATTRIBUTES, MAX_TEMPLATES, RARE_ATTRIBUTES, STAGES

_PARTS = 3
_PART = re.compile(r"(\w+)\[(-?[012])\]")


@dataclass(frozen=True)
class TagTemplate:
    """Up to three attributes of nearby words, whose values together are one feature."""

    text: str
    salt: int
    parts: tuple[tuple[int, int], ...]  # each a place, counted from the word, and an attribute

    @classmethod
    def parse(cls, text: str, for_rare_words: bool) -> "TagTemplate":
        matches = [_PART.fullmatch(part) for part in text.split()]
        known = ATTRIBUTES | RARE_ATTRIBUTES
        parts = [(int(it[2]), known[it[1]]) for it in matches if it and it[1] in known]
        inner = [place for place, attribute in parts if attribute in RARE_ATTRIBUTES.values()]
        if not len(matches) == len(parts) <= _PARTS or any(inner) or (inner and not for_rare_words):
            raise ValueError(f"{text!r} is not a template")
        salt = zlib.crc32(text.encode()) * 0xE7037ED1A0B428DB % (1 << 64)
        return cls(text, salt, (*parts, *[(0, 0)] * (_PARTS - len(parts))))


def parse_templates(texts: Mapping[str, Sequence[str]]) -> list[list[TagTemplate]]:
    """The templates of each of STAGES."""
    if any(len(texts[stage]) > MAX_TEMPLATES for stage in STAGES):
        raise ValueError(f"more than {MAX_TEMPLATES} templates")
    return [
        [TagTemplate.parse(str(it), stage == "rare") for it in texts[stage]] for stage in STAGES
    ]
