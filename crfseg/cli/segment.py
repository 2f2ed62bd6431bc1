"""`crfseg segment`."""

import os
from pathlib import Path
from typing import Any

import click

from crfseg.cli.options import (
    PATH,
    encoding_errors_option,
    naming_flags,
    stop_words_option,
    unwrap_option,
)
from crfseg.cli.segmenter_options import make_segmenter, segmenter_options
from crfseg.corpus.table_kinds import checked_inputs
from crfseg.errors import CrfsegError
from crfseg.pipeline import segment_each, segment_files
from crfseg.pipeline.outputs import OUTPUT_FORMATS, OutputFormat
from crfseg.segmenting.stop_words import StopWords

# The options that `OutputFormat` takes as they are.
_SWITCHES = ("confidence", "tags", "entities", "search", "terms", "unwrap")
_TEXTS = ("separator", "column", "prefix")


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@segmenter_options
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="A file, or a folder (DIR/) for one output per input. [default: standard output]",
)
@click.option(
    "-f", "--format", type=click.Choice(OUTPUT_FORMATS), default="words", show_default=True
)
@click.option("-s", "--separator", default=" ", help="Between words. [default: a space]")
@click.option("--tags", is_flag=True, help="Give each word's part of speech.")
@click.option("--entities", is_flag=True, help="Give the persons, places and organisations.")
@click.option("--confidence", is_flag=True, help="Give each word's probability in jsonl.")
@click.option("--search", is_flag=True, help="Give the terms for a search index.")
@click.option("--terms", is_flag=True, help="Leave out punctuation and stop words.")
@stop_words_option
@click.option(
    "--column",
    metavar="NAME",
    help="Add the words of this column to a CSV, TSV, JSON Lines or Parquet table.",
)
@click.option("--prefix", metavar="TEXT", help="Before the names of a table's new columns.")
@click.option(
    "--encoding", metavar="NAME", help="Of the text. [default: detected; a pipe is UTF-8]"
)
@encoding_errors_option
@unwrap_option
@click.option("-j", "--jobs", type=click.IntRange(1), default=1, metavar="N", help="Cores to use.")
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster; -o is a folder.")
def command(
    files: tuple[str, ...],
    output: str | None,
    stop_words: StopWords,
    jobs: int,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Cut text into words, line for line.

    Reads standard input when no FILE is given. Output is UTF-8.
    """
    inputs = checked_inputs(files or "-", options["column"])
    reading = {name: options.pop(name) for name in ("encoding", "encoding_errors")}
    options["tags"] |= options["tagger"] is not None
    options["entities"] |= options["entity_model"] is not None
    with naming_flags({"encoding": "--dict-encoding"}):
        format = OutputFormat(
            options.pop("format"),
            **{name: options.pop(name) for name in (*_SWITCHES, *_TEXTS)},
            stop_words=stop_words,
            encoding=options["dict_encoding"],
        )
    if scheduler and output in (None, "-"):
        raise CrfsegError("--scheduler writes one output for each input: name a folder with -o")
    is_folder = output and (scheduler or output.endswith(("/", os.sep)) or Path(output).is_dir())
    segmenter = make_segmenter(**options)
    if output and scheduler:
        from crfseg.integrations.dask import segment_on_cluster

        segment_on_cluster(scheduler, segmenter, inputs, output, format, **reading, jobs=jobs)
    elif output and is_folder:
        segment_each(segmenter, inputs, output, format, **reading, jobs=jobs)
    else:
        segment_files(segmenter, inputs, output, format, **reading, jobs=jobs)
