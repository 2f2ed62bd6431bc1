"""crfseg info"""

import json
import shutil
import textwrap
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from crfseg.cli.options import json_option
from crfseg.models import describe_model
from crfseg.support.terminal import printable

Facts = dict[str, Any]


@click.command("info")
@click.argument("path", required=False, type=click.Path())
@click.option("--members", default=10, show_default=True, help="Members to show of each cluster.")
@json_option
def command(path: str | None, members: int, as_json: bool) -> None:
    """Describe a model, the default one, or a folder from `learn`."""
    if path not in (None, "default") and Path(str(path)).is_dir():
        from crfseg.features.description import describe_representations

        facts, lines = describe_representations(str(path), members), _folder_lines
    else:
        facts, lines = describe_model(path), _model_lines
    for line in [json.dumps(facts)] if as_json else lines(facts):
        # A file from elsewhere must not get to steer the terminal.
        click.echo(printable(line))


def _model_lines(facts: Facts) -> Iterator[str]:
    """The model's own facts, and then a section for each model that it was made from."""
    sections = deque([("", facts)])
    while sections:
        heading, record = sections.popleft()
        sources = {name: value for name, value in record.items() if _is_model(value)}
        yield from ["", heading] if heading else []
        own = record | {role: source.get("file") for role, source in sources.items()}
        yield from _fact_lines(own, "  " if heading else "")
        owner = record.get("file") or Path(facts["path"]).name
        sections += [(f"The {role} of {owner}", source) for role, source in sources.items()]


def _is_model(value: Any) -> bool:
    return isinstance(value, dict) and bool(value.keys() & {"crfseg", "digest", "file"})


def _folder_lines(facts: Facts) -> Iterator[str]:
    tables = facts["tables"]
    summaries = {
        name: f"{table['chunks']:,} chunks; {_spell(table['settings'])}".rstrip("; ")
        for name, table in tables.items()
    }
    yield from _fact_lines(facts | {"tables": None} | summaries)
    for name, table in tables.items():
        clusters = [each for each in table.get("clusters", []) if each["members"]]
        yield from ["", f"{name}: each cluster, its size and its commonest chunks"] * bool(clusters)
        width = max((len(each["name"]) for each in clusters), default=0)
        for each in clusters:
            yield f"  {each['name']:<{width}}  {each['chunks']:>7,}  {' '.join(each['members'])}"


def _fact_lines(facts: Facts, indent: str = "") -> Iterator[str]:
    shown = {name: value for name, value in facts.items() if value not in (None, [], {})}
    width = max(map(len, shown), default=0)
    for name, value in shown.items():
        label = f"{indent}{name:<{width}}  "
        if isinstance(value, dict) and any(isinstance(it, list | dict) for it in value.values()):
            yield label.rstrip()
            yield from _fact_lines(value, f"{indent}  ")
        elif isinstance(value, list | dict):
            yield from textwrap.wrap(
                _spell(value),
                shutil.get_terminal_size((100, 24)).columns,
                initial_indent=label,
                subsequent_indent=" " * len(label),
                break_long_words=False,
                break_on_hyphens=False,
            )
        else:
            yield label + (f"{value:,}" if type(value) is int and name != "seed" else str(value))


def _spell(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_spell(each)}" for name, each in value.items())
    if isinstance(value, list):
        return " ".join(map(_spell, value))
    return str(value)
