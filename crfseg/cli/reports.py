"""Printing scores."""

import json

import click

from crfseg.scoring.scores import Score


def warn(result: Score, about: str) -> None:
    if warning := result.warning():
        click.echo(f"Warning: {about}: {warning}", err=True)


def show(result: Score, as_json: bool) -> None:
    click.echo(json.dumps(result.as_dict()) if as_json else result)
