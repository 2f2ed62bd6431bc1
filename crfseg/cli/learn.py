"""crfseg learn"""

from typing import Any

import click

from cluster_tools.settings import DEFAULTS, KINDS
from crfseg.learning import learn


def _names(context: click.Context, option: click.Parameter, text: str) -> tuple[str | int, ...]:
    items = text.replace(",", " ").split()
    return tuple(int(item) if item.isdecimal() else item for item in items)


@click.command("learn", context_settings={"show_default": True})
@click.argument("raw", nargs=-1)
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to fill.")
@click.option("--kinds", default=",".join(KINDS), callback=_names, help="What to learn.")
@click.option("--sizes", default="1,2,3", callback=_names, help="Chunk sizes, in characters.")
@click.option("--clusters", default=DEFAULTS.clusters, help="For K-Means and Brown.")
@click.option("--dimensions", default=DEFAULTS.dimensions, help="Of the vectors.")
@click.option("--window", default=DEFAULTS.window, help="Chunks of context on each side.")
@click.option("--epochs", type=int, show_default="1 to 5, by text size", help="Of skip-gram.")
@click.option("--min-count", type=int, show_default="by text size", help="Drop rarer chunks.")
@click.option("--max-chunks", default=DEFAULTS.max_chunks, help="The most to keep of each size.")
@click.option("--seed", default=DEFAULTS.seed, help="Repeats a run exactly with --jobs 1.")
@click.option("--word2vec", metavar="FILE", multiple=True, help="Use these vectors (text format).")
@click.option("--brown-paths", metavar="FILE", multiple=True, help="Use these Brown clusters.")
@click.option("--export", is_flag=True, help="Also write word2vec and paths files.")
@click.option("-j", "--jobs", "threads", type=click.IntRange(1, 1024), show_default="all cores")
@click.option("--encoding", show_default="detected", help="Of the input.")
@click.option("--scheduler", metavar="ADDRESS", help="Count on this Dask cluster, a file a task.")
def command(raw: tuple[str, ...], output: str, scheduler: str | None, **options: Any) -> None:
    """Learn vectors, clusters and PMI from unlabelled text, for `train -r`.

    RAW files are plain or compressed. After an interruption, the same command resumes.
    """
    if not (raw or options["word2vec"] or options["brown_paths"]):
        raise click.UsageError("Missing argument 'RAW...'.")
    if scheduler:
        from crfseg.integrations.dask import learn_on_cluster

        folder = learn_on_cluster(scheduler, raw, output, **options)
    else:
        folder = learn(raw, output, **options)
    click.echo(f"{output}: learnt from {folder.characters:,} characters")
    for name, stage in folder.stages.items():
        click.echo(f"  {name:<10}{stage.chunks:>11,} chunks{stage.seconds:>9.1f} s")
