"""crfseg train"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.support.progress import note
from crfseg.training.crfsuite import Iteration
from crfseg.training.train import TrainSettings, train


@click.command("train")
@job_options(TrainSettings)
def command(**options: Any) -> None:
    """Train a CRF on segmented corpora."""
    result = train(**options, on_progress=_report)
    click.echo(f"{options['output']}: trained on {result.characters:,} characters", err=True)
    if result.dev:
        click.echo(f"dev word F {100 * result.dev.f1:.2f}", err=True)


def _report(iteration: Iteration) -> None:
    if iteration.dev_accuracy is not None:
        note(
            f"iteration {iteration.number}: loss {iteration.loss:.1f}, "
            f"dev label accuracy {100 * iteration.dev_accuracy:.2f}"
        )
