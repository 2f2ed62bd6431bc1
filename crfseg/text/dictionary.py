"""User dictionaries, as markers. See docs/guides/dictionaries.md."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from crfseg.text._dictionary import HardWords, SoftWords
from crfseg.text.characters import case_changes
from crfseg.text.marker import Marker
from crfseg.text.trie import Trie

# In eighths of a nat. Chosen on the dev sets; docs/guides/dictionaries.md has the figures.
SOFT_PUSH = 14

Value = TypeVar("Value")


def word_list(words: Iterable[str]) -> list[str]:
    """A user's words. Whitespace around one is no part of it."""
    if isinstance(words, str):
        raise TypeError(f"expected a list of words, not the one string {words[:20]!r}")
    return list(filter(None, map(str.strip, words)))


def word_set(words: Sequence[str], spare: int = 0) -> Trie:
    """Entries that match in any case and width."""
    return Trie(words, case_changes(), spare)


def plain_form(word: str) -> str:
    """Equal for entries that match alike."""
    return word.translate(_plain_characters())


def by_plain_form(values: Mapping[str, Value]) -> dict[str, Value]:
    """The counts or tags of entries, such that those which match alike share the last one."""
    return {plain_form(word.strip()): value for word, value in values.items()}


@cache
def _plain_characters() -> dict[int, int]:
    changes = case_changes()
    return {code: code ^ changes.item(code) for code in changes.nonzero()[0].tolist()}


def user_dictionary(words: Trie, guard: Marker | None = None, strict: bool = True) -> Marker:
    """Words that hold, but cut into no span of the markers before them, nor of `guard`.

    Unless `strict`, those that may be in a text by chance are left to `words.context`.
    """
    return HardWords(words, guard, strict)


def soft_dictionary(words: Trie) -> Marker:
    """Words that only add a score."""
    return SoftWords(words, SOFT_PUSH)
