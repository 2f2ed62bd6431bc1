"""jieba's `pair`, and its names for the tags."""

from collections.abc import Iterator, Mapping
from typing import Any

import cython
from cython.cimports.cpython.tuple import PyTuple_GET_ITEM
from cython.cimports.crfseg.support.kernels import prefetch

from crfseg.text.dictionary import plain_form

# The tagger remembers its pairs, so their words have not been in the CPU's cache for a while.
_AHEAD = cython.declare(cython.Py_ssize_t, 16)
_PARTICLES = cython.declare(
    dict, {word: f"u{it}" for word, it in zip("的了着著过過地得", "jlzzggvd", strict=True)}
)
# Where jieba's tags are not PKU's. That of a particle depends on the word.
_RENAMED = cython.declare(
    dict,
    {"w": "x", "nx": "eng", "u": _PARTICLES, "y": _PARTICLES}
    | {f"{it.upper()}g": f"{it}g" for it in "abdmnrtvy"},
)
# A tagger has one object for each tag, which is quicker to find by its address than in a dict.
_SLOTS = cython.declare(cython.size_t, 512)
_recent_tags = cython.declare(list, [None] * _SLOTS)
_recent_names = cython.declare(list, [None] * _SLOTS)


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
        """The string `word/flag` in the encoding `arg`."""
        return str(self).encode(arg)


def jieba_pairs(tagged: list[Any], user_tags: Mapping[str, str]) -> list[pair]:
    """Give the tagger's pairs jieba's names, in place. A user's own tag is never renamed."""
    has_own: cython.bint = len(user_tags) > 0
    i: cython.Py_ssize_t
    for i in range(min(len(tagged), _AHEAD)):
        prefetch(PyTuple_GET_ITEM(tagged[i], 0))
    for i in range(len(tagged)):
        if i + _AHEAD < len(tagged):
            prefetch(PyTuple_GET_ITEM(tagged[i + _AHEAD], 0))
        made: pair = pair.__new__(pair)
        made.word, made.flag = cython.cast(tuple, tagged[i])
        renamed = _renamed(made.flag)
        if renamed is _PARTICLES:
            renamed = _PARTICLES.get(made.word)
        if renamed is not None and not (has_own and plain_form(made.word) in user_tags):
            made.flag = renamed
        tagged[i] = made
    return tagged


@cython.cfunc
@cython.inline
def _renamed(tag: object) -> object:
    """The tag's value in `_RENAMED`, or None. It is remembered until another tag takes its slot."""
    slot: cython.size_t = cython.cast(cython.size_t, cython.cast(cython.p_void, tag)) >> 6
    slot &= _SLOTS - 1
    if _recent_tags[slot] is not tag:
        _recent_tags[slot], _recent_names[slot] = tag, _RENAMED.get(tag)
    return _recent_names[slot]
