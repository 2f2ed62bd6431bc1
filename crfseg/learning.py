"""Learning representations from files of unlabelled text."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cluster_tools
from cluster_tools import (
    BrownClusters,
    Counts,
    Representations,
    Settings,
    Vectors,
    read_paths,
    read_word2vec,
)
from crfseg.corpus.files import StrPath, display_name, read_blocks, read_lines, readable_paths
from crfseg.extras import require
from crfseg.features.representations import crfseg_errors
from crfseg.progress import progress
from crfseg.text.folding import Folding

Paths = StrPath | Iterable[StrPath]


def learn(
    raw: Paths,
    output: StrPath,
    *,
    word2vec: Paths = (),
    brown_paths: Paths = (),
    export: bool = False,
    encoding: str | None = None,
    threads: int | None = None,
    count: Callable[[int], Counts] | None = None,
    **settings: Any,
) -> Representations:
    """Learn from the files `raw` into the folder `output`, or finish doing so.

    Vectors and Brown clusters that `word2vec` and `brown_paths` files hold are used as they are.
    `export` also writes such files. `settings` are those of `cluster_tools.Settings`.
    `count(size)` may supply the chunk counts of `raw`, for example from a cluster.
    """
    raw, word2vec, brown_paths = map(readable_paths, (raw, word2vec, brown_paths))
    folding = Folding.default()
    with crfseg_errors():
        wanted = Settings(**settings)
        if raw and {"vectors", "kmeans"} & set(wanted.kinds):
            require("gensim", "learn")
        if (raw or word2vec) and "kmeans" in wanted.kinds:
            require("sklearn", "learn")
        given: list[Vectors | BrownClusters] = []
        for read, paths in ((read_word2vec, word2vec), (read_paths, brown_paths)):
            for path in paths:
                lines = progress(read_lines(path, encoding), desc="reading", unit="line")
                given += read(lines, display_name(path), folding.fold)
        folder = cluster_tools.learn(
            folded_lines(raw, folding, encoding) if raw else None,
            output,
            folding.name,
            wanted,
            given=given,
            count=count,
            threads=threads,
            progress=_stage_bar,
        )
        if export:
            folder.export()
        return folder


def folded_lines(paths: list[StrPath], folding: Folding, encoding: str | None) -> Iterator[str]:
    """The lines as a model sees them. Whitespace goes, so segmented text serves as raw text."""
    stored = sum(Path(path).stat().st_size for path in paths if path != "-")
    bar: Any
    with progress(desc="reading", total=stored or None, unit="B") as bar:
        for path in paths:
            for block in read_blocks(path, encoding, bar.update):
                for line in block.split("\n"):
                    yield folding.fold("".join(line.split()))


@contextmanager
def _stage_bar(name: str) -> Iterator[Callable[[float], object]]:
    bar: Any
    with progress(desc=name, total=100, unit="%") as bar:
        yield lambda fraction: bar.update(int(100 * fraction) - bar.n)
