"""Training networks: from a segmented corpus to a model file."""

import hashlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from crfseg.corpus import Corpus
from crfseg.corpus.formats import read_training_corpus
from crfseg.errors import CrfsegError
from crfseg.lattice.held_out import held_out_score
from crfseg.modelfile.provenance import provenance
from crfseg.modelfile.words import pack_words
from crfseg.neural.checkpoint import Checkpoint, Position
from crfseg.neural.devices import choose_device, device_errors
from crfseg.neural.initialisation import Initialisation, folding_for, starting_point
from crfseg.neural.model import NeuralModel, build, stored_weights
from crfseg.neural.optimiser import Optimiser, rate_factor
from crfseg.neural.settings import NetworkSettings
from crfseg.neural.stream import Stream, gold_cuts
from crfseg.neural.train_settings import TrainNeuralSettings
from crfseg.support.progress import progress
from crfseg.version import __version__

# Without a dev file, one sentence in 50 is held out to calibrate on, if that makes at least 10.
HELD_OUT_EVERY, HELD_OUT_LEAST, HELD_OUT_MOST = 50, 10, 500
MAX_WEIGHTS = 1_000_000_000
TEMPERATURES = np.geomspace(0.125, 8, 73).round(3).tolist()


@dataclass(frozen=True)
class Epoch:
    """A finished epoch, counted from 1 as its member is."""

    member: int
    number: int
    loss: float
    dev_f1: float | None
    seconds: float


def fit(job: TrainNeuralSettings) -> NeuralModel:
    """The trained model. Each member keeps its best epoch by dev F, or else its last."""
    device = choose_device(job.device)
    with device_errors(device, "try a smaller `batch_size`, or a smaller network"):
        return _fit_on(device, job)


def _fit_on(device: torch.device, job: TrainNeuralSettings) -> NeuralModel:
    settings, representations = job.network, job.representations
    sentences = read_training_corpus(job.corpora, job.encoding, job.corpus_format)
    words = sorted(set(chain.from_iterable(sentences)))
    selecting = read_training_corpus(job.dev, job.encoding, job.corpus_format)
    sentences, held_out = (sentences, selecting) if selecting else _hold_out(sentences)

    folding = folding_for(settings)
    stream = Stream.of(_texts(sentences), folding, device)
    settings = settings.completed(len(stream), pretrained=representations is not None)
    start = starting_point(settings, stream.codes.cpu(), folding, representations)
    cuts = gold_cuts(sentences, device)
    model = NeuralModel(start.shape, start.vocabulary, folding, [], device)
    if (weights := model.weights_each) > MAX_WEIGHTS:
        raise CrfsegError(f"a network of {weights:,} weights is above the limit of {MAX_WEIGHTS:,}")
    fingerprint = _fingerprint(settings, selecting, stream.codes, cuts, start)
    checkpoint = Checkpoint.open(job.checkpoint, fingerprint)
    trainer = MemberTrainer(
        settings, start, stream, cuts, selecting, model, checkpoint, job.checkpoint_seconds
    )
    while checkpoint.position.member < settings.members:
        trainer.train_member(job.compiled, job.on_progress or (lambda epoch: None))

    members = [checkpoint.parts[f"member{index}"] for index in range(settings.members)]
    model = replace(model, members=members, packed_words=pack_words(words))
    facts = (job.record() | settings.record()) | {
        "encoder": _public_name(settings.encoder),
        "sentences": len(sentences),
        "characters": len(stream) - len(sentences),
        "dev_f1": word_f1(model, selecting),
    }
    model = replace(calibrated(model, held_out), provenance=provenance("train-neural", **facts))
    model.save(job.output)
    checkpoint.path.unlink(missing_ok=True)
    return model


