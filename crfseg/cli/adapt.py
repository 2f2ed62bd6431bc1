from typing import Any

import click

from crfseg.adaptation.adapting import LIST_SUFFIX, adapt

_SHOWN = 10


@click.command("adapt")
@click.argument("raw", nargs=-1, type=click.Path())
@click.option("-m", "--model", type=click.Path(), help="The CRF to start from.  [default: bundled]")
@click.option("-o", "--output", required=True, type=click.Path(), help="The model to write.")
@click.option(
    "--list",
    "word_list",
    type=click.Path(),
    help=f"Where to list the new words.  [default: OUTPUT{LIST_SUFFIX}]",
)
@click.option("--words", type=click.Path(), help="Teach these words, and look for none.")
@click.option("--encoding", help="Of the text and the words.  [default: detected]")
def command(**options: Any) -> None:
    """Find the new words of unlabelled text, and write a model that knows them.

    To correct the model, edit the list of words and run again with --words LIST.
    """
    result = adapt(**options)
    listed = f", listed in {result.word_list}" if result.word_list else ""
    source = f" from {result.characters:,} Chinese characters" if result.characters else ""
    count = f"{len(result.words):,} new word{'s' * (len(result.words) != 1)}"
    click.echo(f"{options['output']}: {count}{source}{listed}", err=True)
    if result.unlearnt:
        shown = ", ".join(result.unlearnt[:_SHOWN]) + ", ..." * (len(result.unlearnt) > _SHOWN)
        click.echo(f"{len(result.unlearnt):,} not learnt, so give them to -u: {shown}", err=True)
