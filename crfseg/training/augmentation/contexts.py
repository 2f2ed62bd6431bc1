"""The places in labelled text where another word could stand."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

# Words kept on each side. A CRF sees no further, and whole sentences take longer to learn from.
_WINDOW = 3
_MAX_CHARACTERS = 10_000_000
_END = "\n"
# A slot's chance falls with this power of how often its next word follows in the others. Drawn
# evenly, most names would be followed by 的 or a comma, and few by a verb that could end a name.
_FLATTENING = 0.3


class Contexts:
    """An even sample of labelled lines as one run of words. A *slot* is the index of a word."""

    def __init__(self, lines: Sequence[str], random: Random) -> None:
        sample = lines[:: sum(map(len, lines)) // _MAX_CHARACTERS + 1]
        ends = [_END] * _WINDOW
        self.words = [*ends, *f" {_END} ".join(sample).split(" "), *ends]
        self._random = random

    def slots(self, words: Iterable[str]) -> list[int]:
        """The slots that hold any of these words."""
        wanted = set(words)
        return [slot for slot, word in enumerate(self.words) if word in wanted]

    def draw(self, slots: Sequence[int], count: int, by: Sequence[str] | None = None) -> list[int]:
        """A sample of the slots, which favours a rare value in `by`, or else a rare next word."""
        keys = [self.words[slot + 1] for slot in slots] if by is None else by
        counts = Counter(keys)
        weights = [counts[key] ** -_FLATTENING for key in keys]
        return self._random.choices(slots, weights, k=count) if slots else []

    def filled(self, slot: int, words: str, size: int = 1) -> str:
        """The line around a slot, with `words` in place of the `size` words from there."""
        before = " ".join(self.words[slot - _WINDOW : slot]).rpartition(_END)[2]
        after = " ".join(self.words[slot + size : slot + size + _WINDOW]).partition(_END)[0]
        return f"{before} {words} {after}".strip()
