"""Choosing a device, and getting the most from it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from crfseg.errors import CrfsegError
from crfseg.support.machine import usable_cores

EAGER_CALLS = 3

if hasattr(os, "register_at_fork"):
    # A forked child has none of OpenMP's threads, and would wait for them for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def choose_device(name: str | None = None) -> torch.device:
    """The device named, or else $CRFSEG_DEVICE, or else CUDA when there is one."""
    name = name or os.environ.get("CRFSEG_DEVICE") or "auto"
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    match = re.fullmatch(r"cpu|cuda(?::(0|[1-9][0-9]?))?", name)
    if not match:
        raise CrfsegError(f"unknown device {name!r}: choose auto, cpu, cuda or cuda:N")
    if name != "cpu" and int(match[1] or 0) >= torch.cuda.device_count():
        raise CrfsegError(f"device {name!r} is not available: PyTorch finds no such GPU here")
    if torch.get_num_threads() > usable_cores():  # PyTorch does not see a container's quota
        torch.set_num_threads(usable_cores())
    return torch.device(name)


@contextmanager
def device_errors(device: torch.device, to_save_memory: str) -> Iterator[None]:
    """Turn PyTorch's reports of a full or unusable device into one line."""
    try:
        yield
    except RuntimeError as error:
        reason = str(error).strip().partition("\n")[0]
        if isinstance(error, torch.OutOfMemoryError) or "DefaultCPUAllocator" in reason:
            raise CrfsegError(f"out of memory on {device}: {to_save_memory}") from error
        if device.type == "cuda" and "CUDA" in reason:  # too old a card, or a forked process
            raise CrfsegError(
                f"cannot use {device}; CRFSEG_DEVICE=cpu does without it: {reason}"
            ) from error
        raise


def mixed_precision(device: torch.device) -> torch.autocast:
    """A context that uses bfloat16 on hardware that has it. Emulated, it would be slower."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    # A recorded step would keep reading the cached copies of stale weights.
    return torch.autocast(device.type, torch.bfloat16, enabled=native, cache_enabled=False)


def generator(random: np.random.Generator, device: torch.device) -> torch.Generator:
    return torch.Generator(device).manual_seed(int(random.integers(1 << 62)))


class Replayed:
    """A function whose GPU work is recorded once and replayed, to spare launching each kernel.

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
                # The default stream for recording stays on the first GPU that used it.
                with torch.cuda.graph(self.graph, stream=_new_stream()):
                    self.result = self.function(self.argument)
            self.argument.copy_(argument)
            self.graph.replay()
        return self.result

    def _warm_up(self, argument: Tensor) -> Tensor:
        """Run lazy set-up on a side stream, since a CUDA graph cannot record it."""
        main, side = torch.cuda.current_stream(), _new_stream()
        side.wait_stream(main)
        with torch.cuda.stream(side):
            result = self.function(argument)
        main.wait_stream(side)
        return result


def _new_stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()  # type: ignore[no-untyped-call]
