"""What a network's scores mean: their labels, their loss, and the lattices that they give."""

from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from crfseg.lattice.model import Lattice
from crfseg.neural.settings import HeadName

B, I, E, S = range(4)  # noqa: E741


class GapHead(nn.Module):
    """An output layer with two scores a gap: join and cut."""

    size = 2

    def labels(self, cuts: Tensor) -> Tensor:
        return cuts.long()

    def loss(self, scores: Tensor, labels: Tensor, smoothing: float) -> Tensor:
        return functional.cross_entropy(scores, labels, label_smoothing=smoothing)

    def log_odds(self, scores: Tensor) -> Tensor:
        return scores[:, 1] - scores[:, 0]

    def lattices(self, scores: Tensor, offsets: NDArray[np.int64]) -> list[Lattice]:
        log_odds = self.log_odds(scores).cpu().numpy()
        return [Lattice.from_gaps(log_odds[a + 1 : b - 1]) for a, b in pairwise(offsets.tolist())]


class GreedyHead(GapHead):
    """A head that labels the character after each gap B, I, E or S. A closing PAD is an S."""

    size = 4

    def labels(self, cuts: Tensor) -> Tensor:
        ends = cuts.roll(-1)
        return torch.where(cuts, torch.where(ends, S, B), torch.where(ends, E, I))

    def log_odds(self, scores: Tensor) -> Tensor:
        return scores[:, B].maximum(scores[:, S]) - scores[:, I].maximum(scores[:, E])


class CrfHead(GreedyHead):
    """A labelling head with transition scores. A batch is one chain, linked through its PADs."""

    def __init__(self) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(self.size, self.size))

    def loss(self, scores: Tensor, labels: Tensor, smoothing: float) -> Tensor:
        steps = self.transitions + scores[1:, None, :]
        taken = functional.one_hot(labels[:-1] * self.size + labels[1:], self.size**2)
        gold = scores[0].gather(0, labels[:1]).sum() + (steps.flatten(1) * taken).sum()
        total = (scores[0, :, None] + _log_product(steps)).logsumexp((0, 1))
        return (total - gold) / len(scores)

    def lattices(self, scores: Tensor, offsets: NDArray[np.int64]) -> list[Lattice]:
        emissions = scores.cpu().numpy().copy()
        transitions = self.transitions.detach().cpu().numpy()
        emissions[offsets[:-1]] += transitions[S]
        emissions[offsets[1:] - 2] += transitions[:, S]
        spans = pairwise(offsets.tolist())
        return [Lattice.from_labels(emissions[a : b - 1], transitions) for a, b in spans]


HEADS: dict[HeadName, type[GapHead]] = {"gap": GapHead, "greedy": GreedyHead, "crf": CrfHead}


def _log_product(matrices: Tensor) -> Tensor:
    """The forward algorithm as a product in the log semiring, by halving: log n steps, not n."""
    while len(matrices) > 1:
        paired = len(matrices) // 2 * 2
        left, right = matrices[0:paired:2], matrices[1:paired:2]
        products = (left[:, :, :, None] + right[:, None]).logsumexp(2)
        matrices = torch.cat([products, matrices[paired:]])
    return matrices[0]
