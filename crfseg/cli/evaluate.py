"""crfseg evaluate"""

from typing import Any

import click

from crfseg.cli.score import encoding_option, json_option, show, words_option
from crfseg.cli.segmenter_options import make_segmenter, segmenter_options
from crfseg.evaluation.models import evaluate


@click.command("evaluate")
@click.argument("gold")
@segmenter_options
@words_option
@json_option
@encoding_option
def command(
    gold: str, words: str | None, as_json: bool, encoding: str | None, **options: Any
) -> None:
    """Segment a gold standard's text with a model, and score the result."""
    show(evaluate(gold, make_segmenter(**options), words, encoding=encoding), as_json)
