"""Segmenting and counting with Dask, for corpora past one machine.

A segmenter enters the graph as one node, so it travels to each worker once, and the scheduler
can send it again when a worker dies.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from cluster_tools import Counts, Representations, Work, count_chunks, encode, merge_counts
from cluster_tools.counts import add_tallies
from crfseg.corpus.files import EncodingErrors, display_name, readable_paths
from crfseg.corpus.reading import ReadOptions
from crfseg.errors import CrfsegError
from crfseg.learning import folded_lines, learn
from crfseg.models import ModelSource
from crfseg.pipeline import WORDS, OutputFormat, plan_outputs, segment_files
from crfseg.pipeline.tables import with_shared_prefix
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.atomic import discard_partials
from crfseg.support.extras import require
from crfseg.support.paths import Paths, StrPath
from crfseg.support.progress import progress
from crfseg.text.folding import Folding

dask = require("dask", "dask")

CONNECT_SECONDS = 10
LINES_AT_ONCE = 20_000
MERGED_AT_ONCE = 4


def cut(texts: Any, segmenter: ModelSource = None) -> Any:
    """`Segmenter.cut` of each text of a bag or a data frame's column, lazily and in order.

    A missing value gives None.
    """
    shared = dask.delayed(as_segmenter(segmenter), traverse=False)
    if isinstance(texts, require("dask.bag", "dask").Bag):
        return texts.map_partitions(_cut_partition, shared)
    if isinstance(texts, require("dask.dataframe", "dask").Series):
        from crfseg.integrations import _dask_meta, arrow

        meta = texts.name, _dask_meta.PlannedWordsDtype()
        return texts.map_partitions(arrow.cut, shared, threads=1, meta=meta)
    raise CrfsegError(
        f"expected a Dask bag or one column of a data frame, not {type(texts).__name__}"
    )


def _cut_partition(texts: Iterable[str | None], segmenter: Segmenter) -> list[list[str] | None]:
    return segmenter.cut_batch(texts, threads=1)


def segment_on_cluster(
    scheduler: str,
    segmenter: Segmenter,
    inputs: Paths,
    folder: StrPath,
    format: OutputFormat = WORDS,
    *,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
    jobs: int = 1,
) -> list[Path]:
    """Do `pipeline.segment_each`, a file a task. The workers must see the same paths as we do."""
    plan = plan_outputs(inputs, folder, format, segmenter.sources)
    _check_shareable(plan)
    format = with_shared_prefix(format, list(plan), ReadOptions(encoding, encoding_errors))
    shared = dask.delayed(segmenter, traverse=False)
    task = dask.delayed(partial(segment_files, format=format, encoding=encoding, jobs=jobs))
    tasks = [
        task(shared, path, output, encoding_errors=encoding_errors) for path, output in plan.items()
    ]
    with _connect(scheduler) as client:
        _wait(client.compute(tasks), "segmenting")
    discard_partials(plan.values())
    return list(plan.values())


def learn_on_cluster(
    scheduler: str,
    raw: Paths,
    output: StrPath,
    *,
    encoding: str | None = None,
    **options: Any,
) -> Representations:
    """Do `learning.learn`, with the chunks counted on the cluster, a file a task."""
    named = readable_paths(raw)
    _check_shareable(named)
    paths = [Path(path).absolute() for path in named]
    with _connect(scheduler) as client:
        errors = options.get("encoding_errors", "strict")

        def count(size: int) -> Counts:
            parts = [dask.delayed(_count_file)(path, size, encoding, errors) for path in paths]
            # A tree, so that no worker holds more than a few parts at once.
            while len(parts) > 1:
                groups = (
                    parts[i : i + MERGED_AT_ONCE] for i in range(0, len(parts), MERGED_AT_ONCE)
                )
                parts = list(map(dask.delayed(merge_counts), groups))
            counts: Counts = client.compute(parts[0]).result()
            return counts

        return learn(named, output, encoding=encoding, count=count, **options)


def _count_file(path: Path, size: int, encoding: str | None, errors: EncodingErrors) -> Counts:
    lines = folded_lines([path], Folding.default(), encoding, errors)
    batches = iter(lambda: list(islice(lines, LINES_AT_ONCE)), [])
    parts = (count_chunks(encode(batch), size, Work(threads=1)) for batch in batches)
    return Counts(size, *add_tallies((part.keys, part.counts) for part in parts))


def _check_shareable(paths: Iterable[StrPath]) -> None:
    for path in paths:
        if path == "-" or not Path(path).is_file():
            raise CrfsegError(f"{display_name(path)}: a cluster reads files, not pipes")


@contextmanager
def _connect(scheduler: str) -> Iterator[Any]:
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CrfsegError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        try:
            yield client
        except distributed.KilledWorker as error:
            raise CrfsegError("one file made several workers die: see their logs") from error
        except distributed.client.FutureCancelledError as error:
            raise CrfsegError(f"the scheduler at {scheduler} dropped the work") from error


def _wait(futures: list[Any], description: str) -> None:
    """Wait for all the tasks, or raise the first failure."""
    finished = require("distributed", "dask").as_completed(futures, loop=futures[0].client.loop)
    for future in progress(finished, desc=description, total=len(futures), unit="file"):
        future.result()
