"""The one error that cluster_tools raises for anything a user can put right."""


class ClusterError(ValueError):
    """An error in the text, settings or files. The message is one line and names the cause."""
