"""A trained network or an ensemble: its predictions, and its model file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from crfseg.errors import CrfsegError
from crfseg.lattice.model import Lattice
from crfseg.modelfile import ModelFile, write_model
from crfseg.modelfile.provenance import provenance
from crfseg.modelfile.words import pack_words, unpack_words
from crfseg.neural.convnet import ConvNet
from crfseg.neural.devices import choose_device, device_errors
from crfseg.neural.encoder import Encoder
from crfseg.neural.heads import HEADS, GapHead
from crfseg.neural.network import SegmentingNetwork
from crfseg.neural.settings import MAX_MEMBERS, ConvShape, Shape
from crfseg.neural.stream import Stream
from crfseg.neural.vocabulary import EmbeddingVocabulary
from crfseg.support.paths import StrPath
from crfseg.text.folding import Folding

Weights = Mapping[str, Tensor]
# No score is surer than this, in nats, whatever a file's weights are.
MAX_SCORE = 1000.0


class NeuralHeader(msgspec.Struct):
    """The JSON part of a network's model file."""

    shape: Shape
    members: Annotated[int, msgspec.Meta(ge=1, le=MAX_MEMBERS)]
    temperature: Annotated[float, msgspec.Meta(ge=0.01, le=100)]
    provenance: dict[str, Any]


def build(
    shape: Shape, vocabulary: EmbeddingVocabulary, dropout: float = 0, embedding_dropout: float = 0
) -> SegmentingNetwork:
    if isinstance(shape, ConvShape):
        return ConvNet(shape, vocabulary, dropout, embedding_dropout)
    return Encoder(shape, vocabulary, dropout, embedding_dropout)


def stored_weights(network: SegmentingNetwork) -> dict[str, Tensor]:
    """The weights to store. Matrices go to half precision, which a GPU predicts in anyway."""
    return {
        name: tensor.to("cpu", torch.float16 if tensor.ndim == 2 else tensor.dtype, copy=True)
        for name, tensor in network.state_dict().items()
    }


