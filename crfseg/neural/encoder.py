"""The gap framework over a BERT-shaped encoder, which reads one character a token."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from crfseg.neural.devices import generator
from crfseg.neural.heads import GapHead
from crfseg.neural.network import SegmentingNetwork
from crfseg.neural.settings import EncoderShape, NetworkSettings
from crfseg.neural.stream import Stream
from crfseg.neural.vocabulary import EmbeddingVocabulary, look_up, masked

# The tokens that open and close a window are the last two rows of the embeddings.
OPEN, CLOSE = -2, -1
PADDING = -1
IGNORED = -100  # cross_entropy's own mark
# Tokens predicted at once.
BATCH = {"cpu": 2048, "cuda": 65536}
ALIGNMENT = 8
# Not cuDNN's, which plans anew for every shape of batch.
ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class EncoderLayer(nn.Module):
    """A BERT layer, written out so that a model file needs no `transformers`, of any release."""

    def __init__(self, shape: EncoderShape, dropout: float) -> None:
        super().__init__()
        self.heads = shape.attention_heads
        self.projections = nn.Linear(shape.width, 3 * shape.width)
        self.merge = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.expand = nn.Linear(shape.width, shape.inner)
        self.contract = nn.Linear(shape.inner, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        projected = self.projections(x).unflatten(2, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        rate = self.dropout.p if self.training else 0
        attended = functional.scaled_dot_product_attention(query, key, value, visible, rate)
        x = self.attention_norm(x + self.dropout(self.merge(attended.transpose(1, 2).flatten(2))))
        change = self.contract(functional.gelu(self.expand(x)))
        output: Tensor = self.output_norm(x + self.dropout(change))
        return output


class Encoder(SegmentingNetwork):
    """A BERT-like encoder that scores each gap from the two states beside it."""

    uniform_batches = False

    def __init__(
        self,
        shape: EncoderShape,
        vocabulary: EmbeddingVocabulary,
        dropout: float = 0,
        embedding_dropout: float = 0,
    ) -> None:
        super().__init__()
        self.character_keys = nn.Buffer(vocabulary.characters, persistent=False)
        self.characters = nn.Parameter(torch.zeros(len(vocabulary.characters) + 2, shape.width))
        self.positions = nn.Parameter(torch.zeros(shape.window, shape.width))
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.embedding_dropout = nn.Dropout(embedding_dropout)
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(EncoderLayer(shape, dropout) for _ in range(shape.layers))
        self.head = GapHead()
        self.exit = nn.Linear(2 * shape.width, self.head.size)

    def encode(self, tokens: Tensor) -> Tensor:
        embedded = functional.embedding(tokens.clamp(min=0), self.characters)
        x: Tensor = self.embedding_dropout(self.norm(embedded + self.positions[: tokens.shape[1]]))
        visible = (tokens != PADDING)[:, None, None]
        with sdpa_kernel(ATTENTION):
            for layer in self.layers:
                x = layer(x, visible)
        return x

    def forward(self, tokens: Tensor) -> Tensor:
        """Scores for the gap after each token."""
        x = self.dropout(self.encode(tokens))
        scores: Tensor = self.exit(torch.cat([x, x.roll(-1, 1)], 2))
        return scores.float()

    def batches(
        self, stream: Stream, cuts: Tensor, settings: NetworkSettings, random: np.random.Generator
    ) -> list[Tensor]:
        assert settings.batch_size
        assert settings.masking is not None
        labels = functional.pad(self.head.labels(cuts), (0, 1), value=IGNORED)
        chance = generator(random, cuts.device)
        batches = []
        for tokens, rows in self.padded(stream, settings.batch_size, random):
            is_character = (tokens != PADDING) & (tokens < len(self.character_keys))
            tokens = masked(tokens, settings.masking, chance).where(is_character, tokens)
            batches.append(torch.stack([tokens, labels[rows]]))
        return [batches[index] for index in random.permutation(len(batches))]

    def loss(self, batch: Tensor, smoothing: float) -> Tensor:
        tokens, labels = batch
        return self.head.loss(self(tokens).flatten(0, 1), labels.flatten(), smoothing)

    def scores(self, stream: Stream) -> Tensor:
        device = stream.codes.device
        scores = torch.empty(len(stream) + 1, self.head.size, device=device)
        for tokens, rows in self.padded(stream, BATCH[device.type]):
            scores[rows] = self(tokens)
        return scores[:-1]

    def levels(self) -> Iterable[Iterable[nn.Parameter]]:
        top, *lower = (list(layer.parameters()) for layer in reversed(self.layers))
        embeddings = [self.characters, self.positions, *self.norm.parameters()]
        return [[*self.exit.parameters(), *top], *lower, embeddings]

    def padded(
        self, stream: Stream, size: int, random: np.random.Generator | None = None
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """Batches by length: tokens, and the row that each answers for, or one past the last."""
        characters = look_up(self.character_keys, stream.codes)
        spans = windows(stream.offsets, len(self.positions))
        if random:
            spans = random.permutation(spans)
        spans = spans[(spans[:, 0] - spans[:, 1]).argsort(kind="stable")]
        columns = torch.from_numpy(spans).to(characters.device).T[:, :, None]
        done = 0
        while done < len(spans):
            longest = int(spans[done, 1] - spans[done, 0]) + 1
            length = min(longest + -longest % ALIGNMENT, len(self.positions))
            start, stop, keep_from, keep_to = columns[:, done : done + max(1, size // length)]
            rows = start + torch.arange(length, device=start.device)
            tokens = characters[rows.clamp(max=len(stream))].masked_fill(rows > stop, PADDING)
            tokens.masked_fill_(rows == start, len(self.characters) + OPEN)
            tokens.masked_fill_(rows == stop, len(self.characters) + CLOSE)
            yield tokens, rows.where((keep_from <= rows) & (rows < keep_to), len(stream))
            done += len(tokens)


def windows(offsets: NDArray[np.int64], tokens: int) -> NDArray[np.int64]:
    """For each window, the rows [start, stop) that it reads and [from, to) that it answers for.

    A sentence that does not fit is split evenly, and each part reads a margin of its neighbours.
    """
    margin = tokens // 8
    sizes = np.diff(offsets)
    counts = np.where(sizes < tokens, 1, -(-sizes // (tokens - 1 - 2 * margin)))
    part = np.arange(counts.sum()) - (np.cumsum(counts) - counts).repeat(counts)
    first, size, count = (each.repeat(counts) for each in (offsets[:-1], sizes, counts))
    keep_from, keep_to = first + size * part // count, first + size * (part + 1) // count
    start, stop = np.maximum(keep_from - margin, first), np.minimum(keep_to + margin, first + size)
    return np.stack([start, stop, keep_from, keep_to], 1)
