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
    _show(result.phrases, "left out as phrases, with a count of 0")
    _show(result.unlearnt, "not learnt, so give them to -u")


def _show(words: list[str], fate: str) -> None:
    if words:
        shown = ", ".join(words[:_SHOWN]) + ", ..." * (len(words) > _SHOWN)
        click.echo(f"{len(words):,} {fate}: {shown}", err=True)
