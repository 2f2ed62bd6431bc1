"""The gap ConvNet of Sun, Shen and Deng (2017), and its character-based variants."""

from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from crfseg.neural import quantisation
from crfseg.neural.devices import generator
from crfseg.neural.heads import HEADS
from crfseg.neural.layers import DenseBlock, GatedConv, ResidualBlock, fold_norms, glorot, normal
from crfseg.neural.network import SegmentingNetwork
from crfseg.neural.quantisation import IntegerConv, IntegerLinear
from crfseg.neural.settings import ConvShape, NetworkSettings
from crfseg.neural.stream import EDGE, Stream
from crfseg.neural.vocabulary import UNKNOWN, EmbeddingVocabulary, bigram_keys, look_up, masked

# The columns of a row. CONTINUES is 0 in a sentence's first row.
LEFT, RIGHT, BIGRAM, NEXT_BIGRAM, CONTINUES, LABEL = range(6)
# Rows predicted at once: what stays in a CPU's cache, and what keeps a GPU busy.
WINDOW = {"cpu": 1024, "cuda": 65536}
# Rows come in multiples of this. A CPU plans its products anew for each size that it meets, and a
# GPU rounds them by their size, which would let batch mates change a result.
GRAIN = {"cpu": 16, "cuda": WINDOW["cuda"]}
# Small at first, so that what a rare character learns outweighs what it was dealt.
EMBEDDING_SPREAD = 0.1


class ConvNet(SegmentingNetwork):
    """The gap ConvNet of Sun, Shen and Deng (2017)."""

    uniform_batches = True

    def __init__(
        self,
        shape: ConvShape,
        vocabulary: EmbeddingVocabulary,
        dropout: float = 0,
        embedding_dropout: float = 0,
    ) -> None:
        super().__init__()
        self.character_keys = nn.Buffer(vocabulary.characters, persistent=False)
        self.bigram_keys = nn.Buffer(vocabulary.bigrams, persistent=False)
        self.characters = normal(len(vocabulary.characters), shape.embedding, EMBEDDING_SPREAD)
        self.bigrams: Tensor = (
            normal(len(vocabulary.bigrams), shape.embedding, EMBEDDING_SPREAD)
            if vocabulary.frozen is None
            else nn.Buffer(vocabulary.frozen, persistent=False)
        )
        self.embedding_dropout = nn.Dropout(embedding_dropout)
        # A gap is two characters and a bigram; a character is itself and two bigrams.
        start, stop = (LEFT, NEXT_BIGRAM) if shape.head == "gap" else (RIGHT, CONTINUES)
        self.character_columns = slice(BIGRAM if shape.context == "bigram" else start, BIGRAM)
        self.bigram_columns = slice(BIGRAM, BIGRAM if shape.context == "unigram" else stop)
        columns = self.bigram_columns.stop - self.character_columns.start
        self.entry: nn.Module = GatedConv(columns * shape.embedding, shape.width)
        self.dropout = nn.Dropout(dropout)
        self.block = (
            DenseBlock(shape.width, shape.layers, shape.growth)
            if shape.block == "densenet"
            else ResidualBlock(shape.width, shape.layers)
        )
        self.head = HEADS[shape.head]()
        self.exit: nn.Module = nn.Linear(self.block.outputs, self.head.size, bias=False)
        self.exit.weight = glorot(self.head.size, self.block.outputs)

    def forward(self, rows: Tensor) -> Tensor:
        characters = functional.embedding(rows[:, self.character_columns], self.characters)
        bigrams = functional.embedding(rows[:, self.bigram_columns], self.bigrams)
        x = self.embedding_dropout(torch.cat([characters, bigrams], 1).flatten(1))
        x = self.dropout(self.entry(x))
        continues = rows[:, CONTINUES]
        reach = torch.stack([continues, torch.ones_like(continues), continues.roll(-1)], 1)
        scores: Tensor = self.exit(self.block(x, reach[:, :, None].to(x.dtype)))
        return scores.float()

    def rows(self, codes: Tensor) -> Tensor:
        characters = look_up(self.character_keys, codes)
        bigrams = look_up(self.bigram_keys, bigram_keys(codes[:-1], codes[1:]))
        following = bigrams.roll(-1).masked_fill(codes[1:] == EDGE, UNKNOWN)
        columns = [characters[:-1], characters[1:], bigrams, following, codes[:-1] != EDGE]
        return torch.stack(columns, 1)

    def batches(
        self, stream: Stream, cuts: Tensor, settings: NetworkSettings, random: np.random.Generator
    ) -> list[Tensor]:
        """Batches of one size, cut from the shuffled stream even within a sentence."""
        assert settings.batch_size
        assert settings.masking is not None
        rows = torch.column_stack([self.rows(stream.codes), self.head.labels(cuts)])
        bigrams = rows[:, BIGRAM:CONTINUES]
        bigrams[:] = masked(bigrams, settings.masking, generator(random, rows.device))
        size = min(settings.batch_size, len(rows))
        order = stream.shuffled_rows(random)
        order = torch.cat([order, order[: -len(order) % size]])
        return list(torch.split(rows[order], size))

    def loss(self, batch: Tensor, smoothing: float) -> Tensor:
        return self.head.loss(self(batch), batch[:, LABEL], smoothing)

    def scores(self, stream: Stream) -> Tensor:
        """The stream's scores, from windows that overlap by a row's receptive field."""
        device = stream.codes.device
        margin = self.block.radius + 1
        step = WINDOW[device.type] - 2 * margin
        scores = torch.empty(len(stream), self.head.size, device=device)
        for start in range(0, len(stream), step):
            first = max(start - margin, 0)
            codes = stream.codes[first : start + step + margin + 1]
            codes = functional.pad(codes, (0, (1 - len(codes)) % GRAIN[device.type]), value=EDGE)
            kept = scores[start : start + step]
            kept[:] = self(self.rows(codes))[start - first :][: len(kept)]
        return scores

    def simplified(self, device: torch.device) -> Self:
        if isinstance(self.block, DenseBlock) and quantisation.is_faster(device):
            self._round(self.block)
        else:
            fold_norms(self)
        return super().simplified(device)

    def _round(self, block: DenseBlock) -> None:
        """Hand each layer the steps of the integers that it will read."""
        self.characters.data, character_steps = quantisation.rounded(self.characters, 0)
        bigrams, bigram_steps = quantisation.rounded(self.bigrams, 0)
        self.bigrams = nn.Parameter(bigrams, requires_grad=False)
        columns = [character_steps] * BIGRAM + [bigram_steps] * (CONTINUES - BIGRAM)
        steps = torch.cat(columns[self.character_columns] + columns[self.bigram_columns])
        entry = self.entry = IntegerConv(self.entry, steps)
        steps = entry.steps
        for index in range(len(block.widths)):
            bottleneck = block.bottlenecks[index] = IntegerConv(block.bottlenecks[index], steps)
            convolution = IntegerConv(block.convolutions[index], bottleneck.steps.repeat(3))
            block.convolutions[index] = convolution
            steps = torch.cat([steps, convolution.steps])
        self.exit = IntegerLinear(self.get_parameter("exit.weight"), None, steps)
