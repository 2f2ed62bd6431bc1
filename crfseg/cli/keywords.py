"""`crfseg keywords`."""

import json
from pathlib import Path
from typing import Any

import click

from crfseg.cli.options import (
    PATH,
    encoding_errors_option,
    encoding_option,
    naming_flags,
    unwrap_option,
)
from crfseg.cli.segmenter_options import cutting_options, make_segmenter
from crfseg.corpus.delimited import tsv_row
from crfseg.corpus.files import EncodingErrors
from crfseg.keywords import extract_keywords, read_documents
from crfseg.segmenting.stop_words import term_filter
from crfseg.text import wrapping


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option(
    "-n",
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    metavar="N",
    help="Keywords for each document.",
)
@click.option("--by-line", is_flag=True, help="Each line is a document.")
@click.option(
    "--stop-words",
    type=PATH,
    multiple=True,
    help="A list of words that are no keywords. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each document.")
@encoding_option
@encoding_errors_option
@unwrap_option
@cutting_options
def command(
    files: tuple[str, ...],
    top: int,
    by_line: bool,
    stop_words: tuple[str, ...],
    as_json: bool,
    encoding: str | None,
    encoding_errors: EncodingErrors,
    unwrap: bool,
    **options: Any,
) -> None:
    """Print the keywords of each FILE, best first.

    A row has a keyword and its weight, and before them the document's name if there are several.
    Reads standard input when no FILE is given. Output is UTF-8.
    """
    if unwrap and by_line:
        raise click.UsageError("--unwrap joins lines, so it cannot be used with --by-line")
    segmenter = make_segmenter(**options)
    with naming_flags({"encoding": "--dict-encoding"}):
        terms = term_filter(list(map(Path, stop_words)), options["dict_encoding"])
    for name, text in read_documents(files or "-", by_line, encoding, encoding_errors):
        found = extract_keywords(
            wrapping.unwrap(text) if unwrap else text, top, segmenter, stop_words=terms
        )
        if as_json:
            keywords = [[keyword, round(weight, 4)] for keyword, weight in found]
            rows = [json.dumps({"document": name, "keywords": keywords}, ensure_ascii=False)]
        else:
            first = [name] if by_line or len(files) > 1 else []
            rows = [tsv_row([*first, keyword, f"{weight:.4f}"]) for keyword, weight in found]
        click.echo("".join(f"{row}\n" for row in rows).encode(errors="replace"), nl=False)
