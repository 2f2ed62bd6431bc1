"""Runs a recipe: builds and scores what is not yet in the store, and reports all of it."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from crfseg.errors import CrfsegError
from crfseg.recipes.plots import draw
from crfseg.recipes.recipe import Recipe, read_recipe
from crfseg.recipes.results import Result, over_seeds
from crfseg.recipes.runs import Run
from crfseg.recipes.store import Store, save
from crfseg.recipes.tables import markdown
from crfseg.scoring.scores import score
from crfseg.support.atomic import atomic_text, check_outputs
from crfseg.support.extras import require
from crfseg.support.locks import locked_folder
from crfseg.support.paths import StrPath
from crfseg.version import __version__


def experiment(
    recipe: StrPath,
    output: StrPath,
    *,
    store: StrPath | None = None,
    data: StrPath | None = None,
    only: str | Collection[str] = (),
    on_progress: Callable[[str], object] = lambda _: None,
) -> dict[str, Any]:
    """Run a `recipe`, write its results and plots into `output`, and return the results.

    Models are kept in `store`, by default `output/store`, which recipes may share. `only` limits
    the work to the runs that match its patterns, and those they need. `data` takes the place of
    the recipe's data folder, and `on_progress` is told of each step.
    """
    plan = check_recipe(recipe, data)
    runs = _with_needs(plan, plan.select([only] if isinstance(only, str) else only or ["*"]))
    folder = Path(output)
    kept = Store(Path(store) if store else folder / "store")
    reports = ["results.json", "results.md", *(f"{plot.name}.svg" for plot in plan.plots)]
    with locked_folder(folder):
        check_outputs((folder / name for name in reports), [recipe, *plan.inputs])
        for number, run in enumerate(runs, 1):
            try:
                worked = _finish(run, kept, f"[{number}/{len(runs)}]", on_progress)
            except CrfsegError as error:
                raise CrfsegError(f"run {run.name}: {error}") from error
            if worked and run is not runs[-1]:
                _report(plan, kept, folder)
        return _report(plan, kept, folder)


def check_recipe(recipe: StrPath, data: StrPath | None = None) -> Recipe:
    """Read a recipe, and make sure that what comes after the long work cannot fail."""
    plan = read_recipe(recipe, data)
    for test in plan.tests.values():
        score(test.gold.path, test.gold.path, test.words.path if test.words else None)
    if plan.plots:
        require("matplotlib", "plots")
    return plan


def _with_needs(recipe: Recipe, selected: list[Run]) -> list[Run]:
    needed = set(selected)
    for run in reversed(recipe.runs.values()):
        if run in needed:
            needed.update(run.needs())
    return [run for run in recipe.runs.values() if run in needed]


def _finish(run: Run, store: Store, place: str, log: Callable[[str], object]) -> bool:
    """Do what is left of a run, and tell whether there was anything."""
    if _result(run, store).finished:
        return False
    with store.locked(run):  # another recipe may share the store
        if store.figures(run) is None:
            log(f"{place} building {run.name}")
            store.build(run)
        for test in run.tests:
            if store.scores(run, test) is None:
                log(f"{place} scoring {run.name} on {test.name}")
                store.score(run, test)
    return True


def _report(recipe: Recipe, store: Store, folder: Path) -> dict[str, Any]:
    results = {name: _result(run, store) for name, run in recipe.runs.items()}
    document = {
        "title": recipe.title,
        "crfseg": __version__,
        "tests": {
            name: {"gold": test.gold.name, "sha256": test.gold.key}
            for name, test in recipe.tests.items()
        },
        "runs": {name: vars(result) for name, result in results.items()},
        "over_seeds": [
            group.as_dict()
            for group in over_seeds(list(recipe.runs.values()), results)
            if len(group.results) > 1
        ],
    }
    save(folder / "results.json", document)
    with atomic_text(folder / "results.md") as stream:
        stream.write(markdown(recipe, results))
    for plot in recipe.plots:
        groups = over_seeds(recipe.select(plot.runs), results, [plot.x, plot.series])
        draw(plot, groups, folder)
    return document


def _result(run: Run, store: Store) -> Result:
    figures = store.figures(run)
    scores = {test.name: store.scores(run, test) for test in run.tests}
    return Result(
        label=run.label,
        kind=run.kind_name,
        key=run.key,
        finished=figures is not None and all(scores.values()),
        settings=run.written(),
        tags=run.tags,
        figures=figures or {},
        scores={name: rates for name, rates in scores.items() if rates and figures},
        paper={
            test: {name: round(value / 100, 6) for name, value in rates.items()}
            for test, rates in run.paper.items()
        },
    )
