"""The entries of a user's dictionary, which match in any case and width."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

from crfseg.text.characters import case_changes
from crfseg.text.trie import Trie

Value = TypeVar("Value")


def word_set(words: Sequence[str], spare: int = 0) -> Trie:
    """The trie that finds these entries in a text."""
    return Trie(words, case_changes(), spare)


def plain_form(word: str) -> str:
    """The word in narrow lower case, which is equal for entries that match alike."""
    return word.translate(_plain_characters())


def by_plain_form(values: Mapping[str, Value]) -> dict[str, Value]:
    """The counts or tags of entries, such that those which match alike share the last one."""
    return {plain_form(word.strip()): value for word, value in values.items()}


@cache
def _plain_characters() -> dict[int, int]:
    changes = case_changes()
    return {code: code ^ changes.item(code) for code in changes.nonzero()[0].tolist()}
