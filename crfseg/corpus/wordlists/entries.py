"""What a word list holds."""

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
        """A negative number, such as a sentiment score, is no count."""
        self.words.append(word)
        if count is not None and count >= 0:
            self.counts[word] = count
        if tag:
            self.tags[word] = tag

    def extend(self, other: "WordList") -> None:
        self.words += other.words
        self.counts |= other.counts
        self.tags |= other.tags
        self.forbidden += other.forbidden
