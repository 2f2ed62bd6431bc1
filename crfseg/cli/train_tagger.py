"""crfseg train-tagger"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.training.tagger.train import TaggerSettings, train_tagger


@click.command("train-tagger")
@job_options(TaggerSettings)
def command(**options: Any) -> None:
    """Train a part-of-speech tagger on word/tag text or CoNLL-U."""
    result = train_tagger(**options)
    summary = f"trained on {result.words:,} words with {len(result.tags)} tags"
    click.echo(f"{options['output']}: {summary}", err=True)
    if result.dev_accuracy is not None:
        click.echo(f"dev tag accuracy {100 * result.dev_accuracy:.2f}", err=True)
