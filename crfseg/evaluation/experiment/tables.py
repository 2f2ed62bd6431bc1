"""An experiment's results as Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from crfseg.evaluation.experiment.recipe import COSTS, Recipe, spell
from crfseg.evaluation.experiment.schema import Table
from crfseg.scoring.scores import RATES, percent

DEFAULT_COLUMNS = ["precision", "recall", "f1", "oov_recall"]


@dataclass(frozen=True)
class Result:
    """All that is known of one run. Rates, the paper's too, are fractions."""

    label: str
    kind: str
    key: str
    finished: bool
    settings: dict[str, Any]
    tags: dict[str, Any]
    figures: dict[str, float]
    scores: dict[str, dict[str, Any]]
    paper: dict[str, dict[str, float]]

    def value(self, column: str, test: str | None = None) -> Any:
        """A column's value, or None if this run has none."""
        if column in RATES:
            return self.scores.get(test or "", {}).get(column)
        values = {"label": self.label, "kind": self.kind} | self.settings | self.tags
        return (values | self.figures).get(column)


def heading(column: str) -> str:
    return (RATES | COSTS).get(column) or column.replace("_", " ").capitalize()


def markdown(recipe: Recipe, results: dict[str, Result]) -> str:
    blocks = [f"# {_escape(recipe.title)}", recipe.notes]
    for table in recipe.tables:
        blocks += [f"## {_escape(table.title)}", table.notes, *_table(recipe, table, results)]
    for plot in recipe.plots:
        title = _escape(plot.title or plot.name)
        blocks += [f"## {title}", plot.notes, f"![{title}]({plot.name}.svg)"]
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table whose first column names the rows, and whose others are figures."""
    cells = [[_escape(cell) for cell in row] for row in (header, *rows)]
    cells.insert(1, ["---", *["---:"] * (len(header) - 1)])
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _table(recipe: Recipe, table: Table, results: dict[str, Result]) -> list[str]:
    runs = recipe.select(table.runs)
    rows = [results[run.name] for run in runs]
    tests = table.tests or list(dict.fromkeys(test.name for run in runs for test in run.tests))
    names = table.columns or (DEFAULT_COLUMNS if tests else list(COSTS))
    columns: list[tuple[str, str | None]] = [
        (name, test)
        for test in tests
        for name in names
        if name in RATES and (recipe.tests[test].words or name in ("precision", "recall", "f1"))
    ]
    columns += [(name, None) for name in names if name not in RATES]
    header = [
        f"{recipe.tests[test].label} {heading(name)}" if test else heading(name)
        for name, test in columns
    ]
    body = [[row.label, *(_cell(row, *column) for column in columns)] for row in rows]
    notes = []
    if any(name in row.paper.get(test or "", {}) for row in rows for name, test in columns):
        notes.append("Figures in parentheses are the paper's.")
    if unfinished := [_escape(row.label) for row in rows if not row.finished]:
        notes.append(f"Not run: {'; '.join(unfinished)}.")
    return [markdown_table(["Run", *header], body), " ".join(notes)]


def _cell(result: Result, column: str, test: str | None) -> str:
    value = result.value(column, test)
    if test:
        theirs = result.paper.get(test, {}).get(column)
        return percent(value) + ("" if theirs is None else f" ({round(100 * theirs, 4)})")
    if value is None:
        return "–"
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
    return spell(value)


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))
