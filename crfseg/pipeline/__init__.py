"""Segmenting files and pipes, line for line and in flat memory.

Whitespace is always a boundary, so a whole block of lines is decided in one call and written in
another. Neither holds the GIL, which lets plain threads use several cores.
"""

import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from crfseg.corpus import compression
from crfseg.corpus.atomic import atomic_bytes, check_outputs, check_writable, is_stream
from crfseg.corpus.files import display_name, read_blocks, readable_paths
from crfseg.errors import CrfsegError
from crfseg.models import ModelSource
from crfseg.pipeline.outputs import OutputFormat
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.paths import Paths, StrPath
from crfseg.support.progress import progress

__all__ = ["OutputFormat", "plan_outputs", "segment_each", "segment_files"]

WORDS = OutputFormat()

OnRead = Callable[[int], object]
# Whole lines, and the number of the first of them.
Block = tuple[str, int]


def segment_files(
    segmenter: ModelSource,
    inputs: Paths,
    output: StrPath | None = None,
    format: OutputFormat = WORDS,
    *,
    encoding: str | None = None,
    jobs: int = 1,
) -> None:
    """Segment the `inputs`, one after another, into one `output` of some `format`.

    "-" is a standard stream. `segmenter` may also be a model's path or name. The inputs' `encoding`
    is detected unless it is given, and `jobs` is the number of cores to use.
    """
    segmenter, paths = as_segmenter(segmenter), readable_paths(inputs)
    # Its own input may be replaced, since the output holds all of that text.
    check_outputs([output], segmenter.sources)
    if is_stream(output):
        _check_no_feedback(paths, output)
    with _progress(paths, printing=is_stream(output)) as on_read:
        _segment(segmenter, paths, output, format, encoding, jobs, on_read)


def segment_each(
    segmenter: ModelSource,
    inputs: Paths,
    folder: StrPath,
    format: OutputFormat = WORDS,
    *,
    encoding: str | None = None,
    jobs: int = 1,
) -> list[Path]:
    """Segment each input into a file of its own in `folder`, and return those files."""
    segmenter, plan = as_segmenter(segmenter), plan_outputs(inputs, folder, format)
    check_outputs(plan.values(), segmenter.sources)
    with _progress(list(plan), printing=False) as on_read:
        for path, output in plan.items():
            _segment(segmenter, [path], output, format, encoding, jobs, on_read)
    return list(plan.values())


def plan_outputs(inputs: Paths, folder: StrPath, format: OutputFormat) -> dict[Path, Path]:
    """Each input's output, as absolute paths that have been checked. The folders are made.

    An output keeps the input's path below the folder that all the inputs share.
    """
    named = readable_paths(inputs)
    if not named or "-" in named:
        raise CrfsegError("one output for each input needs files, not standard input")
    paths = [Path(os.path.abspath(path)) for path in named]  # noqa: PTH100 (links keep their names)
    root = os.path.commonpath([path.parent for path in paths])
    plan = {
        path: Path(folder).absolute() / _rename(path.relative_to(root), format) for path in paths
    }
    taken = {path.resolve(): f"the input {path}" for path in plan}
    for path, output in plan.items():
        if output.resolve() in taken:
            raise CrfsegError(f"the output of {path} would replace {taken[output.resolve()]}")
        taken[output.resolve()] = f"the output of {path}"
    for output in plan.values():
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CrfsegError(
                f"cannot make the folder {output.parent}: {error.strerror}"
            ) from error
        check_writable(output)
    return plan


def _rename(path: Path, format: OutputFormat) -> Path:
    if format.name == "words":
        return path
    packing = path.suffix if path.suffix.lower() in compression.SUFFIXES else ""
    stem = path.name.removesuffix(packing).removesuffix(".txt")
    return path.with_name(f"{stem}.{format.name}{packing}")


def _check_no_feedback(paths: Sequence[StrPath], output: StrPath | None) -> None:
    """With `segment a >> a` the input would never end, and with `> a` it is already gone."""
    with suppress(OSError):  # standard streams need not have descriptors
        written = os.stat(sys.stdout.fileno() if output in (None, "-") else output)  # noqa: PTH116
        for path in paths:
            read = os.stat(sys.stdin.fileno() if path == "-" else path)  # noqa: PTH116
            if stat.S_ISREG(written.st_mode) and os.path.samestat(read, written):
                raise CrfsegError(
                    f"{display_name(path)} is also the output: name it as `output` to replace it"
                )


@contextmanager
def _progress(paths: Sequence[StrPath], printing: bool) -> Iterator[OnRead | None]:
    # A bar would garble typed input or printed output, and costs start-up time if unseen.
    typed = "-" in paths and sys.stdin.isatty()
    if not sys.stderr.isatty() or typed or (printing and sys.stdout.isatty()):
        yield None
        return
    sizes = [Path(path).stat().st_size for path in paths if path != "-" and Path(path).is_file()]
    total = sum(sizes) if len(sizes) == len(paths) else None
    bar: Any
    with progress(desc="segmenting", total=total, unit="B") as bar:
        yield bar.update


def _segment(
    segmenter: Segmenter,
    paths: Sequence[StrPath],
    output: StrPath | None,
    format: OutputFormat,
    encoding: str | None,
    jobs: int,
    on_read: OnRead | None,
) -> None:
    if jobs < 1:
        raise CrfsegError(f"jobs must be at least 1, not {jobs}")

    def blocks() -> Iterator[Block]:
        line_number = 1
        for path in paths:
            for text in read_blocks(path, encoding, on_read):
                yield text, line_number
                if format.name == "conllu":
                    line_number += text.count("\n")

    def render(block: Block) -> bytes:
        text, first_line = block
        if not format.confidence:
            return format.render(text, segmenter.cuts(text), first_line)
        cuts, probabilities = segmenter.confident_cuts(text)
        confidences = np.zeros(len(text), np.float32)
        confidences[cuts[:-1]] = probabilities
        return format.render(text, cuts, first_line, confidences)

    with atomic_bytes(output) as stream:
        awaited = is_stream(output)

        def write(data: bytes) -> None:
            stream.write(data)
            if awaited:
                stream.flush()

        _in_order(blocks(), render, write, jobs)


def _in_order(
    blocks: Iterable[Block],
    render: Callable[[Block], bytes],
    write: Callable[[bytes], None],
    jobs: int,
) -> None:
    """Render on `jobs` threads. One more writes, so that no answer waits for the next input."""
    if jobs == 1:
        for block in blocks:
            write(render(block))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    def write_after(previous: Future[None] | None, rendered: Future[bytes]) -> None:
        if previous:
            previous.result()  # after a failure, nothing more is written
        write(rendered.result())

    writes: deque[Future[None]] = deque()
    with ThreadPoolExecutor(jobs) as renderers, ThreadPoolExecutor(1) as writer:
        for block in blocks:
            previous = writes[-1] if writes else None
            writes.append(writer.submit(write_after, previous, renderers.submit(render, block)))
            while writes and (writes[0].done() or len(writes) > 2 * jobs):
                writes.popleft().result()
        for written in writes:
            written.result()
