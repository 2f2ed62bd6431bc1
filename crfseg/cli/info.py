import json
from typing import Any

import click

from crfseg.models import describe_model


@click.command("info")
@click.argument("model", required=False, type=click.Path())
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(model: str | None, as_json: bool) -> None:
    """Describe a model, or the default one."""
    description = describe_model(model)
    if as_json:
        click.echo(json.dumps(description))
        return
    width = max(map(len, description))
    for name, value in description.items():
        if value is not None:
            click.echo(f"{name:<{width}}  {_spell(value)}")


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_spell(each)}" for name, each in value.items())
    if isinstance(value, list):
        return " ".join(map(_spell, value))
    return str(value)
