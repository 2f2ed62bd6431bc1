"""Refusing a training corpus that was never cut into words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse, islice

from crfseg.corpus.parsers import HEAD_LINES, Record
from crfseg.errors import CrfsegError

# Real words longer than this are rare; stretches of raw text between spaces are not.
LONG_WORD = 8
# No real text has so many words and none of two characters.
MAX_SINGLES = 500
# A corpus is first judged by this many sentences.
SAMPLE_SENTENCES = 1000


def checked_segmented(records: Iterable[Record], name: str) -> Iterator[Record]:
    """The records, as they come. A corpus that is empty, or not cut into words, is refused.

    Most faults show in its first sentences. Raw text is looked for again in the whole.
    """
    records = iter(records)
    lengths: Counter[int] = Counter()
    sample = list(islice(records, SAMPLE_SENTENCES))
    if any(record.unknown for record in sample):  # whose words are stretches between known cuts
        yield from chain(sample, records)
        return
    _check_start([record.words for record in sample], name)
    while sample:
        lengths += _lengths(record.words for record in sample if not record.unknown)
        yield from sample
        sample = list(islice(records, SAMPLE_SENTENCES))
    if _is_raw(lengths):
        raise CrfsegError(f"{name}: most of the corpus is not segmented: put spaces between words")


def _check_start(sentences: list[list[str]], name: str) -> None:
    if not sentences:
        raise CrfsegError(f"{name}: the corpus is empty")
    lengths = _lengths(sentences)
    if _is_raw(lengths) or max(map(len, sentences)) == 1:
        raise CrfsegError(f"{name}: the corpus is not segmented: put spaces between its words")
    if lengths.keys() == {1} and lengths[1] >= MAX_SINGLES:
        raise CrfsegError(f"{name}: the corpus is not segmented: every character is a word")
    inner = [word[-1] for words in sentences[:HEAD_LINES] for word in words[:-1]]
    for separator in "/|,":
        if len(inner) >= 20 and inner.count(separator) >= 0.45 * len(inner):
            raise CrfsegError(f"{name}: words are separated by {separator!r}: use spaces alone")


def _lengths(sentences: Iterable[list[str]]) -> Counter[int]:
    return Counter(map(len, filterfalse(str.isascii, chain.from_iterable(sentences))))


def _is_raw(lengths: Counter[int]) -> bool:
    characters = {length: length * count for length, count in lengths.items()}
    in_long_words = sum(count for length, count in characters.items() if length > LONG_WORD)
    return 2 * in_long_words > sum(characters.values())
