"""crfseg teach"""

from typing import Any

import click

from crfseg.cli.job_options import job_options
from crfseg.training.distillation.teach import TeachSettings, teach

_SECTIONS = {
    "Correcting the labels": ("words", "replay"),
    "Augmentation": ("names", "surnames", "foreign_names", "places", "products", "augment"),
}


class _SectionedCommand(click.Command):
    """A command whose help lists the options of `_SECTIONS` apart."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        titles = {name: title for title, names in _SECTIONS.items() for name in names}
        for title in ("Options", *_SECTIONS):
            own = (
                it for it in self.get_params(ctx) if titles.get(str(it.name), "Options") == title
            )
            with formatter.section(title):
                formatter.write_dl([row for each in own if (row := each.get_help_record(ctx))])


@click.command("teach", cls=_SectionedCommand)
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
