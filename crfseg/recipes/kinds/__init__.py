"""The kinds of run that a recipe can ask for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, dataclass
from pathlib import Path
from typing import Any, ClassVar, Self, get_type_hints

import msgspec

from crfseg.errors import CrfsegError
from crfseg.jobs import JobSettings
from crfseg.jobs.options import options_of
from crfseg.segmenter import Segmenter

# Imported on use, since some need extras.
KINDS = {
    "crf": "crfseg.recipes.kinds.crf:Crf",
    "model": "crfseg.recipes.kinds.files:Existing",
    "head": "crfseg.recipes.kinds.files:Head",
    "teach": "crfseg.recipes.kinds.crf:Teach",
    "adapt": "crfseg.recipes.kinds.crf:Adapt",
    "tagger": "crfseg.recipes.kinds.tagger:TaggerKind",
    "learn": "crfseg.recipes.kinds.learn:Learn",
    "learn-stage": "crfseg.recipes.kinds.learn:LearnStage",
    "neural": "crfseg.recipes.kinds.neural:Neural",
    "ensemble": "crfseg.recipes.kinds.neural:Ensemble",
    "oracle": "crfseg.recipes.kinds.neural:Oracle",
}


class Kind(ABC):
    """A kind of run: a frozen dataclass whose annotated fields are its settings."""

    figures: ClassVar[tuple[str, ...]] = ()  # the names of the figures that `build` returns
    segments: ClassVar[bool] = True  # whether the output can be scored
    names_or_folders: ClassVar[tuple[str, ...]] = ()  # the settings that are hashed if on disk

    @classmethod
    def hints(cls) -> dict[str, Any]:
        """The type of each setting."""
        shared = get_type_hints(Kind)
        return {name: hint for name, hint in get_type_hints(cls).items() if name not in shared}

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        return msgspec.convert(settings, cls, dec_hook=lambda _, path: Path(path))

    def check(self) -> None:  # noqa: B027
        """Refuse bad settings. This comes before all work, so no run's output exists yet."""

    @abstractmethod
    def build(self, output: Path) -> Mapping[str, float] | None:
        """Write a file or a folder. The parent of `output` is private and survives a kill."""

    def segment(self, output: Path, gold: list[list[str]]) -> Iterable[list[str]]:
        """This run's words for the text of each gold sentence."""
        return Segmenter(output).cut_batch(map("".join, gold))


@dataclass(frozen=True)
class JobKind(Kind):
    """A run that is one call of a job, and takes that job's options."""

    options: dict[str, Any]

    settings: ClassVar[type[JobSettings]]
    job: ClassVar[Callable[..., Any]]

    @classmethod
    def hints(cls) -> dict[str, Any]:
        return {
            option.name: option.hint if option.role == "value" else Path
            for option in options_of(cls.settings)
            if option.role in ("value", "input", "inputs", "model")
        }

    @classmethod
    def of(cls, settings: dict[str, Any]) -> Self:
        required = {it.name for it in options_of(cls.settings) if it.default is MISSING}
        # As on the command line, raw text may be left out: the job says if it needs some.
        if missing := required - {*settings, "output", "raw"}:
            raise CrfsegError(f"it needs `{min(missing)}`")
        return cls(dict.fromkeys(required & {"raw"}) | settings)

    def check(self) -> None:
        self.settings(**self.options | {"output": "output"})

    def build(self, output: Path) -> Mapping[str, float] | None:
        type(self).job(output=output, **self.options)
        return None
