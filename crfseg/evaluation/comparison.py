"""Segmenters, or their outputs, side by side on one gold standard."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from itertools import chain, combinations
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from crfseg.bundled import DEFAULT
from crfseg.corpus.wordlists import WordLists
from crfseg.crf.model import RERANKER
from crfseg.errors import CrfsegError
from crfseg.evaluation.errors import ModelVocabulary
from crfseg.evaluation.evaluate import resegment
from crfseg.evaluation.resampling import Interval, SentenceCounts, bootstrap, interval, p_value
from crfseg.models import ModelSource
from crfseg.scoring.scores import RATES, Score, missed, percent, tally
from crfseg.scoring.sentences import Pair, Sentences, name_of, numbered, pairs, vocabulary
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.paths import Paths, StrPath, files_in, listed
from crfseg.support.progress import progress

Models = ModelSource | Iterable[ModelSource] | Mapping[str, ModelSource]

MAX_TIMED_PASSES, ENOUGH_SECONDS = 5, 1.0
SIGNIFICANCE = 0.05


class _Entry(NamedTuple):
    """A system that is yet to be scored."""

    name: str
    sentences: list[Pair]
    characters_per_second: float | None = None
    megabytes: float | None = None


@dataclass(frozen=True)
class System:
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
class Difference:
    """The difference between two systems: the second's F less the first's."""

    first: System
    second: System
    difference: float
    interval: Interval | None
    p_value: float

    @property
    def better(self) -> System | None:
        if self.p_value >= SIGNIFICANCE:
            return None
        return self.second if self.difference > 0 else self.first


@dataclass(frozen=True)
class Comparison:
    """The result of `compare`: each system's scores, and the differences between them.

    `vocabulary` names the known words, `frequencies` has their counts, `sources` the files read.
    """

    gold: str
    vocabulary: str | None
    resamples: int
    systems: list[System]
    contrasts: list[Difference]
    frequencies: Mapping[str, float] = field(repr=False)
    sources: list[StrPath] = field(repr=False)

    @property
    def rates(self) -> dict[str, str]:
        """The rates that are compared, with their headings."""
        names = ["precision", "recall", "f1", *["oov_recall"] * bool(self.vocabulary)]
        return {name: RATES[name] for name in names}

    def as_dict(self) -> dict[str, Any]:
        kept = ("name", "intervals", "characters_per_second", "megabytes")
        return {
            "systems": [
                {name: getattr(system, name) for name in kept} | system.score.as_dict()
                for system in self.systems
            ],
            "contrasts": [
                vars(pair) | {"first": pair.first.name, "second": pair.second.name}
                for pair in self.contrasts
            ],
        }

    def __str__(self) -> str:
        rows = [[*self.rates.values(), "Chars/s", "MB", "System"]]
        for system in self.systems:
            speed, size = system.characters_per_second, system.megabytes
            rows.append([
                *(_with_margin(system, rate) for rate in self.rates),
                "–" if speed is None else compact(speed),
                "–" if size is None else f"{size:.2f}",
                f"{system.letter} {system.name}",
            ])  # fmt: skip
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
        lines = ["  ".join([*map(str.rjust, row, widths), row[-1]]) for row in rows]
        lines += [""] * bool(self.contrasts)
        for pair in self.contrasts:
            outcome = f"{pair.better.letter} is better" if pair.better else "not significant"
            lines.append(
                f"{pair.second.letter} - {pair.first.letter}: {100 * pair.difference:+.2f} F, "
                f"p = {pair.p_value:.2g}, {outcome}"
            )
        return "\n".join(lines)


def compare(
    gold: Sentences,
    models: Models = (),
    outputs: Paths | Mapping[str, Sentences] = (),
    words: WordLists | None = None,
    *,
    rerank: bool = False,
    resamples: int = 1000,
    seed: int = 0,
    encoding: str | None = None,
    corpus_format: str | None = None,
) -> Comparison:
    """Compare `models`, and `outputs`: files that other tools have segmented.

    Each is one, a list, or a mapping from names. A model is a path, "default" or a `Segmenter`,
    and an output that has a name may be sentences in memory. With `rerank`, each model that has a
    reranker is also run with it.
    Without `words`, single characters and the first model's words are known. `resamples` and `seed`
    serve the intervals and tests. `gold`, `encoding` and `corpus_format` are as for `score`.
    """
    named_models = [(name, as_segmenter(model)) for name, model in _named(models)]
    named_models += _reranked(named_models) if rerank else []
    named_outputs = _named(outputs)
    if not 1 <= len(named_models) + len(named_outputs) <= len(ascii_uppercase):
        raise CrfsegError(f"give from 1 to {len(ascii_uppercase)} models and output files")
    if resamples < 1 or seed < 0:
        raise CrfsegError("`resamples` must be positive, and `seed` not negative")
    lines = dict(numbered(gold, "the gold standard", encoding, corpus_format))
    # Blank lines are put back, so that messages and the page keep the file's line numbers.
    sentences = [lines.get(line, []) for line in range(1, max(lines) + 1)]
    files = [_Entry(name, list(pairs(sentences, path, encoding))) for name, path in named_outputs]
    words = words if isinstance(words, str | Mapping | None) else listed(words)  # it is read twice
    source, frequencies = _vocabulary(words, named_models, sentences, encoding)
    ran = [_run(*model, sentences) for model in progress(named_models, desc="segmenting")]
    known = frequencies.keys() if source else None
    systems, contrasts = _score_systems(ran + files, known, resamples, seed)
    read = [
        *(path for _, segmenter in named_models for path in segmenter.sources),
        *(it for it in [gold, *dict(named_outputs).values()] if isinstance(it, str | os.PathLike)),
        *files_in(words),
    ]
    name = Path(name_of(gold, "the gold standard")).name
    return Comparison(name, source, resamples, systems, contrasts, frequencies, read)


def compact(number: float) -> str:
    """A number to three significant digits, with k or M."""
    scale, suffix = (1e6, "M") if number >= 999_500 else (1e3, "k") if number >= 999.5 else (1, "")
    return f"{number / scale:.3g}{suffix}"


def _named(entries: Any) -> list[tuple[str, Any]]:
    """Each entry with a name. Pages get shared, so a path gives only the end that it needs."""
    if isinstance(entries, Mapping):
        return list(entries.items())
    items = [entries] if isinstance(entries, Segmenter) else listed(entries)
    parts = [
        (f"segmenter {number}",) if isinstance(item, Segmenter) else Path(item or DEFAULT).parts
        for number, item in enumerate(items, 1)
    ]
    depth = 1
    while len({part[-depth:] for part in parts}) < len(set(parts)):
        depth += 1
    return [(Path(*part[-depth:]).as_posix(), it) for part, it in zip(parts, items, strict=True)]


def _reranked(models: list[tuple[str, Segmenter]]) -> list[tuple[str, Segmenter]]:
    twins = [
        (f"{name}, reranked", Segmenter.from_state(segmenter.__getstate__() | {"rerank": True}))
        for name, segmenter in models
        if segmenter.stored_model.reranker_file
    ]
    if not twins:
        raise CrfsegError("none of the models has a reranker; train one with `rerank`")
    return twins


def _vocabulary(
    words: WordLists | None,
    models: list[tuple[str, Segmenter]],
    gold: list[list[str]],
    encoding: str | None,
) -> tuple[str | None, Mapping[str, float]]:
    if words is not None:
        names = ", ".join(Path(path).name for path in files_in(words))
        return names or "the given words", vocabulary(words, encoding) or {}
    for name, segmenter in models:
        if known := ModelVocabulary.of(segmenter):
            source = f"the word list of {name} (single characters count as listed)"
            return source, {word: 0 for word in chain.from_iterable(gold) if word in known}
    return None, {}


def _run(name: str, segmenter: Segmenter, gold: list[list[str]]) -> _Entry:
    """Segment the gold's text, timing the fastest of a few passes."""
    texts = ["".join(words) for words in gold if words]
    segmenter.cut(texts[0])  # what is loaded on first use is not timed
    times: list[float] = []
    while len(times) < MAX_TIMED_PASSES and sum(times) < ENOUGH_SECONDS:
        started = time.perf_counter()
        system = list(resegment(gold, segmenter, threads=1))
        times.append(time.perf_counter() - started)
    speed = sum(map(len, texts)) / min(times)
    return _Entry(name, list(pairs(gold, system)), speed, _megabytes(segmenter))


