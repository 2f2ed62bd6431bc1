"""crfseg adapt"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.training.adaptation.adapt import AdaptSettings, adapt

_SHOWN = 10


@click.command("adapt")
@job_options(AdaptSettings)
def command(**options: Any) -> None:
    """Find the new words of unlabelled text, and write a model that knows them.

    To correct the model, edit the list of words and run again with --words LIST. RAW may then be
    left out.
    """
    result = adapt(**options)
    listed = f", listed in {result.word_list}" if result.word_list else ""
    source = f" from {result.characters:,} Chinese characters" if result.characters else ""
    count = f"{len(result.words):,} new word{'s' * (len(result.words) != 1)}"
    click.echo(f"{options['output']}: {count}{source}{listed}", err=True)
    if result.unlearnt:
        shown = ", ".join(result.unlearnt[:_SHOWN]) + ", ..." * (len(result.unlearnt) > _SHOWN)
        click.echo(f"{len(result.unlearnt):,} not learnt, so give them to -u: {shown}", err=True)
