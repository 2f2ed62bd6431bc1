"""What a network looks like and how it is trained, with the limits of both."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from crfseg.errors import CrfsegError

MAX_MEMBERS = 32

Context = Literal["both", "unigram", "bigram"]
HeadName = Literal["gap", "greedy", "crf"]
Depth = Annotated[int, Meta(ge=1, le=128)]
Width = Annotated[int, Meta(ge=1, le=16384)]
Rate = Annotated[float, Meta(ge=0, lt=1)]


class ConvShape(msgspec.Struct, frozen=True, tag="convnet", forbid_unknown_fields=True):
    block: Literal["densenet", "resnet"]
    layers: Depth
    growth: Width
    width: Width
    embedding: Width
    context: Context
    head: HeadName


class EncoderShape(msgspec.Struct, frozen=True, tag="encoder", forbid_unknown_fields=True):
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
class Settings:
    """The choices of `train-neural`. None stands for the architecture's own default."""

    arch: Literal["densenet", "resnet", "encoder"] = "densenet"
    encoder: str | None = None
    layers: Depth | None = None
    growth: Width = 128
    width: Width = 512
    context: Context = "both"
    head: HeadName = "gap"
    fold_punctuation: bool = False
    members: Annotated[int, Meta(ge=1, le=MAX_MEMBERS)] = 1
    epochs: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    batch_size: Annotated[int, Meta(ge=16, le=1 << 20)] | None = None
    learning_rate: Annotated[float, Meta(gt=0, le=1)] | None = None
    schedule: Literal["linear", "paper"] = "linear"
    layer_decay: Annotated[float, Meta(gt=0, le=1)] = 0.75
    dropout: Rate | None = None
    embedding_dropout: Rate | None = None
    masking: Rate | None = None
    smoothing: Rate = 0.1
    seed: Annotated[int, Meta(ge=0, lt=1 << 32)] = 0

    def check(self) -> None:
        try:
            msgspec.convert(asdict(self), Settings)
        except msgspec.ValidationError as error:
            reason, _, name = str(error).partition(" - at `$.")
            name = name.rstrip("`")
            raise CrfsegError(f"{name} cannot be {getattr(self, name)!r}: {reason}") from error
        if (self.arch == "encoder") != (self.encoder is not None):
            raise CrfsegError("arch 'encoder' and an encoder's name or folder go together")
        if self.arch == "encoder":
            for name in ("growth", "width", "context", "head"):
                if getattr(self, name) != getattr(Settings, name):
                    raise CrfsegError(f"{name} is a setting of the ConvNets, not of an encoder")

    def completed(self, gaps: int, *, pretrained: bool = False) -> "Settings":
        """With the defaults for a corpus of so many gaps, and for such embeddings, filled in."""
        defaults = ENCODER if self.arch == "encoder" else CONVNET if pretrained else FROM_SCRATCH
        # A small corpus needs small batches to get enough steps out of an epoch.
        batch_size = min(defaults["batch_size"], max(256, gaps // 128 // 256 * 256))
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return Settings(**{**defaults, "batch_size": batch_size, **given})


CONVNET: dict[str, Any] = {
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
    "epochs": 4,
    "batch_size": 8192,
    "learning_rate": 3e-4,
    "dropout": 0.1,
    "embedding_dropout": 0.1,
    "masking": 0.05,
}
