"""The tables of jieba's that programs read and write, as views of a segmenter's words."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import cache
from itertools import chain

from crfseg.editable import EditableSegmenter
from crfseg.text.dictionary import plain_form

# For a user word that neither the user nor the table has counted: that of a rare word.
_USER_COUNT = 3


class Frequencies(Mapping[str, int]):
    """The table `FREQ`, from the keywords' table and the user words. A deleted word has 0."""

    def __init__(self, load: Callable[[], EditableSegmenter]) -> None:
        self._load = load

    def __getitem__(self, word: str) -> int:
        segmenter, plain = self._load(), _key(word)
        if segmenter.is_user_word(word):
            return int(segmenter.user_counts.get(plain) or _table().get(plain, _USER_COUNT))
        return 0 if word in segmenter.decider.forbidden else _table()[plain]

    def __setitem__(self, word: str, count: int) -> None:
        if count:
            self._load().add([word], {word: count})
        elif word in self:  # jieba gives 0 to each prefix of a word too, which deletes nothing
            del self[word]

    def __delitem__(self, word: str) -> None:
        self._load().forbid([word])

    def __iter__(self) -> Iterator[str]:
        return chain(_table(), self._unlisted())

    def __len__(self) -> int:
        return len(_table()) + len(self._unlisted())

    def get(self, k: str, d: int | None = None) -> int | None:  # type: ignore[override]
        """The count of the word `k`, or else `d`."""
        return super().get(k, d)

    def pop(self, word: str, default: int | None = None) -> int | None:
        """Delete `word`, and give the count that it had, or else `default`."""
        count = self.get(word, default)
        self[word] = 0
        return count

    update, setdefault = MutableMapping.update, MutableMapping.setdefault

    def copy(self) -> dict[str, int]:
        return {**_table(), **self._changed()}

    def total(self) -> int:
        changes = (count - _table().get(word, 0) for word, count in self._changed().items())
        return _table_total() + sum(changes)

    def _unlisted(self) -> set[str]:
        return {word for word in self._load().user_words if word not in _table()}

    def _changed(self) -> dict[str, int]:
        segmenter = self._load()
        deleted = (word for word in segmenter.forbidden if word in _table())
        return {word: self[word] for word in chain(segmenter.user_words, deleted)}


class UserTags(MutableMapping[str, str]):
    """The table `user_word_tag_tab`, in any case and width. Setting a tag adds its word."""

    def __init__(self, load: Callable[[], EditableSegmenter]) -> None:
        self._load = load

    def __getitem__(self, word: str) -> str:
        return self._load().user_tags[_key(word)]

    def __setitem__(self, word: str, tag: str) -> None:
        self._load().add([word], tags={word: tag})

    def __delitem__(self, word: str) -> None:
        if word not in self:
            raise KeyError(word)
        segmenter = self._load()
        count = segmenter.user_counts.get(plain_form(word))
        segmenter.forbid([word])
        segmenter.add([word], {word: count} if count else None)

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._load().user_tags))

    def __len__(self) -> int:
        return len(self._load().user_tags)

    def __repr__(self) -> str:
        return repr(dict(self))


def _key(word: object) -> str:
    if not isinstance(word, str):
        raise KeyError(word)
    return plain_form(word)


def _table() -> Mapping[str, int]:
    from crfseg.keywords.frequencies import word_counts

    return word_counts()


@cache
def _table_total() -> int:
    return sum(_table().values())
