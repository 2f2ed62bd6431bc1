"""Reads a recipe, and finds its faults before any work is done."""

import glob
import json
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_args

import msgspec

from crfseg.bundled import DEFAULT, model_path
from crfseg.corpus.files import read_lines
from crfseg.errors import CrfsegError
from crfseg.recipes.kinds import KINDS, Kind
from crfseg.recipes.runs import Input, Run, Test
from crfseg.recipes.schema import Grid, PlotEntry, RecipeFile, RunEntry, TableEntry
from crfseg.scoring.scores import RATES
from crfseg.support.paths import StrPath

COSTS = {"seconds": "Seconds", "cpu_seconds": "CPU seconds", "megabytes": "MB"}
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Recipe:
    """A checked recipe, with its grids expanded. `inputs` are all the paths that it reads."""

    title: str
    notes: str
    tests: dict[str, Test]
    runs: dict[str, Run]
    tables: list[TableEntry]
    plots: list[PlotEntry]
    inputs: list[Path]

    def select(self, patterns: Collection[str] | None) -> list[Run]:
        """The runs that match, in the order of the patterns; by default, all that are scored."""
        if patterns is None:
            return [run for run in self.runs.values() if run.tests] or list(self.runs.values())
        selected: dict[str, Run] = {}
        for pattern in patterns:
            matches = {name: run for name, run in self.runs.items() if fnmatchcase(name, pattern)}
            if not matches:
                raise CrfsegError(f"no run is named {pattern!r}")
            selected |= matches
        return list(selected.values())


def read_recipe(path: StrPath, data: StrPath | None = None) -> Recipe:
    """Read and check a recipe. `data` replaces the folder in which it looks for relative paths."""
    try:
        text = "\n".join(read_lines(path))
    except CrfsegError:  # a recipe has no option for its encoding, and TOML's own is UTF-8
        text = "\n".join(read_lines(path, "utf-8"))
    with _within(str(path)):
        document = tomllib.loads(text)
        json.dumps(document, allow_nan=False, default=_refuse_date)  # results must be JSON
        file = msgspec.convert(document, RecipeFile)
        reader = _Reader(Path(path).parent, Path(data) if data else Path(path).parent / file.data)
        return reader.read(file)


class _Reader:
    """The state of reading one recipe, which lies in `home` and has its data in `root`."""

    def __init__(self, home: Path, root: Path) -> None:
        self.home, self.root = home, root
        self.inputs: dict[Path, Input] = {}  # shared, so that each file is hashed once
        self.tests: dict[str, Test] = {}
        self.runs: dict[str, Run] = {}

    def read(self, file: RecipeFile) -> Recipe:
        for name, test in file.tests.items():
            with _within(f"test {name}"):
                words = None if test.words is None else self._input(test.words)
                self.tests[name] = Test(name, test.label or name, self._input(test.gold), words)
        for name in file.defaults:
            _check_known("kind in defaults", name, KINDS)
        for number, entry in enumerate(file.runs, 1):
            with _within(f"run {number} ({entry.get('name', 'no name')!r})"):
                if "kind" not in entry:
                    raise CrfsegError(f"it needs a kind: choose from {', '.join(KINDS)}")
                _check_known("kind", str(entry["kind"]), KINDS)
                self._add_grid(file.defaults.get(entry["kind"], {}) | entry)
        tables = file.tables or [TableEntry()]
        recipe = Recipe(
            file.title, file.notes, self.tests, self.runs, tables, file.plots, [*self.inputs]
        )
        for number, table in enumerate(tables, 1):
            with _within(f"table {number}"):
                _check_view(recipe, table.runs, table.tests, table.columns)
        for plot in file.plots:
            with _within(f"plot {plot.name}"):
                _check_plot(recipe, plot)
        return recipe

    def _add_grid(self, entry: dict[str, Any]) -> None:
        kind = resolve_name(KINDS[entry["kind"]])
        hints = kind.hints()
        with _within("grid"):
            grid = msgspec.convert(entry.pop("grid", {}), Grid)
        for name in sorted(entry.keys() - RunEntry.__struct_fields__):
            _check_known("setting", name, hints)
        used = PLACEHOLDER.findall(repr([entry[name] for name in entry if name in hints]))
        for name in grid:
            if name not in hints and name not in used:
                raise CrfsegError(f"grid key {name!r} is no setting, and no setting has {{{name}}}")
        for values in product(*grid.values()):
            point = dict(zip(grid, values, strict=True))
            filled = _fill(entry | {name: point[name] for name in point if name in hints}, point)
            for name in filled.keys() & {"name", "label"}:
                filled[name] = str(filled[name])
            self._add_run(filled, kind, point)

    def _add_run(self, entry: dict[str, Any], kind: type[Kind], point: dict[str, Any]) -> None:
        head = msgspec.convert(entry, RunEntry)
        if head.name in self.runs:
            raise CrfsegError(f"two runs are named {head.name!r}; in a grid, put {{key}} in it")
        hints = kind.hints()
        settings: dict[str, Any] = {}
        for name, value in entry.items():
            if name in kind.names_or_folders and isinstance(value, str):
                settings[name] = self._folder(value) or value
            elif name in hints:
                settings[name] = self._sources(name, value) if _has_path(hints[name]) else value
        for name in head.tests:
            _check_known("test", name, self.tests)
        if head.tests and not kind.segments:
            raise CrfsegError(f"a {head.kind} run makes no segmenter, so it can have no tests")
        for name, figures in head.paper.items():
            _check_known("test in paper", name, head.tests)
            for figure in figures:
                _check_known("rate in paper", figure, RATES)
        run = Run(
            name=head.name,
            label=head.label or head.name,
            kind_name=head.kind,
            kind=kind,
            settings=settings,
            tests=[self.tests[name] for name in head.tests],
            tags=point | head.tags,
            paper=head.paper,
        )
        run.bind(lambda earlier: self.root / f"@{earlier.name}").check()
        self.runs[run.name] = run

    def _sources(self, setting: str, value: object) -> Input | Run | list[Input | Run]:
        if isinstance(value, str):
            return self._source(value)
        if not (isinstance(value, list) and value and all(isinstance(one, str) for one in value)):
            raise CrfsegError(f"{setting} must be a path or a list of paths")
        return [self._source(name) for pattern in value for name in self._expand(pattern)]

    def _expand(self, pattern: str) -> list[str]:
        if pattern.startswith("@"):
            names = [f"@{name}" for name in self.runs if fnmatchcase(name, pattern[1:])]
        else:
            names = sorted(glob.glob(pattern, root_dir=self.root))  # noqa: PTH207
        return names or [pattern]

    def _source(self, name: str) -> Input | Run:
        if not name.startswith("@"):
            return self._input(name)
        _check_known("earlier run", name[1:], self.runs)
        return self.runs[name[1:]]

    def _folder(self, name: str) -> Input | None:
        """The folder of this name, if any: among the data, or else in the working directory."""
        for place in (name, str(Path(name).absolute())):
            with suppress(CrfsegError):
                return self._input(place)
        return None

    def _input(self, name: str) -> Input:
        path = self.root / Path(name).expanduser()
        if name == DEFAULT:
            path = model_path(name)
        elif name.startswith("recipe:"):
            path = self.home / name.removeprefix("recipe:")
        elif match := re.fullmatch(r"package:(\w+)/(.+)", name):
            spec = find_spec(match[1])
            if not spec or not spec.origin:
                raise CrfsegError(f"{name}: the package {match[1]} is not installed")
            path = Path(spec.origin).parent / match[2]
        if not name or not (path.is_file() or path.is_dir()):
            raise CrfsegError(f"no such file: {str(path)!r}; is the data folder right?")
        published = path.name if Path(name).is_absolute() else Path(name).as_posix()
        return self.inputs.setdefault(path, Input(path, published))


