"""The shape of a recipe file."""

from typing import Annotated, Any

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"\A\w[\w.+-]{0,99}\Z")]
Percent = Annotated[float, Meta(ge=0, le=100)]
Grid = dict[str, Annotated[list[Any], Meta(min_length=1)]]


class TestEntry(Struct, forbid_unknown_fields=True):
    """A test of a recipe."""

    gold: str
    words: str | None = None
    label: str | None = None


class RunEntry(Struct):
    """A run of a recipe, once its grid is expanded. Its other keys are its kind's settings."""

    name: Name
    kind: str
    label: str | None = None
    tests: list[str] = []
    tags: dict[str, str | int | float] = {}
    paper: dict[str, dict[str, Percent]] = {}


class TableEntry(Struct, forbid_unknown_fields=True):
    """A table of a recipe."""

    title: str = "Results"
    notes: str = ""
    runs: list[str] | None = None
    tests: list[str] | None = None
    columns: list[str] = []


class PlotEntry(Struct, forbid_unknown_fields=True):
    """A plot of a recipe."""

    name: Name
    title: str = ""
    notes: str = ""
    runs: list[str] | None = None
    x: str = "label"
    y: str = "f1"
    test: str | None = None
    series: str | None = None
    bars: bool = False
    log_y: bool = False
    x_label: str | None = None
    y_label: str | None = None


class RecipeFile(Struct, forbid_unknown_fields=True):
    """A recipe as it is written."""

    runs: Annotated[list[dict[str, Any]], Meta(min_length=1)]
    title: str = "Experiment"
    notes: str = ""
    data: str = "."
    tests: dict[Name, TestEntry] = {}
    defaults: dict[str, dict[str, Any]] = {}
    tables: list[TableEntry] = []
    plots: list[PlotEntry] = []
