"""crfseg teach"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.training.distillation.teach import TeachSettings, teach


@click.command("teach")
@job_options(TeachSettings)
def command(**options: Any) -> None:
    """Distil a better model's segmentation of unlabelled text into a CRF.

    With --teacher, TEXT is raw text for it to label. Without, TEXT is already segmented, wholly
    or partly. After a kill, the same command resumes the labelling.
    """
    result = teach(**options)
    made = f" and {result.augmented:,} augmented lines" if result.augmented else ""
    click.echo(f"{options['output']}: learnt from {result.characters:,} characters{made}", err=True)
    for name, score in [("dev word F", result.dev), ("F against the teacher", result.agreement)]:
        if score:
            click.echo(f"{name} {100 * score.f1:.2f}", err=True)
