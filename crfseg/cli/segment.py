"""`crfseg segment`."""

import os
from pathlib import Path

import click

from crfseg.corpus.outputs import OUTPUT_FORMATS, OutputFormat
from crfseg.errors import CrfsegError
from crfseg.pipeline import segment_each, segment_files
from crfseg.segmenter import Segmenter

# For shell completion. The library checks the paths, and words the errors.
PATH = click.Path(readable=False)


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@click.option("-m", "--model", type=PATH, help="A model file. [default: the bundled model]")
@click.option("-u", "--user-dict", type=PATH, help="A dictionary of words that always hold.")
@click.option("--soft-dict", type=PATH, help="A dictionary of words that only add a score.")
@click.option("--dict-encoding", metavar="NAME", help="Of the dictionaries. [default: detected]")
@click.option("--forbid", multiple=True, metavar="WORD", help="Never give this word. Repeatable.")
@click.option("--no-rules", is_flag=True, help="Let the model decide addresses, numbers and so on.")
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
    model: str | None,
    user_dict: str | None,
    soft_dict: str | None,
    dict_encoding: str | None,
    forbid: tuple[str, ...],
    no_rules: bool,
    output: str | None,
    format: str,
    separator: str,
    confidence: bool,
    encoding: str | None,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Cut text into words, line for line.

    Reads standard input when no FILE is given. Output is UTF-8.
    """
    inputs = files or ("-",)
    output_format = OutputFormat(format, separator, confidence)
    try:
        segmenter = Segmenter(
            model,
            user_dict=user_dict,
            soft_dict=soft_dict,
            forbidden=forbid,
            rules=not no_rules,
            encoding=dict_encoding,
        )
    except CrfsegError as error:
        # A UTF-8 dictionary often meets a GBK pipe, so each has an option of its own.
        raise CrfsegError(str(error).replace("--encoding", "--dict-encoding")) from error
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
