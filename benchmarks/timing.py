"""Timing calls in this process, side by side, on text of three shapes."""

import re
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from crfseg.corpus.files import read_lines

HELD_OUT = 32
CLAUSE = re.compile(r"[^，。、；：！？]+[，。、；：！？]?")

Call = Callable[[Any], object]


class Batch(NamedTuple):
    """A call that takes all the texts at once, in the form that `prepare` gives them, untimed."""

    call: Call
    prepare: Call = list


def held_out_lines(sources: Sequence[Path]) -> list[str]:
    """Lines 32, 64, ... of each file, which the default model was not trained on."""
    if not sources:
        sys.exit("no text: set CRFSEG_DATA or give --text")
    every = (islice(read_lines(source), HELD_OUT - 1, None, HELD_OUT) for source in sources)
    return [line for lines in every for line in lines if line]


def thinned(lines: list[str], characters: float) -> list[str]:
    """About so many characters, taken evenly."""
    return lines[:: max(round(sum(map(len, lines)) / characters), 1)]


def shapes(lines: list[str]) -> dict[str, list[str]]:
    return {
        "Clauses": [clause for line in lines for clause in CLAUSE.findall(line)],
        "Lines": lines,
        "One document": ["\n".join(lines)],
    }


def race(calls: Sequence[Call | Batch], texts: list[str], repeats: int) -> list[float]:
    """Each call's best seconds for all the texts. The calls take turns."""
    for call in calls:  # whatever is loaded on first use
        _seconds(call, ["开始"])
    rounds = [[_seconds(call, texts) for call in calls] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _seconds(call: Call | Batch, texts: list[str]) -> float:
    # New strings, as in real use: Python would keep the UTF-8 that a peer asked for last round.
    inputs = [text.encode().decode() for text in texts]
    if isinstance(call, Batch):
        call, inputs = call.call, [call.prepare(inputs)]
    start = time.perf_counter()
    deque(map(call, inputs), maxlen=0)
    return time.perf_counter() - start
