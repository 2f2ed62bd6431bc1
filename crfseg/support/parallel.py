"""Doing tasks on several threads, and writing their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from crfseg.errors import CrfsegError
from crfseg.support.machine import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[], Result]


def map_on_threads(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int | None
) -> list[Result]:
    """The result for each item, from so many threads; by default one for each core."""
    if threads is not None and threads < 1:
        raise CrfsegError(f"threads must be at least 1, not {threads}")
    results: list[Result] = []
    jobs = min(threads or usable_cores(), len(items)) if len(items) > 1 else 1
    in_order((partial(work, item) for item in items), results.append, jobs)
    return results


def in_order(tasks: Iterable[Task[Result]], write: Callable[[Result], None], jobs: int) -> None:
    """Work on `jobs` threads. One more writes, so that no answer waits for the next input."""
    if jobs == 1:
        for task in tasks:
            write(task())
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    def write_after(previous: Future[None] | None, result: Future[Result]) -> None:
        if previous:
            previous.result()  # after a failure, nothing more is written
        write(result.result())

    writes: deque[Future[None]] = deque()
    with ThreadPoolExecutor(jobs) as workers, ThreadPoolExecutor(1) as writer:
        for task in tasks:
            previous = writes[-1] if writes else None
            writes.append(writer.submit(write_after, previous, workers.submit(task)))
            while writes and (writes[0].done() or len(writes) > 2 * jobs):
                writes.popleft().result()
        for written in writes:
            written.result()
