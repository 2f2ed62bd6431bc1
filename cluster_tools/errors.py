"""The one error that cluster_tools raises for anything a user can put right."""


class ClusterError(ValueError):
    """Bad text, settings or files. The message is one line and names the cause."""
