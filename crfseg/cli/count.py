"""`crfseg count`."""

from itertools import islice
from typing import Any

import click

from crfseg.cli.options import (
    DOCUMENT_OPTIONS,
    PATH,
    as_paths,
    document_options,
    naming_flags,
    stop_words_option,
)
from crfseg.cli.segmenter_options import make_segmenter, segmenter_options
from crfseg.corpus.delimited import escaped_cells
from crfseg.counting import count
from crfseg.segmenting.stop_words import StopWords, term_filter
from crfseg.support.paths import Paths

_COUNTING = (*DOCUMENT_OPTIONS, "entities", "min_length", "min_count", "numerals")
_AT_LEAST_ONE: dict[str, Any] = {"type": click.IntRange(1), "metavar": "N"}


@click.command(context_settings={"default_map": {"granularity": "coarse"}})
@click.argument("files", nargs=-1, type=PATH, callback=as_paths, metavar="[FILE]...")
@click.option("-n", "--top", **_AT_LEAST_ONE, help="Print only the commonest N.")
@click.option("--documents", is_flag=True, help="Add how many documents have each word.")
@click.option("--entities", is_flag=True, help="Count persons, places and organisations.")
@click.option("--tags", default="", metavar="TAG,...", help="Only these tags, or kinds of entity.")
@click.option("--min-length", **_AT_LEAST_ONE, default=1, help="Drop words of fewer characters.")
@click.option("--min-count", **_AT_LEAST_ONE, default=1, help="Drop words with fewer uses.")
@click.option("--numerals/--no-numerals", default=True, help="Keep numbers, dates and times.")
@stop_words_option
@document_options
@segmenter_options
def command(
    files: Paths | None,
    top: int | None,
    documents: bool,
    tags: str,
    stop_words: StopWords,
    **options: Any,
) -> None:
    """Count the words of files, folders or a table's column.

    A row has a word, a tab and its count, the commonest first. Reads standard input when no FILE
    is given. Output is UTF-8.
    """
    counting = {name: options.pop(name) for name in _COUNTING}
    counting["entities"] |= options["entity_model"] is not None
    with naming_flags({"encoding": "--dict-encoding"}):
        terms = term_filter(stop_words, options["dict_encoding"])
    counts = count(
        files or "-",
        make_segmenter(**options),
        tags=tags.replace(",", " ").split(),
        stop_words=terms,
        **counting,
    )
    words = escaped_cells(islice(counts, top), "\t")
    columns = [counts.values(), counts.documents.values()] if documents else [counts.values()]
    row = "{}" + "\t{}" * len(columns) + "\n"
    click.echo("".join(map(row.format, words, *columns)).encode(errors="replace"), nl=False)
