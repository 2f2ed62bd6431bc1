"""crfseg train"""

from typing import Any

import click

from crfseg.cli.feature_help import FEATURE_HELP
from crfseg.cli.job_options import job_options
from crfseg.support.progress import note
from crfseg.training.iteration import Iteration
from crfseg.training.train import TrainSettings, train


@click.command("train", epilog=FEATURE_HELP)
@job_options(TrainSettings)
def command(**options: Any) -> None:
    """Train a CRF on segmented corpora, or fine-tune one.

    A corpus may be partly labelled, except for CRFsuite's algorithms.
    """
    result = train(**options, on_progress=_report)
    click.echo(f"{options['output']}: trained on {result.characters:,} characters", err=True)
    if result.dev:
        click.echo(f"dev word F {100 * result.dev.f1:.2f}", err=True)


def _report(iteration: Iteration) -> None:
    figures = {"label accuracy": iteration.dev_accuracy, "word F": iteration.dev_f1}
    for name, rate in figures.items():
        if rate is not None:
            loss = f"loss {iteration.loss:.1f}"
            note(f"iteration {iteration.number}: {loss}, dev {name} {100 * rate:.2f}")