def _megabytes(segmenter: Segmenter) -> float:
    """The size of the stages that it uses."""
    stored = segmenter.stored_model
    arrays = [it for name, it in stored.file.arrays.items() if not name.startswith(RERANKER)]
    if segmenter.rerank and stored.reranker_file:
        arrays += stored.reranker_file.arrays.values()
    return sum(array.nbytes for array in arrays) / 1e6


def _score_systems(
    entries: list[_Entry], known: Set[str] | None, resamples: int, seed: int
) -> tuple[list[System], list[Difference]]:
    scored = []
    for letter, entry in zip(ascii_uppercase, entries, strict=False):
        outcomes = [(pair, missed(pair)) for pair in entry.sentences]
        counts = _counts(outcomes, known)
        samples = bootstrap(counts, resamples, seed)
        system = System(
            letter=letter,
            score=tally(outcomes, known),
            intervals={rate: interval(values) for rate, values in samples.items()},
            missed=Counter(chain.from_iterable(words for _, words in outcomes)),
            **entry._asdict(),
        )
        scored.append((system, counts, samples["f1"]))
    contrasts = [
        Difference(
            first,
            second,
            second.score.f1 - first.score.f1,
            interval(second_f1 - first_f1),
            p_value(first_counts, second_counts, resamples, seed),
        )
        for (first, first_counts, first_f1), (second, second_counts, second_f1) in combinations(
            scored, 2
        )
    ]
    return [system for system, _, _ in scored], contrasts


def _counts(outcomes: list[tuple[Pair, list[str]]], known: Set[str] | None) -> SentenceCounts:
    scores = (tally([outcome], known) for outcome in outcomes)
    return np.array(
        [
            (s.gold_words, s.system_words, s.correct, s.oov_words or 0, s.oov_correct or 0)
            for s in scores
        ],
        dtype=np.float64,
    )


def _with_margin(system: System, rate: str) -> str:
    bounds = system.intervals[rate]
    margin = f" ±{50 * (bounds[1] - bounds[0]):.2f}" if bounds else ""
    return percent(getattr(system.score, rate)) + margin
