"""Aligns two word lists as `diff` would, which is how the Bakeoff's scorer matches words.

GNU diff does not always give a shortest alignment, nor an arbitrary one among equals. Both habits
show in the official figures, so both are followed here.
"""

import re
from array import array
from collections import Counter
from itertools import takewhile
from operator import eq

from crfseg.errors import CrfsegError
from crfseg.scoring._diff import common

MAX_EDITS = 40_000


def changes(gold: list[str], system: list[str]) -> list[tuple[list[str], list[str]]]:
    """Each stretch on which the lists differ, as its gold words and its system words."""
    for _ in range(2):  # drop the shared start, then the shared end
        shared = sum(takewhile(bool, map(eq, gold, system)))
        gold, system = gold[shared:][::-1], system[shared:][::-1]
    gold_kept, system_kept = _match(gold, system)
    gold_kept = _settle(gold, gold_kept, _gaps(system, system_kept))
    gold_gaps = _gaps(gold, gold_kept)
    system_gaps = _gaps(system, _settle(system, system_kept, gold_gaps))
    return [change for change in zip(gold_gaps, system_gaps, strict=True) if any(change)]


def _match(gold: list[str], system: list[str]) -> tuple[list[int], list[int]]:
    """The indices of the words that are paired, on each side."""
    gold_places, system_places = _candidates(gold, system), _candidates(system, gold)
    ids = {word: number for number, word in enumerate(gold)}
    old = array("i", [ids[gold[place]] for place in gold_places])
    new = array("i", [ids[system[place]] for place in system_places])
    try:
        matches = sorted(common(old, new, MAX_EDITS))
    except OverflowError:
        raise CrfsegError(
            f"a line differs from the gold's in over {MAX_EDITS:,} words, too many to align"
        ) from None
    return [gold_places[x] for x, _ in matches], [system_places[y] for _, y in matches]


def _candidates(words: list[str], others: list[str]) -> list[int]:
    """The places that may be paired: not words that the other side lacks (x), nor its frequent
    words (f) where they lie deep among those, since they would match by chance."""
    counts = Counter(others)
    frequent = 5 * _rough_root(len(words) // 64)
    marks = "".join("x" if w not in counts else "f" if counts[w] > frequent else "." for w in words)
    marks = re.sub("x[xf]*x", lambda run: _discard_frequent(run[0]), marks)
    return [place for place, mark in enumerate(marks) if mark != "x"]


def _discard_frequent(run: str) -> str:
    """Turn into x each f that is rare in the run, in a short streak, and far from both ends."""
    if not 0 < 4 * run.count("f") <= len(run):
        return run
    longest = _rough_root(len(run) // 4)
    run = re.sub(
        "f+", lambda streak: streak[0] if len(streak[0]) <= longest else "." * len(streak[0]), run
    )
    for _ in range(2):
        edge = re.match(r".*?(xxx|(?<=.{8})x|$)", run)
        depth = edge.end() if edge else 0
        run = (run[:depth].replace("f", ".") + run[depth:])[::-1]
    return run.replace("f", "x")


def _rough_root(number: int) -> int:
    """The square root, rounded down to a power of two, and at least 1."""
    return 1 << max(number.bit_length() - 1, 0) // 2


def _gaps(words: list[str], kept: list[int]) -> list[list[str]]:
    """The unpaired words before each paired one, and after the last."""
    bounds = zip([-1, *kept], [*kept, len(words)], strict=True)
    return [words[before + 1 : after] for before, after in bounds]


def _settle(words: list[str], kept: list[int], other_gaps: list[list[str]]) -> list[int]:
    """Where a repeated word lets a gap slide, merge it with its neighbours, and leave it at the
    last place that faces a gap of the other side, or else as late as it goes."""
    bounds = [-1, *kept, len(words)]  # gap n lies between bounds n and n + 1

    def width(gap: int) -> int:
        return bounds[gap + 1] - bounds[gap] - 1

    gap = 0
    while gap <= len(kept):
        settled, facing = 0, None
        while settled != width(gap):
            settled = width(gap)
            while gap and words[bounds[gap]] == words[bounds[gap + 1] - 1]:
                bounds[gap] = bounds[gap + 1] - 1
                gap -= 1
            facing = gap if other_gaps[gap] else None
            while gap < len(kept) and words[bounds[gap] + 1] == words[bounds[gap + 1]]:
                bounds[gap + 1] = bounds[gap] + 1
                gap += 1
                facing = gap if other_gaps[gap] else facing
        while facing is not None and gap > facing:
            bounds[gap] = bounds[gap + 1] - 1
            gap -= 1
        gap += 1
    return bounds[1:-1]
