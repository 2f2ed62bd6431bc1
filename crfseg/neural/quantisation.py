"""A DenseNet in 8-bit integers, whose matrix products an x86 CPU does twice as fast.

Every scale follows from the weights and none from the text, and integer sums are exact, so a
sentence's result owes nothing to the others in its batch.
"""

import platform

import torch
from torch import Tensor, nn
from torch.nn import functional

from crfseg.neural.layers import FoldedConv, GatedConv

LEVELS = 127
# AVX2 adds two products in 16 bits, which would overflow with 8-bit weights.
WEIGHT_LEVELS = 63
# A normalised value is kept up to this many standard deviations; the gate only shrinks it.
DEVIATIONS = 4
TINY = 1e-12


def is_faster(device: torch.device) -> bool:
    x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and x86 and hasattr(torch.ops.onednn, "qlinear_pointwise")


def rounded(matrix: Tensor, dim: int, levels: int = LEVELS) -> tuple[Tensor, Tensor]:
    """Small integers, and the steps that they count, one for each line along `dim`."""
    steps = matrix.abs().amax(dim, keepdim=True).clamp(min=TINY) / levels
    return (matrix / steps).round().to(torch.int8), steps.flatten()


class IntegerLinear(nn.Module):
    """A linear layer from integers that count `steps`, to floats."""

    def __init__(self, weight: Tensor, bias: Tensor | None, steps: Tensor) -> None:
        super().__init__()
        integers, self.scales = rounded(weight * steps, 1, WEIGHT_LEVELS)
        self.packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = bias

    def forward(self, x: Tensor) -> Tensor:
        unsigned = x.view(torch.uint8) ^ 128
        weights = self.packed, self.scales, self.zeros, self.bias
        floats_out = 1.0, 0, torch.float32, "none", (), ""
        y: Tensor = torch.ops.onednn.qlinear_pointwise(unsigned, 1.0, 128, *weights, *floats_out)
        return y


class IntegerConv(nn.Module):
    """A gated convolution from integers that count `steps`, to ones that count `self.steps`."""

    def __init__(self, conv: nn.Module, steps: Tensor) -> None:
        super().__init__()
        assert isinstance(conv, GatedConv)
        reach = conv.norm.bias.abs() + DEVIATIONS * conv.norm.weight.abs()
        self.steps = reach.clamp(min=TINY) / LEVELS
        folded = FoldedConv(conv)
        units = torch.cat([self.steps, torch.ones_like(self.steps)])
        self.linear = IntegerLinear(folded.weight / units[:, None], folded.bias / units, steps)

    def forward(self, x: Tensor) -> Tensor:
        return functional.glu(self.linear(x)).round_().clamp_(-LEVELS, LEVELS).to(torch.int8)
