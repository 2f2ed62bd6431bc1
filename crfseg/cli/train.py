from typing import Any

import click

from crfseg.cli.options import corpus_options, feature_options
from crfseg.crf.crfsuite import Iteration
from crfseg.crf.parameters import ALGORITHMS
from crfseg.crf.training import train
from crfseg.progress import note


@click.command("train")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=click.Path())
@click.option("-o", "--output", required=True, type=click.Path(), help="The model to write.")
@click.option("--base", metavar="MODEL", help="Fine-tune this CRF, or `default`, on the corpora.")
@feature_options
@click.option("--algo", type=click.Choice(list(ALGORITHMS)), default="pa", show_default=True)
@click.option("--iterations", type=int, help="Short for -p max_iterations=N.")
@click.option("-p", "--param", multiple=True, metavar="NAME=VALUE", help="A CRFsuite parameter.")
@click.option("--dev", type=click.Path(), help="A held-out corpus, to report and calibrate on.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--max-size", type=float, metavar="MB", help="Prune the model to this size.")
@click.option("--crfsuite-model", type=click.Path(), help="Keep CRFsuite's own model here too.")
@corpus_options
def command(param: tuple[str, ...], iterations: int | None, **options: Any) -> None:
    """Train a CRF on segmented corpora."""
    params = {name: value for name, _, value in (each.partition("=") for each in param)}
    if iterations is not None:
        params["max_iterations"] = str(iterations)
    result = train(**options, params=params, on_iteration=_report)
    click.echo(f"{options['output']}: trained on {result.characters:,} characters", err=True)
    if result.dev:
        click.echo(f"dev word F {100 * result.dev.f1:.2f}", err=True)


def _report(iteration: Iteration) -> None:
    if iteration.dev_accuracy is not None:
        note(
            f"iteration {iteration.number}: loss {iteration.loss:.1f}, "
            f"dev label accuracy {100 * iteration.dev_accuracy:.2f}"
        )
