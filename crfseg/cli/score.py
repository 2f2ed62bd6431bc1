"""crfseg score"""

from typing import Any

import click

from crfseg.cli.options import corpus_options, errors_options, json_option, words_option
from crfseg.cli.reports import show, warn
from crfseg.scoring.scores import score


@click.command("score")
@click.argument("gold")
@click.argument("system")
@words_option
@errors_options
@json_option
@corpus_options
def command(
    gold: str, system: str, as_json: bool, list_errors: bool, top: int, **options: Any
) -> None:
    """Score a segmented file against a gold standard.

    Either file may be - for standard input.
    """
    if list_errors:
        from crfseg.evaluation import errors  # which loads the segmenter

        report = errors.list_errors(gold, system, top=top, **options)
        warn(report.score, system)
        show(report, as_json)
    else:
        result = score(gold, system, **options)
        warn(result, system)
        show(result, as_json)
