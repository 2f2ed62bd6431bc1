"""Printing scores."""

import json
from typing import TYPE_CHECKING

import click

from crfseg.scoring.scores import Score
from crfseg.support.atomic import atomic_text

if TYPE_CHECKING:
    from crfseg.evaluation.comparison import Comparison
    from crfseg.evaluation.errors import ErrorReport
    from crfseg.segmenting.explanation import Explanation


def warn(result: Score, about: str) -> None:
    if warning := result.warning():
        click.echo(f"Warning: {about}: {warning}", err=True)


def show(result: "Score | ErrorReport | Comparison | Explanation", as_json: bool) -> None:
    """In UTF-8, like the words of `segment`: the locale's encoding may lack a character."""
    with atomic_text("-") as output:
        print(json.dumps(result.as_dict(), ensure_ascii=False) if as_json else result, file=output)
