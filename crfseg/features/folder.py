"""cluster_tools' folder of representations, failing with crfseg's error."""

from pathlib import Path

import cluster_tools
from cluster_tools.folder import folder_files
from crfseg.errors import CrfsegError
from crfseg.support.paths import StrPath


class RepresentationsError(CrfsegError, cluster_tools.ClusterError):
    """A failure in cluster_tools, which callers of either package can catch."""


class RepresentationsFolder(cluster_tools.Representations):
    """The tables learnt from one text."""

    error = RepresentationsError


def with_own_files(inputs: list[StrPath], folder: StrPath | None) -> list[StrPath]:
    """A job's inputs, with a folder's own files in its place: models may be kept beside them."""
    own = [] if folder is None else folder_files(Path(folder), exports=True)
    return [path for path in inputs if path is not folder] + own
