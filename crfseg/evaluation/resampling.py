"""Confidence intervals and significance tests. The unit of resampling is the sentence."""

import numpy as np
from numpy.typing import NDArray

# A row for each sentence: gold words, system words, correct words, OOV words, correct OOV words.
SentenceCounts = NDArray[np.float64]
Interval = tuple[float, float]

CONFIDENCE = 0.95


def rates(totals: SentenceCounts) -> dict[str, SentenceCounts]:
    """The rates for each row of summed counts; NaN where there is nothing to divide by."""
    gold, system, correct, oov, oov_correct = totals.T
    with np.errstate(invalid="ignore"):
        return {
            "precision": correct / system,
            "recall": correct / gold,
            "f1": 2 * correct / (gold + system),
            "oov_recall": oov_correct / oov,
        }


def bootstrap(counts: SentenceCounts, resamples: int, seed: int) -> dict[str, SentenceCounts]:
    """The rates on test sets drawn with replacement. One seed draws the same sentences for every
    system, so their results are paired."""
    rng = np.random.default_rng(seed)
    size = len(counts)
    draws = (np.bincount(rng.integers(size, size=size), minlength=size) for _ in range(resamples))
    return rates(np.array([draw @ counts for draw in draws]))


def interval(samples: SentenceCounts) -> Interval | None:
    defined = samples[~np.isnan(samples)]
    if not len(defined):
        return None
    low, high = np.quantile(defined, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def p_value(first: SentenceCounts, second: SentenceCounts, resamples: int, seed: int) -> float:
    """Two-sided approximate randomisation: how often the gap in F is as wide as it is now when
    the two systems trade sentences at random."""
    rng = np.random.default_rng(seed)
    trades = (second - first)[(second != first).any(axis=1)]
    shifts = [rng.integers(2, size=len(trades)) @ trades for _ in range(resamples)]
    traded = np.array([np.zeros(first.shape[1]), *shifts])  # the first row is what was observed
    gaps = abs(rates(first.sum(axis=0) + traded)["f1"] - rates(second.sum(axis=0) - traded)["f1"])
    return float(np.mean(gaps >= gaps[0] - 1e-12))
