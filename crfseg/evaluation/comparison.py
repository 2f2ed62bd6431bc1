"""Several segmenters, or their outputs, on one gold standard."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from itertools import chain, combinations
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from crfseg.corpus.files import StrPath, display_name
from crfseg.errors import CrfsegError
from crfseg.evaluation.resampling import Counts, Interval, bootstrap, interval, p_value
from crfseg.evaluation.scores import RATES, Score, missed, percent, tally
from crfseg.evaluation.sentences import Pair, numbered, pairs, read_words
from crfseg.modelfile import model_path
from crfseg.models import load_model
from crfseg.progress import progress
from crfseg.segmenter import Segmenter

Entries = Iterable[StrPath] | Mapping[str, StrPath]

MAX_TIMED_PASSES, ENOUGH_SECONDS = 5, 1.0
SIGNIFICANCE = 0.05


class _Entry(NamedTuple):
    name: str
    sentences: list[Pair]
    characters_per_second: float | None = None
    megabytes: float | None = None


@dataclass(frozen=True)
class Entrant:
    """One model's or one file's results. Only a model has a speed and a size."""

    letter: str
    name: str
    score: Score
    intervals: dict[str, Interval | None]
    characters_per_second: float | None
    megabytes: float | None
    sentences: list[Pair] = field(repr=False)
    missed: Counter[str] = field(repr=False)


@dataclass(frozen=True)
class Contrast:
    """The second entrant's F less the first's."""

    first: Entrant
    second: Entrant
    difference: float
    interval: Interval | None
    p_value: float

    @property
    def winner(self) -> Entrant | None:
        if self.p_value >= SIGNIFICANCE:
            return None
        return self.second if self.difference > 0 else self.first


@dataclass(frozen=True)
class Comparison:
    """`vocabulary` says which words count as known; `frequencies` are theirs, where given."""

    gold: str
    vocabulary: str | None
    resamples: int
    entrants: list[Entrant]
    contrasts: list[Contrast]
    frequencies: Mapping[str, int] = field(repr=False)

    @property
    def rates(self) -> dict[str, str]:
        """The rates that are compared, with their headings."""
        names = ["precision", "recall", "f1", *["oov_recall"] * bool(self.vocabulary)]
        return {name: RATES[name] for name in names}

    def as_dict(self) -> dict[str, Any]:
        kept = ("name", "intervals", "characters_per_second", "megabytes")
        return {
            "entrants": [
                {name: getattr(entrant, name) for name in kept} | entrant.score.as_dict()
                for entrant in self.entrants
            ],
            "contrasts": [
                vars(pair) | {"first": pair.first.name, "second": pair.second.name}
                for pair in self.contrasts
            ],
        }

    def __str__(self) -> str:
        rows = [[*self.rates.values(), "Chars/s", "MB", "Entrant"]]
        for entrant in self.entrants:
            speed, size = entrant.characters_per_second, entrant.megabytes
            rows.append([
                *(_with_margin(entrant, rate) for rate in self.rates),
                "–" if speed is None else compact(speed),
                "–" if size is None else f"{size:.2f}",
                f"{entrant.letter} {entrant.name}",
            ])  # fmt: skip
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
        lines = ["  ".join([*map(str.rjust, row, widths), row[-1]]) for row in rows]
        lines.append("")
        for pair in self.contrasts:
            verdict = f"{pair.winner.letter} is better" if pair.winner else "not significant"
            lines.append(
                f"{pair.second.letter} - {pair.first.letter}: {100 * pair.difference:+.2f} F, "
                f"p = {pair.p_value:.2g}, {verdict}"
            )
        return "\n".join(lines)


def compare(
    gold: StrPath,
    models: Entries = (),
    outputs: Entries = (),
    words: StrPath | None = None,
    *,
    resamples: int = 1000,
    seed: int = 0,
    encoding: str | None = None,
) -> Comparison:
    """Compare model files, and files that other tools have segmented.

    Each group is a list of paths, or a mapping from names to paths. The model "default" is the
    built-in one. Without `words`, single characters and the first model's words are known.
    """
    named_models = [(name, model_path(path)) for name, path in _named(models)]
    named_outputs = _named(outputs)
    if not 2 <= len(named_models) + len(named_outputs) <= len(ascii_uppercase):
        raise CrfsegError(f"give from 2 to {len(ascii_uppercase)} models and output files")
    if resamples < 1 or seed < 0:
        raise CrfsegError("resamples must be positive, and the seed not negative")
    lines = dict(numbered(gold, "the gold standard", encoding))
    # Blank lines are put back, so that messages and the page keep the file's line numbers.
    sentences = [lines.get(line, []) for line in range(1, max(lines) + 1)]
    # Every input is opened before the first model is put to work.
    segmenters = [(name, Segmenter(path), path) for name, path in named_models]
    files = [_Entry(name, list(pairs(sentences, path, encoding))) for name, path in named_outputs]
    source, frequencies = _vocabulary(words, named_models, sentences, encoding)
    ran = [_run(*model, sentences) for model in progress(segmenters, desc="segmenting")]
    known = frequencies.keys() if source else None
    entrants, contrasts = _judge(ran + files, known, resamples, seed)
    name = Path(display_name(gold)).name
    return Comparison(name, source, resamples, entrants, contrasts, frequencies)


def compact(number: float) -> str:
    """Three significant digits, with k or M."""
    scale, suffix = (1e6, "M") if number >= 999_500 else (1e3, "k") if number >= 999.5 else (1, "")
    return f"{number / scale:.3g}{suffix}"


def _named(entries: Entries) -> list[tuple[str, StrPath]]:
    """A path is named by as little of its end as tells it from the others: pages get shared."""
    if isinstance(entries, Mapping):
        return list(entries.items())
    paths = list(entries)
    parts = [Path(path).parts for path in paths]
    depth = 1
    while len({part[-depth:] for part in parts}) < len(set(parts)):
        depth += 1
    return [
        (Path(*part[-depth:]).as_posix(), path) for part, path in zip(parts, paths, strict=True)
    ]


def _vocabulary(
    words: StrPath | None,
    models: list[tuple[str, Path]],
    gold: list[list[str]],
    encoding: str | None,
) -> tuple[str | None, Mapping[str, int]]:
    if words is not None:
        return Path(words).name, read_words(words, encoding)
    for name, path in models:
        if known := load_model(path).words:
            # A model lists no single characters.
            singles = (word for word in chain.from_iterable(gold) if len(word) == 1)
            source = f"the word list of {name} (single characters count as listed)"
            return source, dict.fromkeys(chain(known, singles), 0)
    return None, {}


def _run(name: str, segmenter: Segmenter, path: Path, gold: list[list[str]]) -> _Entry:
    """Segment the gold's text, timing the fastest of a few passes."""
    texts = ["".join(words) for words in gold if words]
    segmenter.cut(texts[0])  # what is loaded on first use is not timed
    times: list[float] = []
    while len(times) < MAX_TIMED_PASSES and sum(times) < ENOUGH_SECONDS:
        started = time.perf_counter()
        system = segmenter.cut_batch(texts, 1)
        times.append(time.perf_counter() - started)
    speed = sum(map(len, texts)) / min(times)
    return _Entry(name, list(pairs(gold, system)), speed, path.stat().st_size / 1e6)


