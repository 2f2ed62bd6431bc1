"""From lines of text to a folder of representations, one resumable stage at a time."""

import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from cluster_tools.blocks import BLOCK, Work, usable_cores
from cluster_tools.brown import BrownClusters, brown
from cluster_tools.chunks import LINE_END, Chunks, Codes, encode
from cluster_tools.counts import Counts, Rows, chunk_rows, count_chunks, count_pairs
from cluster_tools.errors import ClusterError
from cluster_tools.folder import MANIFEST, Representations
from cluster_tools.kmeans import check_enough, kmeans
from cluster_tools.settings import DEFAULTS, KINDS, Settings
from cluster_tools.statistics import statistics, vocabulary
from cluster_tools.vectors import Vectors, skip_gram

# Given a stage's name, gives the function that is told what fraction of the stage is done.
Progress = Callable[[str], AbstractContextManager[Callable[[float], object]]]

SCRATCH = "scratch.partial"


@dataclass(frozen=True)
class _Step:
    kind: str
    size: int
    settings: dict[str, Any]
    given: Chunks | None = None

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.size}"


def learn(
    lines: Iterable[str] | None,
    path: str | PathLike[str],
    folding: str,
    settings: Settings = DEFAULTS,
    *,
    given: Iterable[Vectors | BrownClusters] = (),
    count: Callable[[int], Counts] | None = None,
    threads: int | None = None,
    progress: Progress = lambda name: nullcontext(lambda fraction: None),
) -> Representations:
    """Learn from `lines`, to which the folding named `folding` has been applied.

    A table that the folder already holds, made with the same settings, is kept. The tables in
    `given` are stored instead of being learnt, and need no lines. `count(size)` may supply the
    counts of the same text from elsewhere, such as a cluster of machines.
    """
    with ExitStack() as stack:
        scratch = stack.enter_context(_scratch_in(Path(path)))

        def scratch_file() -> IO[bytes]:
            return stack.enter_context(tempfile.TemporaryFile(dir=scratch))

        text, characters, checksum = encode([]), 0, 0
        if lines is not None:
            text, characters, checksum = _spool(lines, scratch_file())
        folder = _resume(Representations(Path(path), folding, characters, checksum))
        steps = [
            step
            for step in _plan(settings, characters, given)
            if not folder.is_intact(step.name) or folder.stages[step.name].settings != step.settings
        ]
        folder.unfinished = [step.name for step in steps]
        for size in settings.sizes if characters else ():
            if f"counts-{size}" not in folder.unfinished:
                _check_vocabulary(folder.vocabulary(size), settings)
        runner = _StageRunner(folder, text, scratch_file, count)
        for step in steps:
            started, cpu_started = time.perf_counter(), time.process_time()
            with progress(step.name) as report:
                work = Work(threads or usable_cores(), report)
                table = runner.make(step, work)
                work.report(1)
            if step.kind == "counts":
                _check_vocabulary(table, settings)
            seconds = time.perf_counter() - started, time.process_time() - cpu_started
            folder.add(step.name, table, step.settings, *seconds)
        folder.write_manifest()
        return folder


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """Beside the output, since the system's temporary folder may be small or in memory."""
    is_new = not folder.is_dir()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SCRATCH).mkdir(exist_ok=True)
    try:
        yield folder / SCRATCH
    finally:
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _plan(
    settings: Settings, characters: int, given: Iterable[Vectors | BrownClusters]
) -> list[_Step]:
    """The steps, each after its inputs."""
    steps = {
        (kind, size): _Step(kind, size, settings.of_stage(kind, size, characters))
        for kind, size in (settings.stages() if characters else [])
    }
    for table in given:
        kind, size = "vectors" if isinstance(table, Vectors) else "brown", table.size
        if (kind, size) in steps and steps[kind, size].given is not None:
            raise ClusterError(f"two files hold {kind} for {size}-character chunks")
        origin = {"given_crc32": table.checksum()}
        steps[kind, size] = _Step(kind, size, origin, table)
        if kind == "vectors" and "kmeans" in settings.kinds and size in settings.sizes:
            check_enough(table, settings.clusters)
            wanted = origin | {"clusters": settings.clusters, "seed": settings.seed}
            steps["kmeans", size] = _Step("kmeans", size, wanted)
    if not steps:
        raise ClusterError("there is no text to learn from")
    return sorted(steps.values(), key=lambda step: (("counts", *KINDS).index(step.kind), step.size))


def _spool(lines: Iterable[str], file: IO[bytes]) -> tuple[Codes, int, int]:
    """The text mapped from disk, its length without line ends, and its checksum."""
    characters = checksum = 0
    for batch in _batches(lines):
        codes = encode(batch)
        file.write(codes.data)
        characters += int(np.count_nonzero(codes != LINE_END))
        checksum = zlib.crc32(codes.data, checksum)
    if not characters:
        raise ClusterError("the raw text is empty")
    file.flush()
    return np.asarray(np.memmap(file, "<u4", "r")), characters, checksum


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    length = 0
    for line in filter(None, lines):
        batch.append(line)
        length += len(line)
        if length >= BLOCK:
            yield batch
            batch, length = [], 0
    yield batch


def _resume(new: Representations) -> Representations:
    if not (new.path / MANIFEST).exists():
        return new
    old = Representations.open_unfinished(new.path)
    same_text = (old.characters, old.text_crc32) == (new.characters, new.text_crc32)
    if old.folding == new.folding and (same_text or not new.characters):
        return old
    if all(name.startswith("counts") for name in old.stages):  # a run that learnt nothing
        return new
    other = "other text" if old.folding == new.folding else "text with another folding"
    raise ClusterError(f"{new.path} was learnt from {other}: choose another folder, or delete it")


def _check_vocabulary(chunks: Chunks, settings: Settings) -> None:
    if {"kmeans", "brown"} & set(settings.kinds):
        check_enough(chunks, settings.clusters)
    if len(chunks) < 2:
        raise ClusterError(
            f"too little text: {len(chunks)} {chunks.size}-character chunks are frequent enough"
        )


@dataclass
class _StageRunner:
    """Makes each table from the text and from the tables before it."""

    folder: Representations
    text: Codes
    scratch_file: Callable[[], IO[bytes]]
    count: Callable[[int], Counts] | None
    rows: dict[int, Rows] = field(default_factory=dict)

    def make(self, step: _Step, work: Work) -> Chunks:
        size, settings = step.size, step.settings
        if step.given is not None:
            return step.given
        if step.kind == "counts":
            counts = self.count(size) if self.count else count_chunks(self.text, size, work)
            return vocabulary(counts, **settings)
        if step.kind == "kmeans":
            vectors = self.folder.vectors(size)
            return kmeans(vectors, settings["clusters"], work, seed=settings["seed"])
        chunks = self.folder.vocabulary(size)
        unreported = Work(work.threads)
        if size not in self.rows:
            on_disk = np.memmap(self.scratch_file(), np.int32, "w+", shape=len(self.text))
            self.rows[size] = chunk_rows(self.text, chunks, unreported, np.asarray(on_disk))
        rows = self.rows[size]
        if step.kind == "pmi":
            return statistics(chunks, self.text, rows, work)
        if step.kind == "brown":
            return brown(chunks, count_pairs(rows, rows, unreported), settings["clusters"], work)
        options = {name: settings[name] for name in ("dimensions", "window", "epochs", "seed")}
        return skip_gram(chunks, rows, work, scratch=self.folder.path / SCRATCH, **options)
