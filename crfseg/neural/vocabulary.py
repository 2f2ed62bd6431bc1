"""The characters and bigrams that have embeddings."""

from dataclasses import dataclass

import torch
from torch import Tensor

from cluster_tools.chunks import CODE_BITS

# Every other character or bigram shares the first row of its table.
UNKNOWN = 0


@dataclass(frozen=True)
class EmbeddingVocabulary:
    """The sorted keys of a model's characters and bigrams. Each table starts with -1, unknown."""

    characters: Tensor
    bigrams: Tensor
    # Pretrained bigram embeddings, which are never tuned.
    frozen: Tensor | None = None

    def equals(self, other: "EmbeddingVocabulary") -> bool:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return all(a is b or (a is not None and b is not None and a.equal(b)) for a, b in pairs)


def table(keys: Tensor) -> Tensor:
    return torch.cat([keys.new_tensor([-1]), torch.unique(keys)]).long().cpu()


def bigram_keys(left: Tensor, right: Tensor) -> Tensor:
    return left.long() << CODE_BITS | right


def look_up(table: Tensor, keys: Tensor) -> Tensor:
    rows = torch.searchsorted(table, keys.long()).clamp(max=len(table) - 1)
    return rows.where(table[rows] == keys, UNKNOWN)


def repeated(keys: Tensor) -> Tensor:
    """The keys seen twice or more. The rest teach the network what an unknown one is like."""
    distinct, counts = torch.unique(keys, return_counts=True)
    found: Tensor = distinct[counts > 1]
    return found


def masked(rows: Tensor, rate: float, generator: torch.Generator) -> Tensor:
    """Rows of a table, with a random share of them made unknown."""
    hidden = torch.rand(rows.shape, generator=generator, device=rows.device) < rate
    return rows.masked_fill(hidden, UNKNOWN)
