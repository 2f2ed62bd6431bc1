"""What training and prediction ask of an architecture."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from crfseg.neural.heads import GapHead
from crfseg.neural.settings import NetworkSettings
from crfseg.neural.stream import Stream


class SegmentingNetwork(nn.Module, ABC):
    """A network that scores the gaps of a `Stream`."""

    head: GapHead
    # Whether all training batches have one shape, so that a GPU can replay a recorded step.
    uniform_batches: bool

    @abstractmethod
    def batches(
        self, stream: Stream, cuts: Tensor, settings: NetworkSettings, random: np.random.Generator
    ) -> list[Tensor]:
        """One epoch, shuffled."""

    @abstractmethod
    def loss(self, batch: Tensor, smoothing: float) -> Tensor: ...

    @abstractmethod
    def scores(self, stream: Stream) -> Tensor:
        """The head's scores for every row, in memory that does not grow with a sentence."""

    def levels(self) -> Iterable[Iterable[nn.Parameter]]:
        """The parameters from the top down; each level learns slower than the one above."""
        return [self.parameters()]

    def simplified(self, device: torch.device) -> Self:
        """Give up being trainable, in place, for whatever speeds up prediction on the device."""
        return self.to(device, torch.float16) if device.type == "cuda" else self
