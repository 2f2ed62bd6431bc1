"""The error that crfseg raises for anything a user can put right."""


class CrfsegError(Exception):
    """Bad input or a missing requirement. The message is one line and names the cause.

    It names an option in backticks, as in `encoding`, and a command shows its own flag there.
    """


class MissingExtraError(CrfsegError, ImportError):
    """An optional dependency is not installed."""
