"""crfseg extract-features"""

from typing import Any

import click

from crfseg.cli.feature_help import FEATURE_HELP
from crfseg.cli.job_options import job_options
from crfseg.features.export import ExtractSettings, extract_features


@click.command("extract-features", epilog=FEATURE_HELP)
@job_options(ExtractSettings)
def command(**options: Any) -> None:
    """Write a corpus's features in CRFsuite's text format."""
    extract_features(**options)
