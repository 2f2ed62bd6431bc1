from typing import Any

import click

from crfseg.teaching.teach import teach


@click.command("teach", context_settings={"show_default": True})
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True, type=click.Path())
@click.option("-o", "--output", required=True, type=click.Path(), help="The model to write.")
@click.option(
    "-m", "--student", type=click.Path(), help="The CRF to start from, if not the default."
)
@click.option("--teacher", type=click.Path(), help="A model. Without one, TEXT is segmented.")
@click.option("--gold", multiple=True, type=click.Path(), help="A corpus to learn from as well.")
@click.option("--gold-weight", default=2, help="How many times the gold counts.")
@click.option("--dev", type=click.Path(), help="A held-out corpus, to report and calibrate on.")
@click.option(
    "--per-file", type=int, metavar="CHARACTERS", help="Only the least sure of each TEXT."
)
@click.option("--hold-out", type=int, metavar="N", help="Keep every Nth line to measure agreement.")
@click.option("--trust", default=1.0, help="Scales the student's scores before it learns.")
@click.option("--epochs", default=2)
@click.option("--max-size", default=25.0, metavar="MB")
@click.option("--seed", default=0)
@click.option("--encoding", help="The encoding of the text and corpora, if not detected.")
def command(**options: Any) -> None:
    """Teach a CRF with a better model's segmentation of unlabelled text."""
    result = teach(**options)
    click.echo(f"{options['output']}: taught with {result.characters:,} characters", err=True)
    for name, score in [("dev word F", result.dev), ("F against the teacher", result.agreement)]:
        if score:
            click.echo(f"{name} {100 * score.f1:.2f}", err=True)
