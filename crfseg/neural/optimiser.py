"""Adam, its schedules, and one step of it."""

from collections.abc import Callable

import torch
from torch import Tensor

from crfseg.neural.devices import Replayed, mixed_precision
from crfseg.neural.network import SegmentingNetwork
from crfseg.neural.settings import NetworkSettings

PAPER_FAST_STEPS = 8000
WARM_UP = 0.05


def rate_factor(schedule: str, step: int, share_done: float) -> float:
    if schedule == "paper":
        return 1 if step < PAPER_FAST_STEPS else 0.1
    return min(share_done / WARM_UP, (1 - share_done) / (1 - WARM_UP))


class Optimiser:
    """An Adam optimiser for one network, with a state that a checkpoint can hold."""

    def __init__(
        self, network: SegmentingNetwork, settings: NetworkSettings, *, compiled: bool = False
    ) -> None:
        assert settings.learning_rate
        device = next(network.parameters()).device
        on_gpu = device.type == "cuda"
        levels = list(network.levels())
        self.rates = [settings.learning_rate * settings.layer_decay**i for i in range(len(levels))]
        # Rates are tensors, since a recorded step would keep a number for good.
        groups = [{"params": level, "lr": torch.zeros((), device=device)} for level in levels]
        self.adam = torch.optim.Adam(groups, fused=True, capturable=on_gpu)
        loss_of = torch.compile(network.loss, dynamic=False) if compiled else network.loss

        def update(batch: Tensor) -> Tensor:
            self.adam.zero_grad()
            with mixed_precision(device):
                loss = loss_of(batch, settings.smoothing)
            loss.backward()  # type: ignore[no-untyped-call]
            self.adam.step()
            return loss.detach()

        self.update: Callable[[Tensor], Tensor] = (
            Replayed(update) if on_gpu and network.uniform_batches else update
        )

    def step(self, batch: Tensor, rate_factor: float) -> Tensor:
        """Learn from a batch, and give its loss."""
        for group, rate in zip(self.adam.param_groups, self.rates, strict=True):
            group["lr"].fill_(rate * rate_factor)
        return self.update(batch)

    def state(self) -> dict[str, Tensor]:
        moments = self.adam.state_dict()["state"]
        return {f"{i}.{name}": value for i in moments for name, value in moments[i].items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        moments: dict[int, dict[str, Tensor]] = {}
        for key, value in state.items():
            index, name = key.split(".")
            moments.setdefault(int(index), {})[name] = value
        self.adam.load_state_dict(self.adam.state_dict() | {"state": moments})