def _has_path(hint: object) -> bool:
    return hint is Path or any(map(_has_path, get_args(hint)))


def _fill(value: Any, point: dict[str, Any]) -> Any:
    """Put the grid's values in. A string that is one placeholder takes the value's own type."""
    if isinstance(value, dict):
        return {name: _fill(item, point) for name, item in value.items()}
    if isinstance(value, list):
        return [_fill(item, point) for item in value]
    if not isinstance(value, str):
        return value
    if match := PLACEHOLDER.fullmatch(value):
        return point.get(match[1], value)
    return PLACEHOLDER.sub(lambda match: spell(point.get(match[1], match[0])), value)


def spell(value: object) -> str:
    """A setting's value as it appears in a name or a table."""
    return "+".join(map(spell, value)) if isinstance(value, list | tuple) else str(value)


def _check_view(
    recipe: Recipe, patterns: list[str] | None, tests: list[str] | None, columns: list[str]
) -> list[Run]:
    runs = recipe.select(patterns)
    for name in tests or ():
        _check_known("test", name, recipe.tests)
    known = dict.fromkeys([*RATES, *COSTS, "label", "kind"])
    for run in runs:
        known |= dict.fromkeys([*run.tags, *run.settings, *run.kind.figures])
    for column in columns:
        _check_known("column", column, known)
    return runs


def _check_plot(recipe: Recipe, plot: PlotEntry) -> None:
    columns = [column for column in (plot.x, plot.y, plot.series) if column is not None]
    runs = _check_view(recipe, plot.runs, None if plot.test is None else [plot.test], columns)
    if sum(other.name == plot.name for other in recipe.plots) > 1:
        raise CrfsegError("two plots have this name")
    if plot.test is None and RATES.keys() & columns:
        tests = {test.name for run in runs for test in run.tests}
        if len(tests) != 1:
            raise CrfsegError("say which test its rates are taken from")
        (plot.test,) = tests


def _check_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        choices = f"choose from {', '.join(list(known)[:30])}" if known else "there are none"
        raise CrfsegError(f"unknown {what} {name!r}: {choices}")


def _refuse_date(value: object) -> None:
    raise CrfsegError(f"{value} is a date or time: put it in quotes")


@contextmanager
def _within(place: str) -> Iterator[None]:
    """Say where a fault lies. TOML's and msgspec's errors are both ValueErrors."""
    try:
        yield
    except RecursionError:
        raise CrfsegError(f"{place}: nested too deeply") from None
    except (CrfsegError, ValueError, TypeError, OSError, RuntimeError) as error:
        raise CrfsegError(f"{place}: {error}") from None
