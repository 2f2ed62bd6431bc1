"""The options that describe a segmenter, which several commands share."""

from pathlib import Path
from typing import Any, get_args

import click

from crfseg.cli.options import PATH, naming_flags, together
from crfseg.segmenter import Segmenter
from crfseg.segmenting.settings import Granularity

cutting_options = together(
    click.option("-m", "--model", type=PATH, help="A model file.  [default: the built-in model]"),
    click.option("--rerank", is_flag=True, help="Add a second stage: slower, and more accurate."),
    click.option(
        "-u",
        "--user-dict",
        type=PATH,
        multiple=True,
        help="A dictionary of words that hold where their context allows. Repeatable.",
    ),
    click.option("--strict", is_flag=True, help="Make those words hold wherever they occur."),
    click.option(
        "--pattern",
        "patterns",
        multiple=True,
        metavar="REGEX",
        help="Keep the matches of this regular expression whole. Repeatable.",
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
        "--corrections",
        type=click.Path(path_type=Path),
        multiple=True,
        metavar="FILE",
        help="Phrases, one a line, spaced as they should be cut. Repeatable.",
    ),
    click.option(
        "--rules/--no-rules", default=True, help="Keep addresses, numbers and so on whole."
    ),
    click.option(
        "--granularity",
        type=click.Choice(get_args(Granularity)),
        default="fine",
        show_default=True,
        help="coarse joins words into compounds, such as names; jieba, into jieba's words.",
    ),
)
segmenter_options = together(
    cutting_options,
    click.option(
        "--tagger",
        type=PATH,
        metavar="MODEL",
        help="A part-of-speech tagger.  [default: the built-in tagger]",
    ),
    click.option(
        "--entity-model",
        type=PATH,
        metavar="MODEL",
        help="A model from train-entities.  [default: the built-in one]",
    ),
)


def make_segmenter(dict_encoding: str | None, forbid: tuple[str, ...], **options: Any) -> Segmenter:
    # A UTF-8 dictionary often meets a GBK pipe, so each has an option of its own.
    with naming_flags({"encoding": "--dict-encoding"}):
        return Segmenter(**options, forbidden=forbid, encoding=dict_encoding)
