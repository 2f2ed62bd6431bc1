"""`crfseg segment`."""

import os
from pathlib import Path
from typing import Any

import click

from crfseg.cli.segmenter_options import PATH, make_segmenter, segmenter_options
from crfseg.errors import CrfsegError
from crfseg.pipeline import segment_each, segment_files
from crfseg.pipeline.outputs import OUTPUT_FORMATS, OutputFormat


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
@click.option("--confidence", is_flag=True, help="Give each word's probability in jsonl.")
@click.option(
    "--encoding", metavar="NAME", help="Of the text. [default: detected; a pipe is UTF-8]"
)
@click.option("-j", "--jobs", type=click.IntRange(1), default=1, metavar="N", help="Cores to use.")
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster; -o is a folder.")
def command(
    files: tuple[str, ...],
    output: str | None,
    format: str,
    separator: str,
    confidence: bool,
    encoding: str | None,
    jobs: int,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Cut text into words, line for line.

    Reads standard input when no FILE is given. Output is UTF-8.
    """
    inputs = files or ("-",)
    output_format = OutputFormat(format, separator, confidence)
    segmenter = make_segmenter(**options)
    if scheduler:
        if output is None or output == "-":
            raise CrfsegError("--scheduler writes one output for each input: name a folder with -o")
        from crfseg.integrations.dask import segment_on_cluster

        segment_on_cluster(
            scheduler, segmenter, inputs, output, output_format, encoding=encoding, jobs=jobs
        )
    elif output and (output.endswith(("/", os.sep)) or Path(output).is_dir()):
        segment_each(segmenter, inputs, output, output_format, encoding=encoding, jobs=jobs)
    else:
        segment_files(segmenter, inputs, output, output_format, encoding=encoding, jobs=jobs)
