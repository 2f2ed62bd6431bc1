"""Options that several commands share."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from crfseg.bundled import DEFAULT
from crfseg.corpus import FormatName
from crfseg.corpus.files import EncodingErrors
from crfseg.errors import CrfsegError

Command = TypeVar("Command", bound=Callable[..., Any])

# For shell completion. The library checks the paths, and words the errors.
PATH = click.Path(readable=False)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def as_paths(context: click.Context, parameter: click.Parameter, names: tuple[str, ...]) -> Any:
    """A repeated option's files for the library, which could take a list of strings for words."""
    paths = [name if name == "-" else Path(name) for name in names]
    return "-" if names == ("-",) else paths or None


def _stop_word_lists(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> Any:
    return [name if name == DEFAULT else Path(name) for name in names] or None


stop_words_option = click.option(
    "--stop-words",
    type=PATH,
    multiple=True,
    callback=_stop_word_lists,
    help="Drop the words of this list, and not the built-in one, named default. Repeatable.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
encoding_option = click.option("--encoding", help="The files' encoding.  [default: detected]")
unwrap_option = click.option(
    "--unwrap", is_flag=True, help="First rejoin the lines that a PDF or a mail program broke."
)
encoding_errors_option = click.option(
    "--encoding-errors",
    type=click.Choice(get_args(EncodingErrors)),
    default="strict",
    show_default=True,
    help="replace reads past stray bytes, and reports how many there were.",
)
DOCUMENT_OPTIONS = ("column", "by_line", "unwrap", "encoding", "encoding_errors")
document_options = together(
    click.option(
        "--column", metavar="NAME", help="Each cell of this column of a table is a document."
    ),
    click.option("--by-line", is_flag=True, help="Each line is a document, and not each file."),
    unwrap_option,
    encoding_option,
    encoding_errors_option,
)
corpus_options = together(
    encoding_option,
    click.option(
        "--corpus-format",
        type=click.Choice(get_args(FormatName)),
        help="The gold's format.  [default: detected]",
    ),
)
errors_options = together(
    click.option("--list-errors", is_flag=True, help="Also list the commonest errors, by type."),
    click.option(
        "--top", metavar="N", default=10, show_default=True, help="Errors to list of each type."
    ),
)
words_option = click.option(
    "--words",
    "-w",
    metavar="WORDLIST",
    multiple=True,
    type=PATH,
    callback=as_paths,
    help="The training vocabulary, or the training corpus itself. Adds the OOV figures.",
)


@contextmanager
def naming_flags(flags: Mapping[str, str]) -> Iterator[None]:
    """Where an error names one of the library's options, show the flag that stands for it."""
    try:
        yield
    except CrfsegError as error:
        message = re.sub(r"`(\w+)`", lambda name: flags.get(name[1], name[0]), str(error))
        raise CrfsegError(message) from error
