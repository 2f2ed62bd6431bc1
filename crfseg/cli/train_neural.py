"""crfseg train-neural"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.neural.train import TrainNeuralSettings, train_neural
from crfseg.support.progress import note


@click.command("train-neural")
@job_options(TrainNeuralSettings)
def command(**options: Any) -> None:
    """Train a neural segmenter.

    After a kill, the same command resumes from OUTPUT.checkpoint. The manual gives each
    architecture's defaults.
    """

    def report(epoch: Any) -> None:
        member = f"member {epoch.member}, " if options["members"] > 1 else ""
        f1 = "" if epoch.dev_f1 is None else f", dev word F {100 * epoch.dev_f1:.2f}"
        note(f"{member}epoch {epoch.number}: loss {epoch.loss:.4f}{f1}, {epoch.seconds:.1f} s")

    provenance = train_neural(**options, on_progress=report).provenance
    note(f"{options['output']}: trained on {provenance['sentences']:,} sentences")
    if "dev_f1" in provenance:
        note(f"dev word F {100 * provenance['dev_f1']:.2f}")
