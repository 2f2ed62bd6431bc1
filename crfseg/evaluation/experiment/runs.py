"""A recipe's runs and tests, and the keys under which their outcomes are stored."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from crfseg.evaluation.kinds import Kind


@dataclass(eq=False)
class Input:
    """A file or folder that a recipe reads. `name` is fit to publish: it is never absolute."""

    path: Path
    name: str

    @cached_property
    def key(self) -> str:
        if not self.path.is_dir():
            return _digest(self.path)
        files = sorted(filter(Path.is_file, self.path.rglob("*")))
        return key_of({file.relative_to(self.path).as_posix(): _digest(file) for file in files})


@dataclass(eq=False)
class Test:
    name: str
    label: str
    gold: Input
    words: Input | None

    @cached_property
    def key(self) -> str:
        return key_of([self.gold.key, self.words and self.words.key])


@dataclass(eq=False)
class Run:
    """One thing to build. In `settings`, each path is an `Input` or an earlier `Run`."""

    name: str
    label: str
    kind_name: str
    kind: type[Kind]
    settings: dict[str, Any] = field(repr=False)
    tests: list[Test]
    tags: dict[str, Any]
    paper: dict[str, dict[str, float]]

    @cached_property
    def key(self) -> str:
        """Changes with the settings and the contents of the inputs, but not with any name."""
        return key_of([self.kind_name, self._with_sources(lambda source: source.key)])

    def needs(self) -> Iterator["Run"]:
        for value in self.settings.values():
            sources = value if isinstance(value, list) else [value]
            yield from (source for source in sources if isinstance(source, Run))

    def written(self) -> dict[str, Any]:
        """The settings as a recipe would give them."""
        return self._with_sources(lambda s: f"@{s.name}" if isinstance(s, Run) else s.name)

    def bind(self, output_of: Callable[["Run"], Path]) -> Kind:
        """The settings as an instance of their kind."""
        settings = self._with_sources(lambda s: output_of(s) if isinstance(s, Run) else s.path)
        return self.kind.of(settings)

    def _with_sources(self, show: Callable[["Input | Run"], object]) -> dict[str, Any]:
        def replace(value: object) -> object:
            if isinstance(value, list):
                return list(map(replace, value))
            return show(value) if isinstance(value, Input | Run) else value

        return {name: replace(value) for name, value in self.settings.items()}


def key_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