@dataclass
class MemberTrainer:
    """The training loop, for one member of an ensemble at a time."""

    settings: NetworkSettings
    start: Initialisation
    stream: Stream
    cuts: Tensor
    dev: Corpus
    empty_model: NeuralModel
    checkpoint: Checkpoint
    checkpoint_seconds: float

    def __post_init__(self) -> None:
        self.saved_at = time.monotonic()

    def train_member(self, compiled: bool, report: Callable[[Epoch], object]) -> None:
        """Train the member that the checkpoint has reached, and leave its weights there."""
        settings, parts, at = self.settings, self.checkpoint.parts, self.checkpoint.position
        assert settings.epochs
        torch.manual_seed(np.random.default_rng([settings.seed, at.member]).integers(1 << 62))
        dropouts = settings.dropout or 0, settings.embedding_dropout or 0
        self.network = build(self.start.shape, self.start.vocabulary, *dropouts)
        self.network.load_state_dict(parts.pop("network", self.start.weights), strict=False)
        self.network.to(self.cuts.device)
        self.optimiser = Optimiser(self.network, settings, compiled=compiled)
        if "random" in parts:
            self.optimiser.restore(parts.pop("optimiser"))
            torch.set_rng_state(parts.pop("random")["cpu"])

        while at.epoch < settings.epochs:
            began = time.monotonic()
            loss = self._train_epoch(settings.epochs)
            if not math.isfinite(loss):
                self.checkpoint.path.unlink(missing_ok=True)
                raise CrfsegError("training diverged: try a lower learning rate")
            weights = stored_weights(self.network)
            model = replace(self.empty_model, members=[weights])
            f1 = word_f1(model, self.dev)
            if f1 is None or f1 >= at.best_f1:
                parts[f"member{at.member}"], at.best_f1 = weights, f1 or 0
            at.epoch, at.batch, at.loss = at.epoch + 1, 0, 0.0
            report(Epoch(at.member + 1, at.epoch, loss, f1, time.monotonic() - began))
        self.checkpoint.position = Position(at.member + 1)

    def _train_epoch(self, epochs: int) -> float:
        settings, at = self.settings, self.checkpoint.position
        random = np.random.default_rng([settings.seed, at.member, at.epoch + 1])
        batches = self.network.batches(self.stream, self.cuts, settings, random)
        # Summed on the device, since reading a loss would wait for the GPU at every step.
        loss = torch.tensor(at.loss, device=self.cuts.device)
        for batch in progress(batches[at.batch :], desc=f"Epoch {at.epoch + 1}", unit="batch"):
            share_done = (at.epoch + (at.batch + 0.5) / len(batches)) / epochs
            loss += self.optimiser.step(batch, rate_factor(settings.schedule, at.steps, share_done))
            at.batch += 1
            at.steps += 1
            if time.monotonic() - self.saved_at >= self.checkpoint_seconds:
                at.loss = loss.item()
                self.checkpoint.save(
                    network=self.network.state_dict(),
                    optimiser=self.optimiser.state(),
                    random={"cpu": torch.get_rng_state()},
                )
                self.saved_at = time.monotonic()
        return loss.item() / len(batches)


def word_f1(model: NeuralModel, gold: Corpus) -> float | None:
    result = held_out_score(model, gold)
    return result.f1 if result else None


@torch.inference_mode()
def calibrated(model: NeuralModel, gold: Corpus) -> NeuralModel:
    """The model at the temperature that makes the gold likeliest, which undoes label smoothing."""
    if not gold:
        return model
    plain = replace(model, temperature=1.0)
    scores = plain.scores(Stream.of(_texts(gold), model.folding, model.device))
    labels = plain.head.labels(gold_cuts(gold, model.device))

    def loss(temperature: float) -> float:
        head = replace(model, temperature=temperature).head
        return head.loss(scores / temperature, labels, 0).item()

    return replace(model, temperature=min(TEMPERATURES, key=loss))


def _texts(sentences: Corpus) -> list[str]:
    return list(map("".join, sentences))


def _hold_out(sentences: list[list[str]]) -> tuple[list[list[str]], list[list[str]]]:
    every = max(HELD_OUT_EVERY, len(sentences) // HELD_OUT_MOST)
    if len(sentences) < every * HELD_OUT_LEAST:
        return sentences, []
    return [s for index, s in enumerate(sentences) if index % every], sentences[::every]


def _fingerprint(
    settings: NetworkSettings, dev: Corpus, codes: Tensor, cuts: Tensor, start: Initialisation
) -> str:
    """A hash of all that a checkpoint is made from, pretrained weights included."""
    digest = hashlib.sha256(ascii((__version__, settings, dev, start.shape)).encode())
    vocabulary = start.vocabulary.characters, start.vocabulary.bigrams, start.vocabulary.frozen
    for tensor in (codes, cuts, *vocabulary, *start.weights.values()):
        if tensor is not None:
            digest.update(tensor.cpu().numpy().tobytes())
    return digest.hexdigest()


def _public_name(encoder: str | None) -> str | None:
    """A model file is shared, and the folders of its maker's disk are not."""
    return Path(encoder).name if encoder and Path(encoder).exists() else encoder
