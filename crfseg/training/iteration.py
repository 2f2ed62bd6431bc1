"""What `train` reports after each pass over the corpus."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Iteration:
    """The report of one pass, numbered from 1.

    CRFsuite gives its own `loss`, and the share of right labels on the dev corpus. The online
    trainer gives the number of wrong gaps, margin included, and word F on the dev corpus.
    """

    number: int
    loss: float
    dev_accuracy: float | None = None
    dev_f1: float | None = None


OnIteration = Callable[[Iteration], object]
