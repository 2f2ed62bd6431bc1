"""Where a training run stands, kept beside its output so that it can go on after a kill."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from crfseg.errors import CrfsegError
from crfseg.modelfile import read_model, write_model

KIND = "checkpoint"


@dataclass
class Position:
    """The place that training has reached."""

    member: int = 0
    epoch: int = 0
    batch: int = 0
    steps: int = 0
    loss: float = 0.0  # summed over this epoch's batches
    best_f1: float = -1.0


@dataclass
class Checkpoint:
    """A run's state. `fingerprint` names what it was made from; `parts` are sets of tensors."""

    path: Path
    fingerprint: str
    position: Position = field(default_factory=Position)
    parts: dict[str, dict[str, Tensor]] = field(default_factory=dict)

    @staticmethod
    def open(path: Path, fingerprint: str) -> "Checkpoint":
        if not path.exists():
            return Checkpoint(path, fingerprint)
        file = read_model(path)
        if file.kind != KIND or file.header.get("fingerprint") != fingerprint:
            raise CrfsegError(
                f"{path}: left by a run with other data or settings, other pretrained weights or "
                "another crfseg; repeat that run to resume it, or delete the file to start afresh"
            )
        parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, array in file.arrays.items():
            part, _, name = key.partition("/")
            parts[part][name] = torch.from_numpy(array)
        return Checkpoint(path, fingerprint, Position(**file.header["position"]), dict(parts))

    def save(self, **live: Mapping[str, Tensor]) -> None:
        arrays = {
            f"{part}/{name}": tensor.cpu().numpy()
            for part, tensors in (self.parts | live).items()
            for name, tensor in tensors.items()
        }
        header = {"fingerprint": self.fingerprint, "position": asdict(self.position)}
        write_model(self.path, KIND, header, arrays)
