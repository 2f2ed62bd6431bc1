"""Training examples, in which each gap is a cut, a join or unknown."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from crfseg.corpus.files import Text, Texts
from crfseg.corpus.formats import corpus_texts, training_records
from crfseg.text.gaps import CUT, FREE, JOIN

_CUT, _JOIN = (value.to_bytes(signed=True) for value in (CUT, JOIN))


class Example(NamedTuple):
    """A text without whitespace, and a signed byte for each of its `len(text) + 1` gaps.

    A byte is CUT, JOIN or, where the gap has no label, FREE. The two ends are cuts.
    """

    text: str
    gaps: bytes

    @classmethod
    def of(cls, words: Sequence[str], unknown: Sequence[int] = ()) -> "Example":
        """A segmented sentence, less the labels of the gaps at the offsets `unknown`."""
        gaps = bytearray(_CUT + b"".join(map(_gaps_of_word, map(len, words))))
        for offset in unknown:
            gaps[offset] = FREE
        return cls("".join(words), bytes(gaps))

    def words(self) -> list[str]:
        """The stretches between two cuts in which every gap is labelled as a join."""
        words, start = [], 0
        for inner in self.gaps[1:].split(_CUT)[:-1]:
            end = start + len(inner) + 1
            if FREE not in inner:
                words.append(self.text[start:end])
            start = end
        return words


def read_examples(
    corpora: Texts | None, encoding: str | None = None, format: str | None = None
) -> list[Example]:
    """The sentences of all the corpora, wholly or partly labelled. None has none."""
    texts = corpus_texts(corpora, encoding)
    return [example for text in texts for example in examples_of(text, format)]


def examples_of(text: Text, format: str | None = None) -> Iterator[Example]:
    """The examples of one text, in flat memory."""
    return (Example.of(record.words, record.unknown) for record in training_records(text, format))


@lru_cache(maxsize=64)
def _gaps_of_word(length: int) -> bytes:
    return _JOIN * (length - 1) + _CUT
