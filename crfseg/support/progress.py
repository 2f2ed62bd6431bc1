"""Progress bars."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

if TYPE_CHECKING:
    from tqdm import tqdm

Item = TypeVar("Item")


@overload
def progress(*, desc: str, total: float | None = None, unit: str = "it") -> "tqdm[Any]": ...
@overload
def progress(
    iterable: Iterable[Item], *, desc: str, total: float | None = None, unit: str = "it"
) -> "tqdm[Item]": ...
def progress(
    iterable: Iterable[Item] | None = None,
    *,
    desc: str,
    total: float | None = None,
    unit: str = "it",
) -> "tqdm[Item]":
    """A bar on standard error, shown on a terminal only and once the work has taken a second."""
    from tqdm import tqdm

    scaled = total is None or total >= 10_000
    return tqdm(
        cast("Iterable[Item]", iterable),
        desc=desc,
        total=total,
        unit=unit,
        unit_scale=scaled,
        disable=not on_terminal(),
        delay=1,
        leave=False,
    )


def note(line: str) -> None:
    """Write a line to standard error without tearing the bars."""
    from tqdm import tqdm

    if sys.stderr is not None:
        tqdm.write(line, sys.stderr)


def on_terminal() -> bool:
    """Whether standard error is a terminal. A windowed program, or one run with 2>&-, has none."""
    return sys.stderr is not None and sys.stderr.isatty()
