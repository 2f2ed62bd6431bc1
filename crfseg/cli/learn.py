"""crfseg learn"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.learning import LearnSettings, learn


@click.command("learn")
@job_options(LearnSettings)
@click.option("--scheduler", metavar="ADDRESS", help="Count on this Dask cluster, a file a task.")
def command(raw: tuple[str, ...], output: str, scheduler: str | None, **options: Any) -> None:
    """Learn vectors, clusters and PMI from unlabelled text, for `train -r`.

    RAW files are plain or compressed. After an interruption, the same command resumes.
    """
    if scheduler:
        from crfseg.integrations.dask import learn_on_cluster

        folder = learn_on_cluster(scheduler, raw, output, **options)
    else:
        folder = learn(raw, output, **options)
    click.echo(f"{output}: learnt from {folder.characters:,} characters")
    for name, stage in folder.stages.items():
        click.echo(f"  {name:<10}{stage.chunks:>11,} chunks{stage.seconds:>9.1f} s")
