"""crfseg compare"""

from typing import Any

import click

from crfseg.cli.options import corpus_options, json_option, words_option
from crfseg.cli.reports import show, warn
from crfseg.evaluation.comparison import compare
from crfseg.evaluation.page import MAX_SENTENCES, write_page
from crfseg.support.atomic import check_outputs


@click.command("compare")
@click.argument("gold")
@click.option(
    "--model",
    "-m",
    "models",
    metavar="MODEL",
    multiple=True,
    help="A model file, or 'default' for the built-in model.",
)
@click.option(
    "--system",
    "-s",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="The gold's text as another tool segmented it.",
)
@click.option("--rerank", is_flag=True, help="Run each model that has a reranker with it too.")
@words_option
@click.option(
    "--output",
    "-o",
    metavar="PAGE",
    default="comparison.html",
    show_default=True,
    help="The HTML page to write.",
)
@click.option(
    "--sentences",
    type=click.IntRange(0),
    default=MAX_SENTENCES,
    show_default=True,
    help="How many differing sentences the page shows.",
)
@click.option(
    "--resamples",
    type=click.IntRange(1, 1_000_000),
    default=1000,
    show_default=True,
    help="Bootstrap samples for the intervals and the test.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="The random seed.")
@json_option
@corpus_options
def command(output: str, sentences: int, as_json: bool, **options: Any) -> None:
    """Compare models and other tools' outputs: a table here, and a full report as a web page.

    With a single model or file, the page shows its errors.
    """
    # write_page checks too, but only after the long work.
    read = [options["gold"], *options["models"], *options["outputs"], *(options["words"] or ())]
    check_outputs([output], read)
    result = compare(**options)
    for system in result.systems:
        warn(system.score, system.name)
    write_page(result, output, sentences)
    if output != "-":
        show(result, as_json)
        click.echo(f"The full report is in {output}", err=True)
