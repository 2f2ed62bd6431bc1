"""Items grouped by their size. This is a kernel, since a loop in Python would show on clauses."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from cython.cimports.crfseg.support.kernels import Size

Item = TypeVar("Item")


def batches(
    items: Iterable[Item], limit: Size, size_of: Callable[[Any], int] = len
) -> Iterator[list[Item]]:
    """The items in order, in lists that end once their sizes reach `limit`.

    An item counts one more than its size, so that a run of empty ones ends too.
    """
    batch = []
    total: Size = 0
    for item in items:
        batch.append(item)
        size: Size = len(item) if size_of is len else size_of(item)  # type: ignore[arg-type]
        total += size + 1
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
