"""Where the entrants of a comparison go wrong, and where they part ways."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, pairwise

from crfseg.evaluation.comparison import Comparison

LENGTH_BANDS = (1, 2, 3, 4, 5)
FREQUENCY_BANDS = (0, 1, 2, 10, 100, 1000)


@dataclass(frozen=True)
class Band:
    """A group of gold words, and the share of them that each entrant missed."""

    label: str
    words: int
    error_rates: list[float]


@dataclass(frozen=True)
class Stretch:
    """Text between two cuts that all share. In a dispute, `readings` has each entrant's words,
    with whether they are right."""

    gold: list[str]
    readings: list[list[tuple[str, bool]]]


@dataclass(frozen=True)
class Disagreement:
    line: int
    stretches: list[Stretch]


def errors_by_length(comparison: Comparison) -> list[Band]:
    return _bands(comparison, len, LENGTH_BANDS)


def errors_by_frequency(comparison: Comparison) -> list[Band]:
    """By the vocabulary's counts if it has any, and otherwise by those of the gold text."""
    counts = comparison.frequencies if has_counts(comparison) else _gold_words(comparison)
    return _bands(comparison, lambda word: counts.get(word, 0), FREQUENCY_BANDS)


def has_counts(comparison: Comparison) -> bool:
    return any(comparison.frequencies.values())


def disagreements(comparison: Comparison) -> Iterator[Disagreement]:
    """The sentences that the entrants cut differently, of those whose text they all kept."""
    for row in zip(*(entrant.sentences for entrant in comparison.entrants), strict=True):
        systems = [pair.system for pair in row]
        if all(pair.same_text for pair in row) and systems.count(systems[0]) < len(systems):
            yield Disagreement(row[0].line, list(_stretches(row[0].gold, systems)))


def _stretches(gold: list[str], systems: list[list[str]]) -> Iterator[Stretch]:
    sides = [gold, *systems]
    places = [
        {cut: index for index, cut in enumerate(accumulate(map(len, words), initial=0))}
        for words in sides
    ]
    shared = [cut for cut in places[0] if all(cut in place for place in places)]
    pieces = (
        [words[place[start] : place[end]] for words, place in zip(sides, places, strict=True)]
        for start, end in pairwise(shared)
    )
    for agreed, group in groupby(pieces, lambda piece: all(cut == piece[1] for cut in piece[2:])):
        if agreed:
            yield Stretch([word for piece in group for word in piece[0]], [])
        else:
            for right, *readings in group:
                yield Stretch(right, [_marked(words, right) for words in readings])


def _marked(words: list[str], gold: list[str]) -> list[tuple[str, bool]]:
    right = set(_spans(gold))
    return [(span[1], span in right) for span in _spans(words)]


def _spans(words: list[str]) -> Iterator[tuple[int, str]]:
    return zip(accumulate(map(len, words)), words, strict=True)


def _gold_words(comparison: Comparison) -> Counter[str]:
    return Counter(chain.from_iterable(pair.gold for pair in comparison.entrants[0].sentences))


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
    missed = [grouped(entrant.missed) for entrant in comparison.entrants]
    return [
        Band(labels[band], words, [lost[band] / words for lost in missed])
        for band, words in sorted(grouped(_gold_words(comparison)).items())
    ]
