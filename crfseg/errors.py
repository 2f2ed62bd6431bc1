"""The error that crfseg raises for anything a user can put right."""


class CrfsegError(Exception):
    """An error of bad input or a missing requirement. Its message is one line, with the cause.

    It names an option in backticks, as in `encoding`, and a command shows its own flag there.
    """


class MissingExtraError(CrfsegError, ImportError):
    """An optional dependency is not installed."""
