"""What to learn, and the defaults that follow the size of the text."""

from dataclasses import dataclass
from typing import Any

from cluster_tools.chunks import SIZES
from cluster_tools.errors import ClusterError

KINDS = ("pmi", "vectors", "kmeans", "brown")

LIMITS = {
    "clusters": (2, 2000),
    "dimensions": (1, 1000),
    "window": (1, 100),
    "epochs": (1, 1000),
    "min_count": (1, 2**31 - 1),
    "max_chunks": (2, 2**31 - 1),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True)
class Settings:
    """`epochs` and `min_count` follow the size of the text unless they are given."""

    kinds: tuple[str, ...] = KINDS
    sizes: tuple[int, ...] = SIZES
    clusters: int = 100
    dimensions: int = 100
    window: int = 2
    epochs: int | None = None
    min_count: int | None = None
    max_chunks: int = 1_000_000
    seed: int = 0

    def __post_init__(self) -> None:
        for name, known in (("kinds", KINDS), ("sizes", SIZES)):
            given = getattr(self, name)
            if not given or any(item not in known for item in given):
                raise ClusterError(
                    f"{name} must be some of {', '.join(map(str, known))}, not {given!r}"
                )
        for name, (least, most) in LIMITS.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and least <= value <= most):
                raise ClusterError(f"{name} must be from {least} to {most}, not {value!r}")

    def stages(self) -> list[tuple[str, int]]:
        """Each kind and size to make, with those that they need."""
        kinds = {"counts", *self.kinds, *(["vectors"] if "kmeans" in self.kinds else [])}
        sizes = sorted(set(self.sizes))
        return [(kind, size) for kind in ("counts", *KINDS) if kind in kinds for size in sizes]

    def of_stage(self, kind: str, size: int, characters: int) -> dict[str, Any]:
        """Everything that the table depends on, given the length of the text."""
        settings = {
            "min_count": self.min_count or max(2, round((characters / 4e6) ** 0.5)),
            "max_chunks": self.max_chunks,
        }
        if kind in ("vectors", "kmeans"):
            # Single characters are few and frequent, so their vectors settle much sooner.
            enough = 30e6 if size == 1 else 200e6
            settings |= {
                "dimensions": self.dimensions,
                "window": self.window,
                "epochs": self.epochs or min(max(1, round(enough / max(characters, 1))), 5),
                "seed": self.seed,
            }
        if kind in ("kmeans", "brown"):
            settings["clusters"] = self.clusters
        return settings


DEFAULTS = Settings()
