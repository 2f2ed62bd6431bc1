"""Learning representations from files of unlabelled text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated, Any

import cluster_tools
from cluster_tools import BrownClusters, Counts, Vectors, read_paths, read_word2vec
from cluster_tools.folder import folder_files
from crfseg.corpus.files import (
    EncodingErrors,
    Texts,
    display_name,
    read_blocks,
    read_lines,
    read_texts,
    readable_paths,
)
from crfseg.errors import CrfsegError
from crfseg.features.folder import RepresentationsError, RepresentationsFolder
from crfseg.jobs import JobSettings, job
from crfseg.jobs.options import Count, Encoding, StrayBytes, about
from crfseg.support.atomic import DISK_FULL
from crfseg.support.extras import require
from crfseg.support.machine import usable_cores
from crfseg.support.paths import Paths, StrPath, files_in
from crfseg.support.progress import progress
from crfseg.text.folding import Folding
from crfseg.version import __version__


@dataclass(frozen=True)
class LearnSettings(JobSettings, cluster_tools.Settings):
    """The options of `learn`."""

    raw: Annotated[Texts, about("Unlabelled text. Files may be compressed.", "inputs")]
    output: Annotated[StrPath, about("The folder to fill.", "folder", "-o --output", "DIR")]
    _: KW_ONLY
    word2vec: Annotated[Paths, about("Use these vectors, in the text format.", "inputs")] = ()
    brown_paths: Annotated[Paths, about("Use these Brown clusters.", "inputs")] = ()
    export: Annotated[bool, about("Also write word2vec and paths files.")] = False
    jobs: Annotated[Count | None, about("Cores to use, if not all.", flags="-j --jobs")] = None
    encoding: Encoding = None
    encoding_errors: StrayBytes = "strict"
    count: Annotated[
        Callable[[int], Counts] | None,
        about("Supplies the counts of one size of chunk, for example from a cluster.", "python"),
    ] = None

    def check(self) -> None:
        if not (self.raw or self.word2vec or self.brown_paths):
            raise CrfsegError("give some raw text to learn from")

    def outputs(self) -> list[StrPath | None]:
        return [*folder_files(Path(self.output), exports=self.export)]


@job(LearnSettings)
def learn(settings: LearnSettings) -> RepresentationsFolder:
    """Learn vectors, clusters and PMI from unlabelled text, for training's `representations`.

    After an interruption, the same call resumes.
    """
    raw, word2vec = read_texts(settings.raw, settings.encoding), readable_paths(settings.word2vec)
    brown_paths, folding = readable_paths(settings.brown_paths), Folding.default()
    if raw and {"vectors", "kmeans"} & set(settings.kinds):
        require("gensim", "learn")
    if (raw or word2vec) and "kmeans" in settings.kinds:
        require("sklearn", "learn")
    try:
        given: list[Vectors | BrownClusters] = []
        for read, paths in ((read_word2vec, word2vec), (read_paths, brown_paths)):
            for path in paths:
                # word2vec cuts a long token short inside a character. No such token is kept.
                decoded = read_lines(path, settings.encoding, "replace")
                lines = progress(decoded, desc="reading", unit="line")
                given += read(lines, display_name(path), folding.fold)
        decoding = settings.encoding, settings.encoding_errors
        cluster_tools.learn(
            folded_lines(settings.raw, folding, *decoding) if raw else None,
            settings.output,
            folding.name,
            settings,
            given=given,
            count=settings.count,
            threads=settings.jobs or usable_cores(),
            version=__version__,
            progress=_stage_bar,
        )
        folder = RepresentationsFolder.open(settings.output)
        if settings.export:
            folder.export()
    except cluster_tools.ClusterError as error:
        raise RepresentationsError(str(error)) from error
    except ModuleNotFoundError as error:  # for a table that was not asked for, but is outdated
        require(str(error.name), "learn")
        raise
    except OSError as error:
        if error.errno in DISK_FULL:
            raise CrfsegError(f"cannot write into {settings.output}: {error.strerror}") from error
        raise
    return folder


def folded_lines(
    raw: Texts, folding: Folding, encoding: str | None, errors: EncodingErrors
) -> Iterator[str]:
    """The lines as a model sees them. Whitespace goes, so segmented text serves as raw text."""
    paths = files_in(raw)
    lines = _lines_of(paths, encoding, errors) if paths else read_texts(raw)[0].lines
    return (folding.fold("".join(line.split())) for line in lines)


def _lines_of(paths: list[StrPath], encoding: str | None, errors: EncodingErrors) -> Iterator[str]:
    stored = sum(Path(path).stat().st_size for path in paths if path != "-")
    bar: Any
    with progress(desc="reading", total=stored or None, unit="B") as bar:
        for path in paths:
            for block in read_blocks(path, encoding, bar.update, errors):
                yield from block.split("\n")


@contextmanager
def _stage_bar(name: str) -> Iterator[Callable[[float], object]]:
    bar: Any
    with progress(desc=name, total=100, unit="%") as bar:
        yield lambda fraction: bar.update(int(100 * fraction) - bar.n)
