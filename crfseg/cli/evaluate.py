"""crfseg evaluate"""

from typing import Any

import click

from crfseg.cli.options import corpus_options, errors_options, json_option, words_option
from crfseg.cli.reports import show, warn
from crfseg.cli.segmenter_options import make_segmenter, segmenter_options
from crfseg.errors import CrfsegError
from crfseg.evaluation import errors
from crfseg.evaluation.evaluate import evaluate


@click.command("evaluate")
@click.argument("gold")
@segmenter_options
@click.option("--entities", is_flag=True, help="The gold marks entities: score those, by type.")
@words_option
@errors_options
@json_option
@corpus_options
def command(gold: str, as_json: bool, list_errors: bool, top: int, **options: Any) -> None:
    """Segment a gold standard's text with a model, and score the result."""
    reading = {name: options.pop(name) for name in ("words", "encoding", "corpus_format")}
    entities = options.pop("entities") or options["entity_model"] is not None
    if entities and list_errors:
        raise CrfsegError("--list-errors is for words, and not for entities")
    segmenter = make_segmenter(**options)
    if list_errors:
        report = errors.list_errors(gold, segmenter, top=top, **reading)
        warn(report.score, gold)
        show(report, as_json)
    else:
        result = evaluate(gold, segmenter, entities=entities, **reading)
        warn(result, gold)
        show(result, as_json)
