"""What to learn, and the defaults that follow the size of the text."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_type_hints

from msgspec import Meta, ValidationError, convert

from cluster_tools.chunks import SIZES
from cluster_tools.errors import ClusterError

Kind = Literal["pmi", "vectors", "kmeans", "brown"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# What each kind depends on, beyond the settings of the table that it is learnt from.
OWN_SETTINGS = {
    "pmi": (),
    "vectors": ("dimensions", "window", "epochs", "seed"),
    "kmeans": ("clusters", "seed"),
    "brown": ("clusters",),
}
MAX_DIMENSIONS = 1000
Count = Annotated[int, Meta(ge=1, lt=1 << 31)]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of learning. `epochs` and `min_count` follow the text's size by default."""

    kinds: Annotated[tuple[Kind, ...], Meta(min_length=1, description="What to learn.")] = KINDS
    sizes: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=max(SIZES))], ...],
        Meta(min_length=1, description="The lengths of the chunks, which are runs of characters."),
    ] = SIZES
    clusters: Annotated[int, Meta(ge=2, le=2000, description="Clusters for K-Means and Brown.")] = (
        100
    )
    dimensions: Annotated[
        int, Meta(ge=1, le=MAX_DIMENSIONS, description="The length of a vector.")
    ] = 100
    window: Annotated[int, Meta(ge=1, le=100, description="Chunks of context on each side.")] = 2
    epochs: Annotated[
        Count | None, Meta(description="Skip-gram's passes: by default 1 to 5, by text size.")
    ] = None
    min_count: Annotated[
        Count | None, Meta(description="Drop chunks that are rarer than this.")
    ] = None
    max_chunks: Annotated[Count, Meta(description="The most chunks to keep of each size.")] = (
        1_000_000
    )
    seed: Annotated[
        int, Meta(ge=0, lt=1 << 31, description="The random seed. Vectors repeat only on one core.")
    ] = 0

    def __post_init__(self) -> None:
        for name, hint in get_type_hints(Settings, include_extras=True).items():
            try:
                convert(getattr(self, name), hint)
            except ValidationError as error:
                raise ClusterError(f"{name} cannot be {getattr(self, name)!r}: {error}") from error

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
