from typing import Any

import click

from crfseg.cli.options import corpus_options, feature_options
from crfseg.features.export import extract_features


@click.command("extract-features")
@click.argument("corpus", type=click.Path(allow_dash=True))
@click.option("-o", "--output", type=click.Path(), help="[default: standard output]")
@feature_options
@corpus_options
def command(**options: Any) -> None:
    """Write a corpus's features in CRFsuite's text format."""
    extract_features(**options)
