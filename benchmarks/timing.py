"""Timing calls in this process, side by side, on text that they have not seen."""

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
    clock: Callable[[], float] = time.process_time


def held_out_lines(sources: Sequence[Path]) -> list[str]:
    """Lines 32, 64, ... of each file, which the default model was not trained on."""
    if not sources:
        sys.exit("no text: set CRFSEG_DATA or give --text")
    every = (islice(read_lines(source), HELD_OUT - 1, None, HELD_OUT) for source in sources)
    return [line for lines in every for line in lines if line]


def thinned(lines: list[str], characters: float) -> list[str]:
    """About so many characters, taken evenly."""
    return lines[:: max(round(sum(map(len, lines)) / characters), 1)]


def clauses_of(lines: list[str]) -> list[str]:
    return [clause for line in lines for clause in CLAUSE.findall(line)]


def shares(texts: list[str], count: int) -> list[list[str]]:
    """So many even parts, with no text in two. A text that came again would be found in caches."""
    return [texts[first::count] for first in range(count)]


def race(calls: Sequence[Call | Batch], texts: list[str], repeats: int) -> list[float]:
    """Each call's characters a second, in its best round.

    The calls take turns. Each round has its own share of the texts, and one more warms them up.
    """
    rounds = [[speed(call, share) for call in calls] for share in shares(texts, repeats + 1)]
    return [max(speeds) for speeds in zip(*rounds[1:], strict=True)]


def speed(call: Call | Batch, texts: list[str]) -> float:
    """Characters a second of CPU time, with the results discarded."""
    # New strings, as in real use: Python would keep the UTF-8 that a peer asked for.
    inputs, clock = [text.encode().decode() for text in texts], time.process_time
    if isinstance(call, Batch):
        call, inputs, clock = call.call, [call.prepare(inputs)], call.clock
    start = clock()
    deque(map(call, inputs), maxlen=0)
    return sum(map(len, texts)) / (clock() - start)
