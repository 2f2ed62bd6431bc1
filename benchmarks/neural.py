"""DenseNet-12 as crfseg runs it, against the same network written plainly: padded, float32 Conv1d.

Usage: python benchmarks/neural.py [CORPUS] [--device NAME] [--gaps N] [--compile] [--json FILE]
"""

import argparse
import json
import platform
import time
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from processes import DATA
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from crfseg.corpus.formats import read_training_corpus
from crfseg.neural.convnet import BIGRAM, CONTINUES, LEFT
from crfseg.neural.devices import choose_device
from crfseg.neural.initialisation import starting_point
from crfseg.neural.layers import fold_norms
from crfseg.neural.model import NeuralModel, build, stored_weights
from crfseg.neural.optimiser import Optimiser
from crfseg.neural.settings import NetworkSettings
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


def sample(batches, gaps):
    """Evenly spaced batches with about so many gaps, padded as they are in the whole corpus."""
    batches = list(batches)
    total = sum(len(sentence) for batch in batches for sentence in batch)
    step = max(1, round(total / gaps))
    return padded(batches[step // 2 :: step])


def jobs(corpus, gaps, device, compiled):
    """Named functions, each with its number of gaps. The plain ones get their batches free."""
    folding, random = Folding.default(), np.random.default_rng(0)
    corpus = [corpus[index] for index in random.permutation(len(corpus))]
    whole = Stream.of(list(map("".join, corpus)), folding, device)
    settings = NetworkSettings(batch_size=BATCH, masking=0).completed(len(whole))
    start = starting_point(settings, whole.codes.cpu(), folding, None)
    network = build(start.shape, start.vocabulary, settings.dropout).to(device)
    model = NeuralModel(start.shape, start.vocabulary, folding, [stored_weights(network)], device)
    network.load_state_dict(model.members[0])
    plain = Plain(network).to(device).eval()
    floating = deepcopy(network).eval()
    fold_norms(floating)
    cuts = gold_cuts(corpus, device)
    rows = torch.column_stack([network.rows(whole.codes), cuts])
    sentences = rows.split(np.diff(whole.offsets).tolist())
    texts = list(map("".join, corpus[: whole.offsets.searchsorted(gaps, "right") - 1]))
    stream = Stream.of(texts, folding, device)

    with torch.inference_mode():
        tokens, real, _ = padded([sentences[:3]])[0]
        ours = floating.scores(Stream.of(texts[:3], folding, device))
        torch.testing.assert_close(ours, plain(tokens, real).mT[real], atol=0.02, rtol=0)

    def predict_plain(batches):
        @torch.inference_mode()
        def job():
            plain.eval()
            return [plain(tokens, real).cpu() for tokens, real, _ in batches]

        return job, sum(int(real.sum()) for _, real, _ in batches)

    def train_plain(batches):
        adam = torch.optim.Adam(plain.parameters(), settings.learning_rate)

        def job():
            plain.train()
            for tokens, real, labels in batches:
                adam.zero_grad()
                scores = plain(tokens, real)
                functional.cross_entropy(scores, labels, label_smoothing=0.1).backward()
                adam.step()

        return job, sum(int(real.sum()) for _, real, _ in batches)

    def train(optimiser):
        def job():
            for batch in network.batches(stream, cuts[: len(stream)], settings, random):
                optimiser.step(batch, 1)

        return job, len(stream)

    def predict(scorer):
        @torch.inference_mode()
        def job():
            return scorer.scores(Stream.of(texts, folding, device)).cpu()

        return job, len(stream)

    starts = range(0, len(sentences), PAPER_SENTENCES)
    unsorted = sample((sentences[first : first + PAPER_SENTENCES] for first in starts), gaps / 2)
    found = {
        "train, plain, by length": train_plain(sample(by_length(sentences, BATCH), gaps)),
        "train, plain, 64 random sentences": train_plain(unsorted),
        "train, crfseg": train(Optimiser(network, settings)),
        "predict, plain, 64 random sentences": predict_plain(unsorted),
        "predict, crfseg": predict(model),
        "predict, crfseg in float32": predict(floating),
    }
    if compiled:
        found["train, crfseg --compile"] = train(Optimiser(network, settings, compiled=True))
    for size in PREDICTION_BATCHES[device.type]:
        batches = sample(by_length(sentences, size), gaps)
        found[f"predict, plain, by length, {size}"] = predict_plain(batches)
    return found


def speed(job, gaps, device):
    """On a CPU, by the time of its one thread, which other processes disturb less."""
    clock = time.process_time if device.type == "cpu" else time.perf_counter
    began = clock()
    job()
    if device.type == "cuda":
        torch.cuda.synchronize(device)
    return round(gaps / (clock() - began))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default=DATA / "pku/train.txt")
    parser.add_argument("--device")
    parser.add_argument("--gaps", type=int, help="default: 12,288 on a CPU, 1,000,000 on a GPU")
    parser.add_argument("--rounds", type=int, default=2, help="the best one counts")
    parser.add_argument("--compile", action="store_true")
    parser.add_argument("--json", type=Path)
    options = parser.parse_args()
    device = choose_device(options.device)
    torch.set_num_threads(1)

    gaps = options.gaps or {"cpu": 2 * BATCH, "cuda": 10**6}[device.type]
    work = jobs(read_training_corpus(options.corpus), gaps, device, options.compile)
    rounds = [{n: speed(*job, device) for n, job in work.items()} for _ in range(options.rounds)]
    speeds = {name: max(each[name] for each in rounds) for name in sorted(work)}

    print(f"{'':<40}{'gaps a second':>14}{'over the best plain':>22}")
    for name, rate in speeds.items():
        plain = max(r for n, r in speeds.items() if n.startswith(f"{name.split(',')[0]}, plain"))
        print(f"{name:<40}{rate:>14,}{rate / plain:>22.2f}")
    if options.json:
        name = torch.cuda.get_device_name(device) if device.type == "cuda" else platform.machine()
        record = {"hardware": name, "torch": torch.__version__, "gaps_per_second": speeds}
        options.json.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
