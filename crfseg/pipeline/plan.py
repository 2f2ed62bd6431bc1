"""Where a run's outputs go, and the checks that they destroy nothing."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePath

from crfseg.corpus.files import EncodingErrors, display_name
from crfseg.corpus.table_kinds import checked_inputs, kind_by_suffix
from crfseg.errors import CrfsegError
from crfseg.pipeline.inputs import files_of
from crfseg.pipeline.outputs import OutputFormat
from crfseg.segmenter import Segmenter
from crfseg.support import compression
from crfseg.support.atomic import check_outputs, identity, is_stream
from crfseg.support.paths import Paths, StrPath


def check_output(
    output: StrPath | None,
    inputs: Sequence[StrPath],
    segmenter: Segmenter,
    format: OutputFormat,
    encoding_errors: EncodingErrors,
) -> None:
    """Refuse an `output` that the run also reads.

    A lone input may be replaced, if the output will hold all of its text.
    """
    sources, inputs = [*segmenter.sources, *format.sources], files_of(inputs)
    alters_words = format.filter or format.entities or format.search
    drops_words = alters_words and format.name == "words" and format.column is None
    is_lossy = drops_words or format.unwrap or encoding_errors == "replace"
    check_outputs([output], sources)
    if output is None or is_stream(output):
        _check_no_feedback([*inputs, *sources], output)
        return
    if format.column is None and kind_by_suffix(output):
        _check_no_feedback(inputs, output)  # a table that comes as standard input
    is_input = identity(output) in (identity(path) for path in inputs if path != "-")
    if is_input and (len(inputs) > 1 or is_lossy):
        reason = "one of several inputs" if len(inputs) > 1 else "the input, and lose text"
        raise CrfsegError(f"{output}: the output would replace {reason}")


def plan_outputs(
    inputs: Paths, folder: StrPath, format: OutputFormat, sources: Sequence[StrPath] = ()
) -> dict[Path, Path]:
    """Each input's output, as absolute paths that have been checked. The folders are made.

    An output keeps the input's path below the folder that all the inputs share. None may replace
    an input, another output or one of the `sources`.
    """
    named = checked_inputs(inputs, format.column)
    if not named or "-" in named:
        raise CrfsegError("one output for each input needs files, not standard input")
    paths = [Path(os.path.abspath(path)) for path in named]  # noqa: PTH100 (links keep their names)
    # All the subfolders of a folder of parts are kept, since their names may be its columns.
    roots = [path / "part" for path in paths if path.is_dir()]
    files = list(map(Path, files_of(paths)))
    plan = {
        file: Path(folder).absolute() / _rename(relative, format)
        for file, relative in zip(files, below_shared_folder([*files, *roots]), strict=False)
    }
    taken = {identity(path): f"the input {path}" for path in plan}
    for path, output in plan.items():
        if identity(output) in taken:
            raise CrfsegError(f"the output of {path} would replace {taken[identity(output)]}")
        taken[identity(output)] = f"the output of {path}"
    for output in plan.values():
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CrfsegError(
                f"cannot make the folder {output.parent}: {error.strerror}"
            ) from error
    check_outputs(plan.values(), [*sources, *format.sources])
    return plan


def below_shared_folder(paths: Sequence[PurePath]) -> list[PurePath]:
    """The absolute `paths` made relative. A drive that differs becomes a folder, such as C."""
    for folder in paths[0].parents:
        if all(path.parent.is_relative_to(folder) for path in paths):
            return [path.relative_to(folder) for path in paths]
    return [
        type(path)(path.drive.strip("\\:?").replace(":", ""), *path.parts[1:]) for path in paths
    ]


def _rename(path: PurePath, format: OutputFormat) -> PurePath:
    if format.name == "words" or format.column is not None:
        return path
    packing = path.suffix if path.suffix.lower() in compression.SUFFIXES else ""
    stem = path.name.removesuffix(packing).removesuffix(".txt")
    return path.with_name(f"{stem}.{format.name}{packing}")


def _check_no_feedback(paths: Sequence[StrPath], output: StrPath | None) -> None:
    """With `segment a >> a` the input would never end, and with `> a` it is already gone."""
    for path in paths:
        with suppress(OSError, AttributeError):  # standard streams need not have descriptors
            written = os.stat(sys.stdout.fileno() if output in (None, "-") else output)  # noqa: PTH116
            read = os.stat(sys.stdin.fileno() if path == "-" else path)  # noqa: PTH116
            if stat.S_ISREG(written.st_mode) and os.path.samestat(read, written):
                raise CrfsegError(f"{display_name(path)} is also the output: write to another file")
