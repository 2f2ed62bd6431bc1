"""What a word list holds."""

from collections.abc import Iterable
from dataclasses import dataclass, field

MAX_WORD_LENGTH = 1000


@dataclass
class WordList:
    """Words in the order of their list, with the counts and tags of those that have them."""

    words: list[str] = field(default_factory=list)
    counts: dict[str, float] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
    forbidden: list[str] = field(default_factory=list)  # jieba deletes a word with a count of 0

    def add(self, word: str, count: float | None = None, tag: str | None = None) -> None:
        """Add an entry. A negative number, such as a sentiment score, is no count."""
        self.words.append(word)
        if count is not None and count >= 0:
            self.counts[word] = count
        if tag:
            self.tags[word] = tag

    def extend(self, other: "WordList") -> None:
        deletions = dict.fromkeys(self.forbidden + other.forbidden, len(self.words))
        self.words += other.words
        self.counts |= other.counts
        self.tags |= other.tags
        self.delete(deletions)

    def delete(self, deletions: dict[str, int]) -> None:
        """Forbid these words, each given with its place among `words`, unless it is added later."""
        if not deletions:
            return
        end = len(self.words)
        added = {word for at, word in enumerate(self.words) if at >= deletions.get(word, end)}
        self.forbidden = [word for word in deletions if word not in added]
        self.words = [word for word in self.words if word in added or word not in deletions]
        for word in self.forbidden:
            self.counts.pop(word, None)
            self.tags.pop(word, None)


def stripped_words(words: Iterable[str]) -> list[str]:
    """The words without the whitespace around them, and without those that are only that."""
    return list(filter(None, map(str.strip, words)))
