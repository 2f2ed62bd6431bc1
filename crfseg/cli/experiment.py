"""crfseg experiment"""

from pathlib import Path
from typing import Any

import click

from crfseg.recipes.experiment import check_recipe, experiment


@click.command("experiment")
@click.argument("recipe")
@click.option("--output", "-o", metavar="DIR", help="Where the results, tables and plots go.")
@click.option("--store", metavar="DIR", help="Where models are kept.  [default: OUTPUT/store]")
@click.option(
    "--data",
    metavar="DIR",
    envvar="CRFSEG_DATA",
    show_envvar=True,
    help="Where the recipe's relative paths start.",
)
@click.option("--only", metavar="PATTERN", multiple=True, help="Build just the matching runs.")
@click.option("--check", is_flag=True, help="Check the recipe and list its runs; build nothing.")
def command(recipe: str, output: str | None, check: bool, **options: Any) -> None:
    """Train and score the runs of a TOML recipe.

    Finished runs are kept, so the same command resumes after a kill.
    """
    if check:
        for run in check_recipe(recipe, options["data"]).select(options["only"] or ["*"]):
            click.echo(f"{run.name}\t{run.kind_name}-{run.key}")
        return
    if output is None:
        raise click.UsageError("Missing option '--output' / '-o'.")
    experiment(recipe, output, on_progress=lambda step: click.echo(step, err=True), **options)
    click.echo(Path(output, "results.md").read_text(encoding="utf-8"), nl=False)
