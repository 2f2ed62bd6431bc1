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
from typing import IO

import numpy as np

from cluster_tools.blocks import BLOCK, Work
from cluster_tools.brown_clusters import BrownClusters, brown
from cluster_tools.chunk_statistics import statistics, vocabulary
from cluster_tools.chunks import LINE_END, Chunks, Codes, encode
from cluster_tools.counts import Counts, Rows, count_chunks, count_pairs, row_blocks
from cluster_tools.errors import ClusterError
from cluster_tools.folder import MANIFEST, Representations
from cluster_tools.kmeans_clusters import check_enough, kmeans
from cluster_tools.plan import Step, plan
from cluster_tools.settings import DEFAULTS, OWN_SETTINGS, Settings
from cluster_tools.vectors import Vectors, skip_gram

# Given a stage's name, gives the function that is told what fraction of the stage is done.
Progress = Callable[[str], AbstractContextManager[Callable[[float], object]]]

SCRATCH = "scratch.partial"


def learn(
    lines: Iterable[str] | None,
    path: str | PathLike[str],
    folding: str,
    settings: Settings = DEFAULTS,
    *,
    given: Iterable[Vectors | BrownClusters] = (),
    count: Callable[[int], Counts] | None = None,
    threads: int = 1,
    version: str = "",
    progress: Progress = lambda name: nullcontext(lambda fraction: None),
) -> Representations:
    """Learn from `lines`, to which the folding named `folding` has been applied.

    A table that the folder already holds is kept if its settings, the table that it was made
    from and the caller's `version` are the same; otherwise it is learnt again. The tables in
    `given` are stored instead of being learnt, and need no lines. `count(size)` may supply the
    counts of the same text from elsewhere, such as a cluster of machines.
    """
    with ExitStack() as stack:
        stack.enter_context(_scratch_in(Path(path)))

        def scratch_file() -> IO[bytes]:
            # Not in the scratch folder, which Windows would not remove while one is mapped.
            return stack.enter_context(tempfile.TemporaryFile(dir=path))

        text, characters, checksum = encode([]), 0, 0
        if lines is not None:
            text, characters, checksum = _spool(lines, scratch_file())
        folder = _resume(Representations(Path(path), folding, characters, checksum))
        steps: dict[str | None, Step] = {}
        for step in plan(folder, settings, characters, given):
            if step.source in steps or not step.is_done(folder, version):
                steps[step.name] = step
        folder.unfinished = [step.name for step in steps.values()]
        for size in settings.sizes if characters else ():
            if f"counts-{size}" not in steps:
                _check_vocabulary(folder.vocabulary(size), settings)
        runner = _StageRunner(folder, text, scratch_file, count)
        for step in steps.values():
            folder.unfinished.remove(step.name)  # which the manifest shows once the table is there
            if step.is_done(folder, version):  # its source came out as it was
                continue
            started, cpu_started = time.perf_counter(), time.process_time()
            with progress(step.name) as report:
                table = runner.make(step, Work(threads, report))
                report(1)
            if step.kind == "counts" and step.size in settings.sizes:
                _check_vocabulary(table, settings)
            folder.add(
                step.name,
                table,
                seconds=round(time.perf_counter() - started, 2),
                cpu_seconds=round(time.process_time() - cpu_started, 2),
                **step.record(folder, version),
            )
        folder.write_manifest()
        return folder


@contextmanager
def _scratch_in(folder: Path) -> Iterator[None]:
    """A scratch folder beside the output, since the system's may be small or in memory."""
    is_new = not folder.is_dir()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SCRATCH).mkdir(exist_ok=True)
    try:
        yield
    finally:
        shutil.rmtree(folder / SCRATCH, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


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
    """The maker of each table, from the text and from the tables before it."""

    folder: Representations
    text: Codes
    scratch_file: Callable[[], IO[bytes]]
    count: Callable[[int], Counts] | None
    rows: dict[int, Rows] = field(default_factory=dict)

    def make(self, step: Step, work: Work) -> Chunks:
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
            # Writing through the map would die of SIGBUS on a full disk.
            file = self.scratch_file()
            file.writelines(block.data for block in row_blocks(self.text, chunks, unreported))
            file.flush()
            self.rows[size] = np.asarray(np.memmap(file, np.int32, "r"))
        rows = self.rows[size]
        if step.kind == "pmi":
            return statistics(chunks, self.text, rows, work)
        if step.kind == "brown":
            return brown(chunks, count_pairs(rows, rows, unreported), settings["clusters"], work)
        options = {name: settings[name] for name in OWN_SETTINGS["vectors"]}
        return skip_gram(chunks, rows, work, scratch=self.folder.path / SCRATCH, **options)
