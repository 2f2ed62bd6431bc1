"""cluster_tools' folder of representations, failing with crfseg's error."""

import cluster_tools
from crfseg.errors import CrfsegError


class RepresentationsError(CrfsegError, cluster_tools.ClusterError):
    """A failure in cluster_tools, which callers of either package can catch."""


class Representations(cluster_tools.Representations):
    """The tables learnt from one text."""

    error = RepresentationsError
