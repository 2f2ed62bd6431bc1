"""Adapting a segmenter to the very files that it is about to segment."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from crfseg.corpus.files import EncodingErrors, display_name, readable_paths
from crfseg.corpus.reading import ReadOptions
from crfseg.corpus.tables import read_column
from crfseg.errors import CrfsegError
from crfseg.models import ModelSource, open_model
from crfseg.segmenter import Segmenter, as_segmenter
from crfseg.support.paths import Paths, StrPath
from crfseg.training.adaptation.adapt import adapt

# Adapting holds its text in memory, where segmenting streams.
MAX_CHARACTERS = 5_000_000


def adapted_to(
    inputs: Paths,
    segmenter: ModelSource = None,
    *,
    column: str | None = None,
    encoding: str | None = None,
    encoding_errors: EncodingErrors = "strict",
) -> Segmenter:
    """A segmenter whose model has learnt the new words of some files. No file is left behind.

    Args:
        inputs: Files of unlabelled text, which share `MAX_CHARACTERS` from their starts.
        segmenter: A CRF's path, or a segmenter, whose dictionaries and options are kept.
        column: The files are tables, and this column is their text.
        encoding: Of the files, if it is not to be detected.
        encoding_errors: "replace" reads past bytes that are not valid in it.
    """
    segmenter, paths = as_segmenter(segmenter), readable_paths(inputs)
    for path in paths:
        if path == "-" or not Path(path).is_file():
            raise CrfsegError(
                f"{display_name(path)}: adapting reads the text twice, so it needs files"
            )
    if segmenter.stored_model.file.kind != "crf":
        raise CrfsegError("only a CRF can adapt to the text, and this is a neural model")
    with warnings.catch_warnings(action="ignore", category=UnicodeWarning):  # segmenting will warn
        blocks = _starts(paths, column, ReadOptions(encoding, encoding_errors))
    # As lists, so that no line is taken for a path.
    lines = [[line] for block in blocks for line in block.split("\n")] or [[""]]
    with TemporaryDirectory(prefix="crfseg-") as folder:
        adapt(lines, Path(folder, "adapted.model"), model=segmenter)
        model = open_model(Path(folder, "adapted.model"))
    adapted = Segmenter.from_state(segmenter.__getstate__() | {"model": model.to_plain()})
    adapted.sources = segmenter.sources
    return adapted


def _starts(paths: list[StrPath], column: str | None, reading: ReadOptions) -> list[str]:
    """The smallest files first, so that the others can take what those leave of their share."""
    blocks, left = [], MAX_CHARACTERS
    for done, path in enumerate(sorted(paths, key=lambda path: Path(path).stat().st_size)):
        floor = left - left // (len(paths) - done)
        cells = read_column(path, column or "", reading.encoding, reading.errors)
        for block in reading.blocks(path) if column is None else (f"{c}\n" for c in cells if c):
            blocks.append(block[: left - floor])
            left -= len(blocks[-1])
            if left == floor:
                break
    return blocks
