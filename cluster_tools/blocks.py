"""Working through a long array a block at a time, on several threads and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")

BLOCK = 1 << 21


@dataclass(frozen=True)
class Work:
    """The way a step runs: on how many threads, and whom it tells the fraction that is done."""

    threads: int = 1
    report: Callable[[float], object] = lambda fraction: None

    def part(self, index: int, parts: int) -> "Work":
        """The `Work` of one of several equal passes."""
        return Work(self.threads, lambda fraction: self.report((index + fraction) / parts))

    def blocks(self, length: int, task: Callable[[int, int], Result]) -> Iterator[Result]:
        """`task(start, end)` for each block, in order. NumPy's sorts run without the GIL."""
        with ThreadPoolExecutor(self.threads) as pool:
            running: deque[Future[Result]] = deque()
            for start in range(0, length, BLOCK):
                running.append(pool.submit(task, start, min(start + BLOCK, length)))
                if len(running) > self.threads:
                    yield running.popleft().result()
                    self.report(start / length)
            for future in running:
                yield future.result()


DEFAULT_WORK = Work()
