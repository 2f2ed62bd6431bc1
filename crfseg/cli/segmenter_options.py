"""The options that describe a segmenter, which `segment` and `evaluate` share."""

from typing import Any

import click

from crfseg.cli.options import naming_flags, together
from crfseg.segmenter import Segmenter

# For shell completion. The library checks the paths, and words the errors.
PATH = click.Path(readable=False)

segmenter_options = together(
    click.option("-m", "--model", type=PATH, help="A model file.  [default: the built-in model]"),
    click.option(
        "-u",
        "--user-dict",
        type=PATH,
        multiple=True,
        help="A dictionary of words that always hold.",
    ),
    click.option(
        "--soft-dict", type=PATH, multiple=True, help="A dictionary of words that only add a score."
    ),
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


def make_segmenter(dict_encoding: str | None, forbid: tuple[str, ...], **options: Any) -> Segmenter:
    # A UTF-8 dictionary often meets a GBK pipe, so each has an option of its own.
    with naming_flags({"encoding": "--dict-encoding"}):
        return Segmenter(**options, forbidden=forbid, encoding=dict_encoding)