def _judge(
    entries: list[_Entry], known: Set[str] | None, resamples: int, seed: int
) -> tuple[list[Entrant], list[Contrast]]:
    judged = []
    for letter, entry in zip(ascii_uppercase, entries, strict=False):
        outcomes = [(pair, missed(pair)) for pair in entry.sentences]
        counts = _counts(outcomes, known)
        samples = bootstrap(counts, resamples, seed)
        entrant = Entrant(
            letter=letter,
            score=tally(outcomes, known),
            intervals={rate: interval(values) for rate, values in samples.items()},
            missed=Counter(chain.from_iterable(words for _, words in outcomes)),
            **entry._asdict(),
        )
        judged.append((entrant, counts, samples["f1"]))
    contrasts = [
        Contrast(
            first,
            second,
            second.score.f1 - first.score.f1,
            interval(second_f1 - first_f1),
            p_value(first_counts, second_counts, resamples, seed),
        )
        for (first, first_counts, first_f1), (second, second_counts, second_f1) in combinations(
            judged, 2
        )
    ]
    return [entrant for entrant, _, _ in judged], contrasts


def _counts(outcomes: list[tuple[Pair, list[str]]], known: Set[str] | None) -> Counts:
    scores = (tally([outcome], known) for outcome in outcomes)
    return np.array(
        [
            (s.gold_words, s.system_words, s.correct, s.oov_words or 0, s.oov_correct or 0)
            for s in scores
        ],
        dtype=np.float64,
    )


def _with_margin(entrant: Entrant, rate: str) -> str:
    bounds = entrant.intervals[rate]
    margin = f" ±{50 * (bounds[1] - bounds[0]):.2f}" if bounds else ""
    return percent(getattr(entrant.score, rate)) + margin
