"""The options that describe a segmenter, which `segment` and `evaluate` share."""

from collections.abc import Callable
from typing import Any

import click

from crfseg.errors import CrfsegError
from crfseg.segmenter import Segmenter

# For shell completion. The library checks the paths, and words the errors.
PATH = click.Path(readable=False)

_OPTIONS = (
    click.option("-m", "--model", type=PATH, help="A model file.  [default: the built-in model]"),
    click.option("-u", "--user-dict", type=PATH, help="A dictionary of words that always hold."),
    click.option("--soft-dict", type=PATH, help="A dictionary of words that only add a score."),
    click.option(
        "--dict-encoding", metavar="NAME", help="Of the dictionaries.  [default: detected]"
    ),
    click.option(
        "--forbid", multiple=True, metavar="WORD", help="Never give this word. Repeatable."
    ),
    click.option(
        "--rules/--no-rules", default=True, help="Keep addresses, numbers and so on whole."
    ),
)


def segmenter_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def make_segmenter(dict_encoding: str | None, forbid: tuple[str, ...], **options: Any) -> Segmenter:
    try:
        return Segmenter(**options, forbidden=forbid, encoding=dict_encoding)
    except CrfsegError as error:
        # A UTF-8 dictionary often meets a GBK pipe, so each has an option of its own.
        raise CrfsegError(str(error).replace("--encoding", "--dict-encoding")) from error
