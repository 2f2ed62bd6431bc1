"""The release, which models and stored results record."""

__version__ = "0.3.0"
