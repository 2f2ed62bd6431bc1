"""The one error that crfseg raises for anything a user can put right."""


class CrfsegError(Exception):
    """Bad input or a missing requirement. The message is one line and names the cause."""
