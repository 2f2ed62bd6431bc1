"""crfseg evaluate"""

import click

from crfseg.cli.score import encoding_option, json_option, show, words_option
from crfseg.evaluation.models import evaluate
from crfseg.segmenter import Segmenter


@click.command("evaluate")
@click.argument("gold")
@click.option("--model", "-m", metavar="MODEL", help="A model file.  [default: the built-in model]")
@click.option("--user-dict", "-u", metavar="DICT", help="Words to keep whole, one a line.")
@click.option("--rules/--no-rules", default=True, help="Keep URLs, numbers and the like whole.")
@words_option
@json_option
@encoding_option
def command(
    gold: str,
    model: str | None,
    user_dict: str | None,
    rules: bool,
    words: str | None,
    as_json: bool,
    encoding: str | None,
) -> None:
    """Segment a gold standard's text with a model, and score the result."""
    segmenter = Segmenter(model, user_dict=user_dict, rules=rules)
    show(evaluate(gold, segmenter, words, encoding=encoding), as_json)
