"""Segmenting files and pipes, line for line and in flat memory.

Whitespace is always a boundary, so a whole block of lines is decided in one call and written in
another. Neither holds the GIL, which lets plain threads use several cores.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from crfseg.corpus.files import EncodingErrors
from crfseg.corpus.reading import ReadOptions
from crfseg.corpus.table_kinds import checked_inputs, is_parquet
from crfseg.errors import CrfsegError
from crfseg.models import ModelSource
from crfseg.pipeline.inputs import progress_through
from crfseg.pipeline.outputs import OutputFormat
from crfseg.pipeline.plan import check_output, plan_outputs
from crfseg.reranking.documents import windows
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.atomic import atomic_bytes, is_stream
from crfseg.support.parallel import Task, in_order
from crfseg.support.paths import Paths, StrPath

__all__ = ["OutputFormat", "plan_outputs", "segment_each", "segment_files"]

WORDS = OutputFormat()


def segment_files(
    segmenter: ModelSource,
    inputs: Paths,
    output: StrPath | None = None,
    format: OutputFormat = WORDS,
    *,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
    jobs: int = 1,
) -> None:
    """Segment the `inputs`, one after another, into one `output` of some `format`.

    "-" is a standard stream. `segmenter` may also be a model's path or name. The inputs' `encoding`
    is detected unless it is given. With `encoding_errors` "replace", bytes that are not valid in
    it become U+FFFD, and a `UnicodeWarning` says how often. `jobs` is the number of cores to use.
    """
    segmenter, paths = as_segmenter(segmenter), checked_inputs(inputs, format.column)
    check_output(output, paths, segmenter, format, encoding_errors)
    reading = ReadOptions(encoding, encoding_errors)
    format = _for_tables(format, paths, reading)
    with progress_through(paths, printing=is_stream(output)) as on_read:
        _segment(segmenter, paths, output, format, reading._replace(on_read=on_read), jobs)


def segment_each(
    segmenter: ModelSource,
    inputs: Paths,
    folder: StrPath,
    format: OutputFormat = WORDS,
    *,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
    jobs: int = 1,
) -> list[Path]:
    """As `segment_files`, but into a file for each input, in `folder`. Returns those files."""
    segmenter = as_segmenter(segmenter)
    plan = plan_outputs(inputs, folder, format, segmenter.sources)
    reading = ReadOptions(encoding, encoding_errors)
    format = _for_tables(format, list(plan), reading)
    with progress_through(list(plan), printing=False) as on_read:
        for path, output in plan.items():
            _segment(segmenter, [path], output, format, reading._replace(on_read=on_read), jobs)
    return list(plan.values())


def _for_tables(
    format: OutputFormat, paths: Sequence[StrPath], reading: ReadOptions
) -> OutputFormat:
    if format.column is None:
        return format  # plain text does not wait for the tables' readers to be imported
    from crfseg.pipeline.tables import with_shared_prefix

    return with_shared_prefix(format, paths, reading)


def _segment(
    segmenter: Segmenter,
    paths: Sequence[StrPath],
    output: StrPath | None,
    format: OutputFormat,
    reading: ReadOptions,
    jobs: int,
) -> None:
    if jobs < 1:
        raise CrfsegError(f"jobs must be at least 1, not {jobs}")
    if segmenter.decider.settings.patterns:
        jobs = 1  # `re` holds the GIL, and only on the main thread does Ctrl-C stop it
    if any(map(is_parquet, paths)):
        from crfseg.pipeline.parquet import segment_parquet

        segment_parquet(segmenter, paths, output, format, jobs, reading.on_read)
        return
    if format.column is None:
        tasks = _line_tasks(segmenter, paths, format, reading)
    else:
        from crfseg.pipeline.tables import table_tasks

        tasks = table_tasks(segmenter, paths, output, format, reading)
    with atomic_bytes(output) as stream:
        awaited = is_stream(output)

        def write(data: bytes) -> None:
            stream.write(data)
            if awaited:
                stream.flush()

        in_order(tasks, write, jobs)


def _line_tasks(
    segmenter: Segmenter, paths: Sequence[StrPath], format: OutputFormat, reading: ReadOptions
) -> Iterator[Task[bytes]]:
    line_number = 1
    for path in paths:
        blocks = (reading.unwrapped_blocks if format.unwrap else reading.blocks)(path)
        is_typed = path == "-" and sys.stdin.isatty()  # then each line is answered at once
        for text in windows(blocks) if segmenter.rerank and not is_typed else blocks:
            yield partial(format.segment, segmenter, text, line_number)
            if format.name == "conllu":
                line_number += text.count("\n")
