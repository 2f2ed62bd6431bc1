"""The release, which models and stored results record."""

__version__ = "0.1.0"
