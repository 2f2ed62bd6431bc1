"""The release, which models and stored results record."""

__version__ = "0.2.0"
