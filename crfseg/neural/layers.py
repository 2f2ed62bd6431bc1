"""The paper's gated convolutions and blocks, as matrix products over rows without padding."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def normal(rows: int, columns: int, deviation: float) -> nn.Parameter:
    weight = torch.empty(rows, columns)
    # Loading builds on the meta device, where drawing numbers costs seconds of imports.
    return nn.Parameter(weight if weight.is_meta else weight.normal_(std=deviation))


def glorot(outputs: int, inputs: int) -> nn.Parameter:
    return normal(outputs, inputs, (2 / (inputs + outputs)) ** 0.5)


def neighbours(x: Tensor, reach: Tensor) -> Tensor:
    """Each row between its neighbours: [n, c] to [n, 3c]. `reach` is 0 across a sentence's end."""
    return (functional.pad(x, (0, 0, 1, 1)).unfold(0, 3, 1).mT * reach).flatten(1)


class GatedConv(nn.Module):
    """A Conv-BN-GLU of size 1, or over `neighbours` of size 3. The gate is not normalised."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = glorot(2 * outputs, inputs)
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        value, gate = functional.linear(x, self.weight).chunk(2, 1)
        gated: Tensor = self.norm(value.contiguous()) * gate.sigmoid()
        return gated


class FoldedConv(nn.Module):
    """A trained `GatedConv`, its normalisation folded into the weights and a bias."""

    def __init__(self, conv: GatedConv) -> None:
        super().__init__()
        norm = conv.norm
        assert norm.running_var is not None
        assert norm.running_mean is not None
        scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
        value, gate = conv.weight.chunk(2)
        shift = norm.bias - norm.running_mean * scale
        self.weight = nn.Buffer(torch.cat([value * scale[:, None], gate]).detach())
        self.bias = nn.Buffer(torch.cat([shift, torch.zeros_like(shift)]).detach())

    def forward(self, x: Tensor) -> Tensor:
        return functional.glu(functional.linear(x, self.weight, self.bias))


def fold_norms(module: nn.Module) -> None:
    for name, child in module.named_children():
        if isinstance(child, GatedConv):
            setattr(module, name, FoldedConv(child))
        else:
            fold_norms(child)


class ResidualBlock(nn.Module):
    """A ResNet block: each layer adds two convolutions of size 3 to its input."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.first = nn.ModuleList(GatedConv(3 * width, width) for _ in range(layers))
        self.second = nn.ModuleList(GatedConv(3 * width, width) for _ in range(layers))
        self.outputs = width
        self.radius = 2 * layers

    def forward(self, x: Tensor, reach: Tensor) -> Tensor:
        for first, second in zip(self.first, self.second, strict=True):
            x = x + second(neighbours(first(neighbours(x, reach)), reach))
        return x


class DenseBlock(nn.Module):
    """A DenseNet block: each layer reads all before it, and appends `growth` channels."""

    def __init__(self, width: int, layers: int, growth: int) -> None:
        super().__init__()
        self.outputs = width + layers * growth
        self.radius = layers
        self.widths = range(width, self.outputs, growth)
        self.bottlenecks = nn.ModuleList(GatedConv(inputs, growth) for inputs in self.widths)
        self.convolutions = nn.ModuleList(GatedConv(3 * growth, growth) for _ in self.widths)

    def forward(self, x: Tensor, reach: Tensor) -> Tensor:
        layers = zip(self.widths, self.bottlenecks, self.convolutions, strict=True)
        if self.training:
            for _, bottleneck, convolution in layers:
                x = torch.cat([x, convolution(neighbours(bottleneck(x), reach))], 1)
            return x
        # Without gradients the layers can share one buffer, and nothing is copied twice.
        grown = x.new_empty(len(x), self.outputs)
        grown[:, : self.widths.start] = x
        for width, bottleneck, convolution in layers:
            new = convolution(neighbours(bottleneck(grown[:, :width]), reach))
            grown[:, width : width + self.widths.step] = new
        return grown
