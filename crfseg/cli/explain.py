"""`crfseg explain`."""

from typing import Any

import click

from crfseg.cli.options import json_option
from crfseg.cli.reports import show
from crfseg.cli.segmenter_options import cutting_options, make_segmenter
from crfseg.errors import CrfsegError


@click.command("explain")
@click.argument("text")
@cutting_options
@click.option("--top", metavar="N", default=2, show_default=True, help="N-grams to show each way.")
@json_option
def command(text: str, top: int, as_json: bool, **options: Any) -> None:
    """Show why a text is cut as it is.

    For each gap between two characters: the decision, the model's log-odds of a cut, what decided,
    and the n-grams that pushed most either way.
    """
    try:
        text.encode()
    except UnicodeEncodeError as error:  # how Python passes on bytes that it could not decode
        raise CrfsegError("TEXT is not in the locale's encoding") from error
    show(make_segmenter(**options).explain(text, top), as_json)
