"""Choosing a device, and getting the most from it."""

import os
import re
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from crfseg.errors import CrfsegError

EAGER_CALLS = 3


def choose_device(name: str | None = None) -> torch.device:
    """`cpu`, `cuda` or `cuda:N`; by default $CRFSEG_DEVICE, or else CUDA when there is one."""
    name = name or os.environ.get("CRFSEG_DEVICE") or "auto"
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    match = re.fullmatch(r"cpu|cuda(?::(0|[1-9][0-9]?))?", name)
    if not match:
        raise CrfsegError(f"unknown device {name!r}: choose auto, cpu, cuda or cuda:N")
    if name != "cpu" and int(match[1] or 0) >= torch.cuda.device_count():
        raise CrfsegError(f"device {name!r} is not available: PyTorch finds no such GPU here")
    return torch.device(name)


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    # A recorded step would keep reading the cached copies of stale weights.
    return torch.autocast(device.type, torch.bfloat16, enabled=native, cache_enabled=False)


def generator(random: np.random.Generator, device: torch.device) -> torch.Generator:
    return torch.Generator(device).manual_seed(int(random.integers(1 << 62)))


class Replayed:
    """Records a function's GPU work once and replays it, which spares launching each kernel.

    Every argument must have the same shape, and a result is overwritten by the next call.
    """

    def __init__(self, function: Callable[[Tensor], Tensor]) -> None:
        self.function = function
        self.calls = 0
        self.graph = torch.cuda.CUDAGraph()

    def __call__(self, argument: Tensor) -> Tensor:
        self.calls += 1
        with torch.cuda.device(argument.device):
            if self.calls <= EAGER_CALLS:
                return self._warm_up(argument)
            if self.calls == EAGER_CALLS + 1:
                self.argument = argument.clone()
                with torch.cuda.graph(self.graph):
                    self.result = self.function(self.argument)
            self.argument.copy_(argument)
            self.graph.replay()
        return self.result

    def _warm_up(self, argument: Tensor) -> Tensor:
        """Lazy set-up cannot be recorded, and PyTorch wants it done on a side stream."""
        main, side = torch.cuda.current_stream(), torch.cuda.Stream()  # type: ignore[no-untyped-call]
        side.wait_stream(main)
        with torch.cuda.stream(side):
            result = self.function(argument)
        main.wait_stream(side)
        return result
