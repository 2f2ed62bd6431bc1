"""jieba's `pair`, and its names for the tags."""

from collections.abc import Iterator, Mapping
from typing import Any

import cython

from crfseg.text.dictionary import plain_form

# Where jieba's tags are not PKU's.
_RENAMED = cython.declare(
    dict, {"w": "x", "nx": "eng"} | {f"{it.upper()}g": f"{it}g" for it in "abdmnrtvy"}
)
_PARTICLES = cython.declare(dict, dict(zip("的了着著过過地得", "jlzzggvd", strict=True)))


@cython.no_gc
@cython.freelist(256)
@cython.cclass
class pair:
    """A `word` and its tag, `flag`. It unpacks as the two."""

    word = cython.declare(object, visibility="public")
    flag = cython.declare(object, visibility="public")

    def __init__(self, word: object, flag: object) -> None:
        self.word, self.flag = word, flag

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.word, self.flag)

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pair) and self.word == other.word and self.flag == other.flag

    def __lt__(self, other: Any) -> bool:
        return self.word < other.word

    def __hash__(self) -> int:
        return hash(self.word)

    def encode(self, arg: str) -> bytes:
        """`word/flag` in the encoding `arg`."""
        return str(self).encode(arg)


def jieba_pairs(tagged: list[tuple[str, str]], user_tags: Mapping[str, str]) -> list[pair]:
    """The tagger's pairs under jieba's names. A user's own tag is never renamed."""
    pairs: list[pair] = []
    has_own: cython.bint = len(user_tags) > 0
    for word, tag in tagged:
        renamed = _RENAMED.get(tag)
        if renamed is None and tag == "u" and word in _PARTICLES:
            renamed = "u" + _PARTICLES[word]
        made: pair = pair.__new__(pair)
        made.word = word
        made.flag = (
            tag if renamed is None or (has_own and plain_form(word) in user_tags) else renamed
        )
        pairs.append(made)
    return pairs
