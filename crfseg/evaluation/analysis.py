"""Where the systems of a comparison go wrong, and where they differ."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise

from crfseg.evaluation.comparison import Comparison
from crfseg.evaluation.errors import ErrorCounter, ErrorGroup, between_shared_cuts, wrong_spans
from crfseg.scoring.sentences import Pair

LENGTH_BANDS = (1, 2, 3, 4, 5)
FREQUENCY_BANDS = (0, 1, 2, 10, 100, 1000)


@dataclass(frozen=True)
class Band:
    """A group of gold words, and the share of them that each system missed."""

    label: str
    words: int
    error_rates: list[float]


@dataclass(frozen=True)
class Stretch:
    """The text between two cuts that all systems share.

    `outputs` has each system's words, with whether they are right. Where all make one error, it
    has that once, and where all are right, nothing.
    """

    gold: list[str]
    outputs: list[list[tuple[str, bool]]]


@dataclass(frozen=True)
class Disagreement:
    """A sentence that the systems do not all cut alike."""

    line: int
    stretches: list[Stretch]


def errors_by_length(comparison: Comparison) -> list[Band]:
    return _bands(comparison, len, LENGTH_BANDS)


def errors_by_frequency(comparison: Comparison) -> list[Band]:
    """Missed words by frequency: the vocabulary's counts if it has any, or else the gold's."""
    counts = comparison.frequencies if has_counts(comparison) else _gold_words(comparison)
    return _bands(comparison, lambda word: counts.get(word, 0), FREQUENCY_BANDS)


def has_counts(comparison: Comparison) -> bool:
    return any(comparison.frequencies.values())


def shared_errors(comparison: Comparison, top: int) -> list[ErrorGroup]:
    """The errors that every system makes alike, in the same places."""
    counter = ErrorCounter()
    for row in _rows(comparison):
        counter.add(row[0], sorted(set.intersection(*(set(wrong_spans(pair)) for pair in row))))
    return counter.groups(comparison.frequencies if comparison.vocabulary else None, top)


def disagreements(comparison: Comparison) -> Iterator[Disagreement]:
    """The sentences that the systems cut differently; or a single system and the gold."""
    for row in _rows(comparison):
        gold, systems = row[0].gold, [pair.system for pair in row]
        if any(words != systems[0] for words in systems[1:] or [gold]):
            yield Disagreement(row[0].line, list(_stretches(gold, systems)))


def _rows(comparison: Comparison) -> Iterator[tuple[Pair, ...]]:
    """Each sentence whose text all the systems kept."""
    rows = zip(*(system.sentences for system in comparison.systems), strict=True)
    return (row for row in rows if all(pair.same_text for pair in row))


def _stretches(gold: list[str], systems: list[list[str]]) -> Iterator[Stretch]:
    pieces = (piece for _, piece in between_shared_cuts([gold, *systems]))
    for all_right, group in groupby(pieces, _all_alike):
        if all_right:
            yield Stretch([word for piece in group for word in piece[0]], [])
        else:
            for right, *outputs in group:
                shown = outputs[:1] if _all_alike(outputs) else outputs
                yield Stretch(right, [_marked(words, right) for words in shown])


def _all_alike(sides: list[list[str]]) -> bool:
    return sides.count(sides[0]) == len(sides)


def _marked(words: list[str], gold: list[str]) -> list[tuple[str, bool]]:
    right = set(_spans(gold))
    return [(span[1], span in right) for span in _spans(words)]


def _spans(words: list[str]) -> Iterator[tuple[int, str]]:
    return zip(accumulate(map(len, words)), words, strict=True)


def _gold_words(comparison: Comparison) -> Counter[str]:
    return Counter(chain.from_iterable(pair.gold for pair in comparison.systems[0].sentences))


def _bands(
    comparison: Comparison, measure: Callable[[str], float], starts: tuple[int, ...]
) -> list[Band]:
    def grouped(words: Counter[str]) -> Counter[int]:
        totals: Counter[int] = Counter()
        for word, count in words.items():
            totals[bisect_right(starts, measure(word)) - 1] += count
        return totals

    labels = [str(a) if b == a + 1 else f"{a}–{b - 1}" for a, b in pairwise(starts)]
    labels.append(f"{starts[-1]}+")
    missed = [grouped(system.missed) for system in comparison.systems]
    return [
        Band(labels[band], words, [lost[band] / words for lost in missed])
        for band, words in sorted(grouped(_gold_words(comparison)).items())
    ]