@dataclass(frozen=True, eq=False)
class NeuralModel:
    """One network or several, whose mean scores over `temperature` are log-odds."""

    shape: Shape
    vocabulary: EmbeddingVocabulary
    folding: Folding
    members: Sequence[Weights]
    device: torch.device
    temperature: float = 1.0
    packed_words: NDArray[np.uint8] = field(default_factory=lambda: pack_words([]))
    provenance: dict[str, Any] = field(default_factory=dict)

    def lattices(self, sentences: Sequence[str]) -> list[Lattice]:
        if not sentences:
            return []
        with device_errors(self.device, "give less text at a time"):
            stream = Stream.of(sentences, self.folding, self.device)
            return self.head.lattices(self.scores(stream), stream.offsets)

    @torch.inference_mode()
    def scores(self, stream: Stream) -> Tensor:
        total = torch.zeros(len(stream), self.head.size, device=self.device)
        for network in self.networks:
            total += network.scores(stream)
        total /= len(self.members) * self.temperature
        return total.nan_to_num_().clamp_(-MAX_SCORE, MAX_SCORE)

    @cached_property
    def networks(self) -> list[SegmentingNetwork]:
        networks = []
        for weights in self.members:
            network = self._skeleton()
            exact = {k: v.float() if v.is_floating_point() else v for k, v in weights.items()}
            network.load_state_dict(exact, assign=True)
            networks.append(network.eval().requires_grad_(False).simplified(self.device))
        return networks

    @cached_property
    def head(self) -> GapHead:
        head = HEADS[self.shape.head if isinstance(self.shape, ConvShape) else "gap"]()
        for name, parameter in head.requires_grad_(False).named_parameters():
            mean = (
                torch.stack([weights[f"head.{name}"] for weights in self.members]).float().mean(0)
            )
            parameter.copy_(mean / self.temperature)
        return head.to(self.device)

    @cached_property
    def words(self) -> list[str]:
        return unpack_words(self.packed_words)

    @property
    def weights_each(self) -> int:
        """How many trained weights a member has."""
        return sum(parameter.numel() for parameter in self._skeleton().parameters())

    def describe(self) -> dict[str, Any]:
        return {
            "kind": "neural",
            "network": msgspec.to_builtins(self.shape),
            "members": len(self.members),
            "weights": len(self.members) * self.weights_each,
            "character_embeddings": len(self.vocabulary.characters) - 1,
            "bigram_embeddings": len(self.vocabulary.bigrams) - 1,
            "temperature": self.temperature,
            **self.provenance,
        }

    def save(self, path: StrPath) -> None:
        tensors = {"characters": self.vocabulary.characters, "bigrams": self.vocabulary.bigrams}
        if self.vocabulary.frozen is not None:
            tensors["frozen"] = self.vocabulary.frozen.half()
        for index, weights in enumerate(self.members):
            tensors |= {f"member{index}.{name}": tensor for name, tensor in weights.items()}
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        arrays |= {"folding": self.folding.pairs, "words": self.packed_words}
        header = NeuralHeader(self.shape, len(self.members), self.temperature, self.provenance)
        write_model(path, "neural", msgspec.to_builtins(header), arrays)

    @staticmethod
    def from_file(file: ModelFile, device: str | None = None) -> "NeuralModel":
        if file.kind != "neural":
            raise CrfsegError(f"{file.path}: not a neural model")
        try:
            header = msgspec.convert(file.header, NeuralHeader)
            folding = Folding(file.array("folding", np.uint32, 2))
        except ValueError as error:
            raise file.damaged(str(error)) from error
        members: list[Weights] = []
        model = NeuralModel(
            header.shape,
            _read_vocabulary(file, header.shape),
            folding,
            members,
            choose_device(device),
            header.temperature,
            file.array("words", np.uint8, 1),
            header.provenance,
        )
        expected = model._skeleton().state_dict()
        for index in range(header.members):
            members.append({k: _read(file, f"member{index}.{k}", v) for k, v in expected.items()})
        return model

    def _skeleton(self) -> SegmentingNetwork:
        """A network whose weights take no memory, so that a file cannot ask for what it lacks."""
        with torch.device("meta"):
            return build(self.shape, self.vocabulary)


def ensemble(models: Sequence[NeuralModel]) -> NeuralModel:
    """One model from several that share their shape, their corpus and their embeddings."""
    first = models[0]
    for model in models:
        if (model.shape, model.folding.name) != (first.shape, first.folding.name):
            raise CrfsegError("an ensemble's networks must have the same architecture")
        if not model.vocabulary.equals(first.vocabulary):
            raise CrfsegError("an ensemble's networks must have the same corpus and embeddings")
    members = [weights for model in models for weights in model.members]
    if len(members) > MAX_MEMBERS:
        raise CrfsegError(f"an ensemble holds at most {MAX_MEMBERS} networks")
    record = provenance("ensemble", parts=[model.provenance for model in models])
    return replace(first, members=members, provenance=record)


def _read(file: ModelFile, name: str, like: Tensor) -> Tensor:
    dtype = {0: np.int64, 1: np.float32, 2: np.float16}[like.ndim]
    array = file.array(name, dtype, like.ndim)
    if array.shape != like.shape or not np.isfinite(array).all():
        raise file.damaged(f"the array {name!r} has the wrong size, or is not finite")
    return torch.from_numpy(array)


def _read_vocabulary(file: ModelFile, shape: Shape) -> EmbeddingVocabulary:
    characters, bigrams = (_read_keys(file, name) for name in ("characters", "bigrams"))
    if "frozen" not in file.arrays or not isinstance(shape, ConvShape):
        return EmbeddingVocabulary(characters, bigrams)
    like = torch.empty(len(bigrams), shape.embedding, device="meta")
    return EmbeddingVocabulary(characters, bigrams, _read(file, "frozen", like).float())


def _read_keys(file: ModelFile, name: str) -> Tensor:
    keys = file.array(name, np.int64, 1)
    if not len(keys) or (keys[1:] <= keys[:-1]).any():
        raise file.damaged(f"the {name} are not in order")
    return torch.from_numpy(keys)
