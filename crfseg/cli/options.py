"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from crfseg.corpus.formats import FORMATS

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


feature_options = _together(
    click.option("--features", metavar="SET", help="Named sets, joined by +.  [default: baseline]"),
    click.option("--templates", type=click.Path(), help="A template file, ours or CRF++'s."),
    click.option("-r", "--representations", type=click.Path(), help="A folder from `learn`."),
    click.option("--lexicon", type=click.Path(), help="A word list, to take features from."),
)
corpus_options = _together(
    click.option("--encoding", help="The corpus's encoding.  [default: detected]"),
    click.option(
        "--corpus-format",
        type=click.Choice(list(FORMATS)),
        help="The corpus's format.  [default: detected]",
    ),
)
