"""Reads corrections: phrases that are spaced as they should be cut."""

import re

from crfseg.corpus.files import Texts, read_texts
from crfseg.corpus.markup import HAN
from crfseg.errors import CrfsegError
from crfseg.text.dictionary import plain_form
from crfseg.text.trie import MAX_WORD_LENGTH

MAX_CORRECTIONS = 1_000_000

_COMMENT = re.compile(r"^\s*#(?:\s.*|$)|\s#\s.*")
# A phrase with any of these would silently never match.
_MARKUP = re.compile(
    rf"[{HAN}](?:[/_#(][A-Za-z]+\)?(?!\S)| [0-9]+ [nv][a-z]*$)"  # a tag, or a dictionary's row
    rf"""|[{HAN}](?:\s*[/|,]\s*[{HAN}]|["'])"""  # a sign in place of a space, or quoting
    r"|[-=]>|→|\t.* | .*\t"  # the wrong cut beside the right one
)


def read_corrections(given: Texts, encoding: str | None = None) -> dict[str, str]:
    """Each phrase with single spaces, by its plain form without them. `given` has one a line."""
    found: dict[str, tuple[str, str]] = {}
    for text in read_texts(given, encoding):
        for number, line in enumerate(text.lines, 1):
            written, place = _COMMENT.sub("", line).strip(), f"{text.name}, line {number}"
            if not (phrase := " ".join(written.split())):
                continue
            if len(key := phrase_key(phrase)) > MAX_WORD_LENGTH:
                raise CrfsegError(f"{place}: a correction may have {MAX_WORD_LENGTH:,} characters")
            if markup := _MARKUP.search(written):
                raise CrfsegError(
                    f"{place}: {markup[0][:40]!r} is no plain text: "
                    "a correction has only its words, with spaces between them"
                )
            earlier, earlier_place = found.setdefault(key, (phrase, place))
            if len(found) > MAX_CORRECTIONS:
                raise CrfsegError(f"{place}: past the limit of {MAX_CORRECTIONS:,} corrections")
            if plain_form(earlier) != plain_form(phrase):
                raise CrfsegError(
                    f"{place}: {phrase!r} contradicts {earlier!r} ({earlier_place}): "
                    "remove one, or add the words around each that tell them apart"
                )
    return {key: phrase for key, (phrase, _) in found.items()}


def phrase_key(phrase: str) -> str:
    """What a spaced phrase matches."""
    return plain_form("".join(phrase.split()))
