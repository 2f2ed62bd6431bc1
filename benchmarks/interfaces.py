"""The speed of every call beside its peer, on clauses and lines that the process has not seen.

calls.py lists them. Each row has a new process, and each of its rounds has new text.
"""

import os
import pickle
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from operator import truediv
from pathlib import Path
from statistics import median
from typing import Any

from calls import CONTESTS
from processes import parser
from timing import clauses_of, held_out_lines, shares, thinned

Timer = subprocess.Popen[bytes]


@contextmanager
def timer(python: str, name: str, model: str | None, errors: int | None = None) -> Iterator[Timer]:
    """A process that times one row."""
    command = [python, Path(__file__).with_name("calls.py"), name, *filter(None, [model])]
    # NumPy's idle threads would count as CPU time.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
    with subprocess.Popen(command, env=environment, bufsize=0, **pipes) as process:
        yield process


def ask(process: Timer, side: str, texts: list[str]) -> float | None:
    """Characters a second, or None if the process has ended, as it does on a call that it lacks."""
    with suppress(BrokenPipeError, ValueError):
        pickle.dump((side, texts), process.stdin)
        return float(process.stdout.readline())
    return None


def take_turns(timers: list[Timer], texts: list[str], repeats: int) -> list[tuple[Any, ...]]:
    """Our speeds, the peer's and any other install's, in each round but the first, a warm-up."""
    turns = [(timers[0], "ours"), (timers[0], "peer"), *((other, "ours") for other in timers[1:])]
    rounds = [[ask(*turn, share) for turn in turns] for share in shares(texts, repeats + 1)]
    speeds = list(zip(*rounds[1:], strict=True))
    if None in speeds[0] + speeds[1]:
        sys.exit("the call failed")
    return speeds


def cells(timers: list[Timer], texts: list[str], repeats: int) -> list[str]:
    """The medians of the ratio to the peer, our speed, and any gain over the other install's."""
    ours, peer, *others = take_turns(timers, texts, repeats)
    gains = ["–" if None in it else f"{median(map(truediv, ours, it)) - 1:+.0%}" for it in others]
    return [f"{median(map(truediv, ours, peer)):.2f} ({median(ours) / 1e6:.1f})", *gains]


def main() -> None:
    options = parser(__doc__, repeats=7)
    options.add_argument("--characters", type=float, default=4e6, help="for a row, at most")
    options.add_argument("--only", metavar="PATTERN", default="", help="just the matching rows")
    options.add_argument("--against", metavar="PYTHON", help="that of another install of crfseg")
    args = options.parse_args()
    held_out = thinned(held_out_lines(args.text), args.characters)
    columns = ["Clauses", "Gain", "Lines", "Gain"] if args.against else ["Clauses", "Lines"]
    print(f"| Call | Peer | {' | '.join(columns)} |\n|---|---|{'--:|' * len(columns)}")
    random.seed(0)
    for name, contest in CONTESTS.items():
        if not re.search(args.only, name.replace("`", "")):
            continue
        some = thinned(held_out, contest.share * sum(map(len, held_out)))
        for_clauses, lines = shares(list(contest.rewritten(some)), 2)
        with ExitStack() as stack:
            timers = [stack.enter_context(timer(sys.executable, name, args.model))]
            if args.against:
                other = timer(args.against, name, args.model, subprocess.DEVNULL)
                timers.append(stack.enter_context(other))
            figures = cells(timers, clauses_of(for_clauses), args.repeats)
            figures += cells(timers, lines, args.repeats)
        print(f"| {name} | {contest.peer} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
