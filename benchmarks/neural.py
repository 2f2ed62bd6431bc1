"""DenseNet-12 as crfseg runs it, against the same network written plainly: padded, float32 Conv1d.

Usage: python benchmarks/neural.py CORPUS [--device NAME] [--gaps N] [--compile] [--json FILE]
"""

import argparse
import json
import platform
import time
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from crfseg.corpus.formats import read_training_corpus
from crfseg.neural.convnet import BIGRAM, CONTINUES, LEFT
from crfseg.neural.devices import choose_device
from crfseg.neural.model import NeuralModel, build, stored_weights
from crfseg.neural.optimiser import Optimiser
from crfseg.neural.settings import Settings
from crfseg.neural.start import starting_point
from crfseg.neural.stream import Stream, gold_cuts
from crfseg.text.folding import Folding

BATCH = 6144
PAPER_SENTENCES = 64
# The plain network predicts with each of these batch sizes, and its best time counts.
PREDICTION_BATCHES = {"cpu": (1024, 4096), "cuda": (16384, 65536)}


class PlainConv(nn.Module):
    def __init__(self, gated, size):
        super().__init__()
        weight = gated.weight.detach().unflatten(1, (size, -1)).mT.contiguous()
        self.conv = nn.Conv1d(weight.shape[1], len(weight), size, padding="same", bias=False)
        self.conv.weight = nn.Parameter(weight.clone())
        self.norm = nn.BatchNorm1d(len(weight) // 2)

    def forward(self, x):
        value, gate = self.conv(x).chunk(2, 1)
        return self.norm(value) * gate.sigmoid()


class Plain(nn.Module):
    """With a copy of an untrained network's weights, so that the two can be shown to agree."""

    def __init__(self, network):
        super().__init__()
        self.characters = nn.Parameter(network.characters.detach().clone())
        self.bigrams = nn.Parameter(network.bigrams.detach().clone())
        self.entry = PlainConv(network.entry, 1)
        self.dropout = nn.Dropout(network.dropout.p)
        self.bottlenecks = nn.ModuleList(PlainConv(c, 1) for c in network.block.bottlenecks)
        self.convolutions = nn.ModuleList(PlainConv(c, 3) for c in network.block.convolutions)
        self.exit = nn.Parameter(network.exit.weight.detach()[:, :, None].clone())

    def forward(self, rows, real):
        characters = functional.embedding(rows[..., LEFT:BIGRAM], self.characters).flatten(2)
        bigrams = functional.embedding(rows[..., BIGRAM], self.bigrams)
        x = self.dropout(self.entry(torch.cat([characters, bigrams], 2).mT))
        for bottleneck, convolution in zip(self.bottlenecks, self.convolutions, strict=True):
            x = torch.cat([x, convolution(bottleneck(x) * real[:, None])], 1)
        return functional.conv1d(x, self.exit)


def by_length(sentences, size):
    batch = []
    for sentence in sorted(sentences, key=len, reverse=True):
        if batch and len(batch[0]) * (len(batch) + 1) > size:
            yield batch
            batch = []
        batch.append(sentence)
    yield batch


def padded(batches):
    tensors = (pad_sequence(batch, batch_first=True, padding_value=-100) for batch in batches)
    return [(t.clamp(min=0), t[..., CONTINUES] >= 0, t[..., -1].contiguous()) for t in tensors]


def jobs(sentences, device, compiled):
    """Functions that each pass over the sentences once. The plain ones get their batches free."""
    folding, random = Folding.default(), np.random.default_rng(0)
    texts = list(map("".join, sentences))
    stream, cuts = Stream.of(texts, folding, device), gold_cuts(sentences, device)
    settings = Settings(batch_size=BATCH).completed(len(stream))
    start = starting_point(settings, stream.codes.cpu(), folding, None)
    network = build(start.shape, start.vocabulary, settings.dropout).to(device)
    model = NeuralModel(start.shape, start.vocabulary, folding, [stored_weights(network)], device)
    network.load_state_dict(model.members[0])
    plain = Plain(network).to(device).eval()
    rows = torch.column_stack([network.rows(stream.codes), cuts])
    pieces = rows.split(np.diff(stream.offsets).tolist())

    with torch.inference_mode():
        tokens, real, _ = padded([pieces[:3]])[0]
        theirs = plain(tokens, real).mT[real]
        torch.testing.assert_close(model.scores(stream)[: len(theirs)], theirs, atol=0.02, rtol=0)

    def predict_plain(batches):
        @torch.inference_mode()
        def job():
            plain.eval()
            return [plain(tokens, real).cpu() for tokens, real, _ in batches]

        return job

    def train_plain(batches):
        adam = torch.optim.Adam(plain.parameters(), settings.learning_rate)

        def job():
            plain.train()
            for tokens, real, labels in batches:
                adam.zero_grad()
                scores = plain(tokens, real)
                functional.cross_entropy(scores, labels, label_smoothing=0.1).backward()
                adam.step()

        return job

    def train(optimiser):
        return lambda: [
            optimiser.step(b, 1) for b in network.batches(stream, cuts, settings, random)
        ]

    def predict():
        return model.scores(Stream.of(texts, folding, device)).cpu()

    shuffled = [pieces[index] for index in random.permutation(len(pieces))]
    starts = range(0, len(shuffled), PAPER_SENTENCES)
    unsorted = padded(shuffled[first : first + PAPER_SENTENCES] for first in starts)
    found = {
        "train, plain, by length": train_plain(padded(by_length(pieces, BATCH))),
        "train, plain, 64 random sentences": train_plain(unsorted),
        "train, crfseg": train(Optimiser(network, settings)),
        "predict, plain, 64 random sentences": predict_plain(unsorted),
        "predict, crfseg": predict,
    }
    if compiled:
        found["train, crfseg --compile"] = train(Optimiser(network, settings, compiled=True))
    for size in PREDICTION_BATCHES[device.type]:
        found[f"predict, plain, by length, {size}"] = predict_plain(padded(by_length(pieces, size)))
    return found


def seconds(job, device):
    """On a CPU, the time of the one thread, which other processes disturb less than the clock."""
    clock = time.process_time if device.type == "cpu" else time.perf_counter
    began = clock()
    job()
    if device.type == "cuda":
        torch.cuda.synchronize(device)
    return clock() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--device")
    parser.add_argument("--gaps", type=int, help="default: 12,288 on a CPU, 1,000,000 on a GPU")
    parser.add_argument("--rounds", type=int, default=2, help="the best one counts")
    parser.add_argument("--compile", action="store_true")
    parser.add_argument("--json", type=Path)
    options = parser.parse_args()
    device = choose_device(options.device)
    torch.set_num_threads(1)

    corpus = read_training_corpus(options.corpus)
    corpus = [corpus[index] for index in np.random.default_rng(0).permutation(len(corpus))]
    totals = np.cumsum([sum(map(len, words)) + 1 for words in corpus])
    count = (totals <= (options.gaps or {"cpu": 2 * BATCH, "cuda": 10**6}[device.type])).sum()
    characters = int(totals[count - 1] - count)
    work = jobs(corpus[:count], device, options.compile)
    rounds = [{n: seconds(job, device) for n, job in work.items()} for _ in range(options.rounds)]
    speeds = {name: round(characters / min(r[name] for r in rounds)) for name in sorted(work)}

    print(f"{'':<40}{'characters/s':>14}{'over the best plain':>22}")
    for name, speed in speeds.items():
        plain = max(s for n, s in speeds.items() if n.startswith(f"{name.split(',')[0]}, plain"))
        print(f"{name:<40}{speed:>14,}{speed / plain:>22.2f}")
    if options.json:
        hardware = (
            torch.cuda.get_device_name(device) if device.type == "cuda" else platform.machine()
        )
        facts = {"hardware": hardware, "torch": torch.__version__, "characters": characters}
        text = json.dumps(facts | {"characters_per_second": speeds}, indent=2)
        options.json.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
