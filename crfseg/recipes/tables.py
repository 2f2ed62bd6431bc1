"""An experiment's results as Markdown."""

import re
from collections.abc import Iterable, Sequence

from crfseg.recipes.recipe import COSTS, Recipe, spell
from crfseg.recipes.results import Group, Result, over_seeds
from crfseg.recipes.schema import TableEntry
from crfseg.scoring.scores import RATES, percent

DEFAULT_COLUMNS = ["precision", "recall", "f1", "oov_recall"]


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


def _table(recipe: Recipe, table: TableEntry, results: dict[str, Result]) -> list[str]:
    runs = recipe.select(table.runs)
    rows = over_seeds(runs, results, table.columns)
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
    if any(len(row.results) > 1 for row in rows):
        header.append("Seeds")
        for cells, row in zip(body, rows, strict=True):
            cells.append(str(sum(result.finished for result in row.results.values())))
        notes.append("Over several seeds, a figure is the mean ± the sample standard deviation.")
    if any(row.paper(*column) is not None for row in rows for column in columns):
        notes.append("Figures in parentheses are the paper's.")
    if unfinished := [_escape(run.label) for run in runs if not results[run.name].finished]:
        notes.append(f"Not run: {'; '.join(unfinished)}.")
    return [markdown_table(["Run", *header], body), " ".join(notes)]


def _cell(row: Group, column: str, test: str | None) -> str:
    value, deviation = row.value(column, test), row.deviation(column, test)
    cell = percent(value) if test else _figure(value)
    if test and deviation is not None:
        cell += f" ± {percent(deviation)}"
    elif deviation:
        cell += f" ± {_figure(float(f'{deviation:.2g}'))}"
    theirs = row.paper(column, test)
    return cell if theirs is None else f"{cell} ({round(100 * theirs, 4)})"


def _figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
    return "–" if value is None else spell(value)


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))
