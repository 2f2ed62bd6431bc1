"""`crfseg keywords`."""

import json
from collections.abc import Iterable
from itertools import tee
from pathlib import Path
from typing import Any

import click

from crfseg.cli.options import DOCUMENT_OPTIONS, PATH, document_options, naming_flags
from crfseg.cli.segmenter_options import cutting_options, make_segmenter
from crfseg.corpus.delimited import tsv_row
from crfseg.keywords import collection_keywords, extract_keywords, read_documents
from crfseg.segmenting.stop_words import term_filter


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
@click.option("--collection", is_flag=True, help="Weigh down what many of the documents share.")
@click.option(
    "--stop-words",
    type=PATH,
    multiple=True,
    help="A list of words that are no keywords. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each document.")
@document_options
@cutting_options
def command(
    files: tuple[str, ...],
    top: int,
    collection: bool,
    stop_words: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Print the keywords of each FILE, line or cell, best first.

    A row has a keyword and its weight, and before them the document's name if there are several.
    Reads standard input when no FILE is given. Output is UTF-8.
    """
    reading = {name: options.pop(name) for name in DOCUMENT_OPTIONS}
    documents = read_documents(files or "-", **reading)
    is_one = len(files) < 2 and not (reading["by_line"] or reading["column"] is not None)
    is_one &= not any(Path(file).is_dir() for file in files)
    segmenter = make_segmenter(**options)
    with naming_flags({"encoding": "--dict-encoding"}):
        terms = term_filter(list(map(Path, stop_words)), options["dict_encoding"])
    results: Iterable[tuple[str, list[tuple[str, float]]]]
    if collection:
        named, read = tee(documents)
        ranked = collection_keywords((text for _, text in read), top, segmenter, stop_words=terms)
        results = zip([name for name, _ in named], ranked, strict=True)
    else:
        results = (
            (name, extract_keywords(text, top, segmenter, stop_words=terms))
            for name, text in documents
        )
    for name, found in results:
        if as_json:
            keywords = [[keyword, round(weight, 4)] for keyword, weight in found]
            rows = [json.dumps({"document": name, "keywords": keywords}, ensure_ascii=False)]
        else:
            first = [] if is_one else [name]
            rows = [tsv_row([*first, keyword, f"{weight:.4f}"]) for keyword, weight in found]
        click.echo("".join(f"{row}\n" for row in rows).encode(errors="replace"), nl=False)
