"""Reads corrections: phrases that are spaced as they should be cut."""

import re

from crfseg.corpus.files import Texts, read_texts
from crfseg.errors import CrfsegError
from crfseg.text.dictionary import plain_form
from crfseg.text.trie import MAX_WORD_LENGTH

_COMMENT = re.compile(r"\s*#(\s|$)")
# Tags, or words parted by a sign in place of a space: such a phrase would silently never match.
_MARKUP = re.compile(r"[一-鿿](?:[/_][A-Za-z]+(?!\S)|\s*[/|,]\s*[一-鿿])")


def read_corrections(given: Texts, encoding: str | None = None) -> dict[str, str]:
    """Each phrase with single spaces, by its plain form without them. `given` has one a line."""
    found: dict[str, tuple[str, str]] = {}
    for text in read_texts(given, encoding):
        for number, line in enumerate(text.lines, 1):
            phrase, place = " ".join(line.split()), f"{text.name}, line {number}"
            if not phrase or _COMMENT.match(line):
                continue
            if len(key := phrase_key(phrase)) > MAX_WORD_LENGTH:
                raise CrfsegError(f"{place}: a correction may have {MAX_WORD_LENGTH:,} characters")
            if markup := _MARKUP.search(phrase):
                raise CrfsegError(
                    f"{place}: {markup[0]!r} is no plain text: "
                    "a correction has only its words, with spaces between them"
                )
            earlier, earlier_place = found.setdefault(key, (phrase, place))
            if plain_form(earlier) != plain_form(phrase):
                raise CrfsegError(
                    f"{place}: {phrase!r} contradicts {earlier!r} ({earlier_place}): "
                    "remove one, or add the words around each that tell them apart"
                )
    return {key: phrase for key, (phrase, _) in found.items()}


def phrase_key(phrase: str) -> str:
    """What a spaced phrase matches."""
    return plain_form("".join(phrase.split()))
