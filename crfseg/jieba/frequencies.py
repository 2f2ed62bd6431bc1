"""jieba's table of counts, `FREQ`."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain

from crfseg.segmenter import Segmenter
from crfseg.text.dictionary import plain_form

# For a user word that neither the user nor the table has counted: that of a rare word.
_USER_COUNT = 3


class Frequencies(Mapping[str, int]):
    """The counts of the keywords' table and of the user words. A deleted word has 0."""

    def __init__(self, load: Callable[[], Segmenter]) -> None:
        self._load = load

    def __getitem__(self, word: str) -> int:
        segmenter, plain = self._load(), plain_form(word)
        if segmenter.is_user_word(word):
            return int(segmenter.user_counts.get(plain) or _table().get(plain, _USER_COUNT))
        return 0 if word in segmenter.forbidden else _table()[plain]

    def get(self, k: str, d: int | None = None) -> int | None:  # type: ignore[override]
        """The count of the word `k`, or else `d`."""
        return super().get(k, d)

    def __iter__(self) -> Iterator[str]:
        table = _table()
        return chain(table, {word for word in self._load().user_words if word not in table})

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _table() -> Mapping[str, int]:
    from crfseg.keywords.frequencies import word_counts

    return word_counts()
