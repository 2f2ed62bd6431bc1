"""crfseg score"""

import json

import click

from crfseg.evaluation.scores import Score, score

words_option = click.option(
    "--words",
    "-w",
    metavar="WORDLIST",
    help="The training vocabulary, or the training corpus itself. Adds the OOV figures.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
encoding_option = click.option("--encoding", help="The files' encoding.  [default: detected]")


def warn(result: Score, about: str) -> None:
    if warning := result.warning():
        click.echo(f"Warning: {about}: {warning}", err=True)


def show(result: Score, as_json: bool) -> None:
    click.echo(json.dumps(result.as_dict()) if as_json else result)


@click.command("score")
@click.argument("gold")
@click.argument("system")
@words_option
@json_option
@encoding_option
def command(gold: str, system: str, words: str | None, as_json: bool, encoding: str | None) -> None:
    """Score a segmented file against a gold standard.

    Either file may be - for standard input.
    """
    result = score(gold, system, words, encoding=encoding)
    warn(result, system)
    show(result, as_json)
