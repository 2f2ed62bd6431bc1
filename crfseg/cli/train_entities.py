"""crfseg train-entities"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.support.terminal import printable
from crfseg.training.entities.train import EntitySettings, train_entities


@click.command("train-entities")
@job_options(EntitySettings)
def command(**options: Any) -> None:
    """Train an entity model on labelled columns or JSON Lines."""
    result = train_entities(**options)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in result.entities.items())
    summary = f"trained on {result.sentences:,} sentences with {printable(counts)}"
    click.echo(f"{options['output']}: {summary}", err=True)
