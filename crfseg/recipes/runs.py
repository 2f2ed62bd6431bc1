"""A recipe's runs and tests, and the keys under which their outcomes are stored."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from crfseg.recipes.kinds import Kind
from crfseg.support.locks import LOCK
from crfseg.version import __version__


@dataclass(eq=False)
class Input:
    """A file or folder that a recipe reads. `name` is fit to publish: it is never absolute."""

    path: Path
    name: str
    _hashed_at: list[tuple[int, ...]] = field(default_factory=list, repr=False)

    @cached_property
    def key(self) -> str:
        self._hashed_at = self.stamp()
        return content_key(self.path)

    def has_changed(self) -> bool:
        """Whether the content has changed since `key` was taken."""
        key = self.key
        return self.stamp() != self._hashed_at and content_key(self.path) != key

    def stamp(self) -> list[tuple[int, ...]]:
        """A value that changes with every write, even one that is undone, and costs no reading."""
        statuses = (file.stat() for file in _files(self.path))
        return [(each.st_ino, each.st_size, each.st_mtime_ns) for each in statuses]


@dataclass(eq=False)
class Test:
    """A gold standard, with the vocabulary for its OOV figures."""

    name: str
    label: str
    gold: Input
    words: Input | None

    @cached_property
    def key(self) -> str:
        return key_of([self.gold.key, self.words and self.words.key])

    def inputs(self) -> list[Input]:
        return [self.gold, *filter(None, [self.words])]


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
        """A hash of the settings, the inputs' contents and the release, but of no name."""
        return key_of([__version__, self.kind_name, self._with_sources(lambda source: source.key)])

    @cached_property
    def group(self) -> str:
        """A key shared by runs that differ only in their seeds, or in those of runs they need."""
        settings = self._with_sources(lambda s: s.group if isinstance(s, Run) else str(s.path))
        return key_of([self.kind_name, settings | {"seed": None}, self.tags | {"seed": None}])

    def needs(self) -> list["Run"]:
        return [source for source in self._sources() if isinstance(source, Run)]

    def inputs(self) -> list[Input]:
        return [source for source in self._sources() if isinstance(source, Input)]

    def written(self) -> dict[str, Any]:
        """The settings as a recipe would give them."""
        return self._with_sources(lambda s: f"@{s.name}" if isinstance(s, Run) else s.name)

    def bind(self, output_of: Callable[["Run"], Path]) -> Kind:
        """The settings as an instance of their kind."""
        settings = self._with_sources(lambda s: output_of(s) if isinstance(s, Run) else s.path)
        return self.kind.of(settings)

    def _sources(self) -> list[object]:
        lists = (value if isinstance(value, list) else [value] for value in self.settings.values())
        return [item for items in lists for item in items]

    def _with_sources(self, show: Callable[["Input | Run"], object]) -> dict[str, Any]:
        def replace(value: object) -> object:
            if isinstance(value, list):
                return list(map(replace, value))
            return show(value) if isinstance(value, Input | Run) else value

        return {name: replace(value) for name, value in self.settings.items()}


def key_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def content_key(path: Path) -> str:
    """A hash of a file, or of the names and contents of a folder's files."""
    if path.is_file():
        return _digest(path)
    return key_of({file.relative_to(path).as_posix(): _digest(file) for file in _files(path)})


def _files(path: Path) -> list[Path]:
    return sorted(file for file in [path, *path.rglob("*")] if file.is_file() and file.name != LOCK)


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
