"""What a network looks like and how it is trained, with the limits of both."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings
from crfseg.jobs.options import Count, Seed, about

MAX_MEMBERS = 32

Context = Literal["both", "unigram", "bigram"]
HeadName = Literal["gap", "greedy", "crf"]
Depth = Annotated[int, Meta(ge=1, le=128)]
Width = Annotated[int, Meta(ge=1, le=16384)]
Factor = Annotated[float, Meta(gt=0, le=1)]
Rate = Annotated[float, Meta(ge=0, lt=1)]


class ConvShape(msgspec.Struct, frozen=True, tag="convnet", forbid_unknown_fields=True):
    """The architecture of a ConvNet, as its model file holds it."""

    block: Literal["densenet", "resnet"]
    layers: Depth
    growth: Width
    width: Width
    embedding: Width
    context: Context
    head: HeadName


class EncoderShape(msgspec.Struct, frozen=True, tag="encoder", forbid_unknown_fields=True):
    """The architecture of an encoder, as its model file holds it."""

    layers: Depth
    width: Width
    inner: Width
    attention_heads: Width
    window: Annotated[int, Meta(ge=16, le=512)]
    epsilon: Annotated[float, Meta(gt=0, lt=1)]

    def __post_init__(self) -> None:
        if self.width % self.attention_heads:
            raise ValueError("the attention heads do not divide the width")


Shape = ConvShape | EncoderShape


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(JobSettings):
    """A network and how to train it. None stands for the architecture's own default."""

    arch: Annotated[
        Literal["densenet", "resnet", "encoder"] | None,
        about("The architecture: densenet, unless an encoder is given."),
    ] = None
    encoder: Annotated[
        str | None, about("A pretrained encoder to fine-tune.", metavar="NAME|DIR")
    ] = None
    layers: Annotated[Depth | None, about("Depth; an encoder keeps all by default.")] = None
    growth: Annotated[Width, about("Channels that a dense layer adds.")] = 128
    width: Annotated[Width, about("Channels of a gap's representation.")] = 512
    context: Annotated[Context, about("Which embeddings a gap sees.")] = "both"
    head: Annotated[HeadName, about("Label gaps, or characters greedily or with a CRF.")] = "gap"
    fold_punctuation: Annotated[bool, about("Read all punctuation as one symbol.")] = False
    members: Annotated[Count, Meta(le=MAX_MEMBERS), about("Networks in the ensemble.")] = 1
    epochs: Annotated[Count | None, about("Passes over the corpus.")] = None
    batch_size: Annotated[
        Annotated[int, Meta(ge=16, le=1 << 20)] | None, about("The most gaps in a batch.")
    ] = None
    learning_rate: Annotated[Factor | None, about("Adam's learning rate at its peak.")] = None
    schedule: Annotated[Literal["linear", "paper"], about("The learning rate's schedule.")] = (
        "linear"
    )
    layer_decay: Annotated[Factor, about("Scales the rate down each encoder layer.")] = 0.75
    dropout: Annotated[Rate | None, about("Dropout in the layers.")] = None
    embedding_dropout: Annotated[Rate | None, about("Dropout in the embeddings.")] = None
    masking: Annotated[Rate | None, about("Share of bigrams or characters to hide.")] = None
    smoothing: Annotated[Rate, about("Label smoothing.")] = 0.1
    seed: Seed = 0

    def check(self) -> None:
        if self.arch and (self.arch == "encoder") != (self.encoder is not None):
            raise CrfsegError("the `arch` encoder and a pretrained `encoder` go together")
        for name in sorted(self.changed().keys() & {"growth", "width", "context", "head"}):
            if self.encoder is not None:
                raise CrfsegError(f"`{name}` is a setting of the ConvNets, not of an encoder")

    def completed(self, gaps: int, *, pretrained: bool = False) -> "NetworkSettings":
        """These settings, with the defaults for such a corpus and embeddings filled in."""
        defaults = ENCODER if self.encoder else CONVNET if pretrained else FROM_SCRATCH
        # A small corpus needs small batches to get enough steps out of an epoch.
        batch_size = min(defaults["batch_size"], max(256, gaps // 128 // 256 * 256))
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return NetworkSettings(**{**defaults, "batch_size": batch_size, **given})


CONVNET: dict[str, Any] = {
    "arch": "densenet",
    "layers": 12,
    "epochs": 20,
    "batch_size": 6144,
    "learning_rate": 0.004,
    "dropout": 0.3,
    "embedding_dropout": 0.1,
    "masking": 0.0,
}
# Embeddings that are learnt from the corpus alone would memorise it.
FROM_SCRATCH = CONVNET | {"embedding_dropout": 0.35, "masking": 0.3}
ENCODER: dict[str, Any] = {
    "arch": "encoder",
    "epochs": 4,
    "batch_size": 8192,
    "learning_rate": 3e-4,
    "dropout": 0.1,
    "embedding_dropout": 0.1,
    "masking": 0.05,
}
